"""The types and topics of a camera's streams."""

IMAGE = 'sensor_msgs/msg/Image'
COMPRESSED_IMAGE = 'sensor_msgs/msg/CompressedImage'
CAMERA_INFO = 'sensor_msgs/msg/CameraInfo'
TRANSFORMS = 'tf2_msgs/msg/TFMessage'

#: What the node subscribes to, before remapping.
NODE_TOPICS = {
    'color': 'rgb/image_raw',
    'depth': 'depth/image_raw',
    'color_info': 'rgb/camera_info',
    'depth_info': 'depth/camera_info',
}
