"""The only code that imports rclpy, cv_bridge or message_filters."""
