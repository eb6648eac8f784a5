# The defaults that are most often changed. docs/parameters.md lists every parameter.
# `depthface run --config` reads this same file.
/**:
  ros__parameters:
    # retinaface, yunet, ssd, mtcnn, hog or viola_jones
    detector: retinaface
    retinaface:
      threshold: 0.5

    # Run in order. ROS cannot load an empty list, so write [none] for no filters.
    filters: [head_size, surface, relief, clutter]
    head_size: {min_m: 0.09, max_m: 0.36}

    # false holds back faces that depth could not tell from a picture.
    publish_unchecked: true

    # guided looks where a face can be, out to max_range_m; full reads every pixel.
    search: guided
    max_range_m: 6.0

    # The TF frame of the 3D detections, the markers and the cloud. Empty means the colour image's.
    target_frame: ''

    # true makes the debug image and videos show depth, where the detector looked, and near misses.
    explain: false

    # How the camera is rolled: auto, 0, 90, 180 or 270.
    input: {rotation: auto}

    node:
      # Publish a TF frame face_<id> for each face.
      publish_tf: false
      # Publish the ROS4HRI topics and frames. It needs hri_msgs.
      publish_humans: false
