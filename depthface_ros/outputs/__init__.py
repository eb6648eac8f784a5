"""A Result as ROS messages and as pictures."""
