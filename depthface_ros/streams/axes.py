"""Whether a frame that images name is an optical one, or has x forward and z up as a link does."""

import re

from depthface_ros.rgbd.poses import OPTICAL_IN_LINK, angle_between
from depthface_ros.streams.transforms import Transforms

# REP 105's frames, whose z points up.
_LEVEL = re.compile(r'(^|/)(base_link|base_footprint|odom|map|world)$')
# A link's name, or Gazebo's model/link/sensor.
_LINK = re.compile(r'(^|[_/])link($|/)|::')
# The Azure Kinect's optical frames are named as links.
_AZURE = re.compile(r'(^|[_/])(rgb|depth)_camera_link$')
# An axis points up if this much of it does.
MIN_UP = 0.7
SAME_RAD = 0.1


class FrameAxes:
    """What TF shows is remembered, because a head that tilts can hide it again."""

    def __init__(self, transforms: Transforms) -> None:
        self._transforms = transforms
        self._shown: dict[str, bool] = {}

    def is_x_forward(self, frame: str, setting: str) -> bool:
        if 'optical' in frame or not frame:
            return False
        if setting != 'auto':
            return setting == 'x_forward'
        if frame not in self._shown and (shown := self._by_tf(frame)) is not None:
            self._shown[frame] = shown
        return self._shown.get(frame, bool(_LINK.search(frame) and not _AZURE.search(frame)))

    def _by_tf(self, frame: str) -> bool | None:
        transforms = self._transforms
        for child, pose in transforms.static_children(frame):
            if 'optical' in child and angle_between(pose, OPTICAL_IN_LINK) < SAME_RAD:
                return True
        level = next(filter(_LEVEL.search, transforms.ancestors(frame)), None)
        if level is None or (in_level := transforms.between(frame, level)) is None:
            return None
        _, y_up, z_up = in_level[2, :3].tolist()
        return True if z_up > MIN_UP else False if -y_up > MIN_UP else None
