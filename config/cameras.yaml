# Presets for camera.launch.py's camera:= argument. Topics are relative, so namespace:= moves them
# with the node.
none: {}
kinect_ros2:
  color: kinect/image_raw
  depth: kinect/depth/image_raw
  color_info: kinect/camera_info
  depth_info: kinect/depth/camera_info
freenect:
  color: camera/rgb/image_raw
  depth: camera/depth_registered/image_raw
  color_info: camera/rgb/camera_info
  depth_info: camera/depth_registered/camera_info
openni2:
  color: camera/rgb/image_raw
  depth: camera/depth/image
  color_info: camera/rgb/camera_info
  depth_info: camera/depth/camera_info
openni2_cloud:
  color: camera/rgb/image_raw
  depth: camera/depth_registered/image_raw
  color_info: camera/rgb/camera_info
kinect2_hd:
  color: kinect2/hd/image_color_rect
  depth: kinect2/hd/image_depth_rect
  color_info: kinect2/hd/camera_info
kinect2_qhd:
  color: kinect2/qhd/image_color_rect
  depth: kinect2/qhd/image_depth_rect
  color_info: kinect2/qhd/camera_info
azure:
  color: rgb/image_raw
  depth: depth_to_rgb/image_raw
  color_info: rgb/camera_info
realsense:
  color: camera/camera/color/image_raw
  depth: camera/camera/aligned_depth_to_color/image_raw
  color_info: camera/camera/color/camera_info
orbbec:
  color: camera/color/image_raw
  depth: camera/depth/image_raw
  color_info: camera/color/camera_info
  depth_info: camera/depth/camera_info
zed:
  color: zed/zed_node/rgb/color/rect/image
  depth: zed/zed_node/depth/depth_registered
  color_info: zed/zed_node/depth/camera_info
oakd:
  color: oak/rgb/image_rect
  depth: oak/stereo/image_raw
  color_info: oak/rgb/camera_info
  depth_info: oak/stereo/camera_info
gazebo:
  color: rgbd_camera/image
  depth: rgbd_camera/depth_image
  color_info: rgbd_camera/camera_info
  parameters: [{input.frame_axes: x_forward}]
