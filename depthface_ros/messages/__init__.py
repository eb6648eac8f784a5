"""Building ROS messages, as rclpy objects or as rosbags objects."""
