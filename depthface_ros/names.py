"""The ROS names of the node, its input topics and their types."""

NODE_NAME = 'depthface'
#: The upright TF frame that rviz2 looks from, after the node's namespace.
VIEW_FRAME = 'depthface_view'

IMAGE = 'sensor_msgs/msg/Image'
COMPRESSED_IMAGE = 'sensor_msgs/msg/CompressedImage'
CAMERA_INFO = 'sensor_msgs/msg/CameraInfo'
POINT_CLOUD = 'sensor_msgs/msg/PointCloud2'
TRANSFORMS = 'tf2_msgs/msg/TFMessage'

#: The role of each camera topic, and its name before remapping.
NODE_TOPICS = {
    'color': 'rgb/image_raw',
    'depth': 'depth/image_raw',
    'color_info': 'rgb/camera_info',
    'depth_info': 'depth/camera_info',
}


def frame_name(frame_id: str) -> str:
    """ROS 1 frame ids may start with a slash, which tf2 refuses."""
    return frame_id.lstrip('/')
