"""Whether depth lines up with colour and, if it does not, where the depth camera is."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from depthface_ros.arrays import Array
from depthface_ros.config.core_settings import InputSettings
from depthface_ros.names import frame_name
from depthface_ros.rgbd.camera import Camera, Mount
from depthface_ros.rgbd.poses import rigid
from depthface_ros.streams.calibration import CalibrationError, camera_for, has_same_shape
from depthface_ros.streams.placement import Placement

KINECT_V1_POSE = -0.025, 0.0, 0.0
# Focal lengths over image widths.
KINECT_V1_COLOR_FOCAL, KINECT_V1_DEPTH_FOCAL = (505 / 640, 555 / 640), (560 / 640, 610 / 640)
SAME_INTRINSICS = 0.005
_SAYS_REGISTERED = re.compile(r'/(aligned_depth_to_colou?r|depth_registered|depth_to_rgb)\b')


class View(NamedTuple):
    """What one image says of itself."""

    frame_id: str
    width: int
    height: int


class Alignment(NamedTuple):
    usable: bool
    mount: Mount | None = None
    #: What was assumed or, for depth that is not usable, what is missing.
    remark: str = ''


@dataclass(frozen=True, eq=False)
class StreamInfo:
    """A CameraInfo message, and whether the images that it describes are rectified."""

    message: Any
    is_rectified: bool

    def camera(self, view: View) -> Camera:
        return _camera(self, view.width, view.height)


@lru_cache(maxsize=4)
def _camera(info: StreamInfo, width: int, height: int) -> Camera:
    return camera_for(info.message, width, height, info.is_rectified)


@dataclass(frozen=True, eq=False)
class Calibration:
    """What was known of the cameras when a pair was made. It travels with that pair."""

    settings: InputSettings
    color: StreamInfo | None = None
    depth: StreamInfo | None = None
    #: From TF.
    depth_to_color: Array | None = None
    #: Live, a depth camera_info may still be on its way.
    expects_depth_info: bool = False
    placement: Placement = field(default_factory=Placement)
    depth_topic: str = ''

    def align(self, color: View, color_camera: Camera, depth: View) -> Alignment:
        color_id, depth_id = frame_name(color.frame_id), frame_name(depth.frame_id)
        declared = self.settings.registration
        same_shape = has_same_shape(color[1:], depth[1:])
        are_named = bool(color_id and depth_id)
        same_frame = are_named and color_id == depth_id
        if declared == 'registered' or (declared == 'auto' and same_frame and same_shape):
            return Alignment(True)

        try:
            depth_camera = self.depth.camera(depth) if self.depth else None
        except CalibrationError as error:
            return Alignment(False, remark=error.remark('depth'))
        if depth_camera is None:
            if declared == 'auto' and not same_shape and (same_frame or not are_named):
                return Alignment(False, remark='' if self.expects_depth_info else (
                    f'depth is unused: it is {depth.width} x {depth.height}, another aspect ratio '
                    f"than the colour's {color.width} x {color.height}, and nothing says where it "
                    'lies in the colour image. Supply a depth camera_info'))
            if declared == 'auto' and not are_named:
                return Alignment(False) if self.expects_depth_info else Alignment(True, remark=(
                    'an image has no frame id and depth has no camera_info, so depth is taken as '
                    'registered to colour'))
            return Alignment(False, remark=(
                f'depth (frame {depth_id!r}) is unused: it cannot be aligned to colour (frame '
                f'{color_id!r}) without a depth camera_info. Supply one or, if depth is aligned '
                'already, set input.registration to registered'))

        if declared == 'auto' and _match(depth_camera.scaled(color.width / depth.width),
                                         color_camera):
            return Alignment(True)
        if declared == 'auto' and same_frame:
            return Alignment(True, Mount(depth_camera, np.eye(4)))
        if declared == 'auto' and _SAYS_REGISTERED.search(self.depth_topic):
            return Alignment(False, remark=(
                f'depth is unused: the name {self.depth_topic} says that it is aligned to colour, '
                'but its frame id and camera_info say that it is not. Set input.registration to '
                'registered or unregistered'))
        to_color = self.depth_to_color
        if to_color is None and self.settings.depth_pose:
            to_color = _from_pose(self.settings.depth_pose)
        if to_color is not None:
            return Alignment(True, Mount(depth_camera, to_color))
        if (_within(color_camera.fx / color.width, KINECT_V1_COLOR_FOCAL)
                and _within(depth_camera.fx / depth.width, KINECT_V1_DEPTH_FOCAL)):
            return Alignment(True, Mount(depth_camera, _from_pose(KINECT_V1_POSE)),
                             'depth is unregistered and has no TF; using the nominal Kinect v1 '
                             'mount. Set input.depth_pose if you have measured it')
        return Alignment(False, remark=(
            f'depth is unused: it is unregistered, and /tf_static and /tf have no transform from '
            f'{depth_id!r} to {color_id!r}. Publish one, or set input.depth_pose'))


def _from_pose(pose: Sequence[float]) -> Array:
    """From x, y, z and, optionally, roll, pitch and yaw."""
    return rigid(pose[:3], Rotation.from_euler('xyz', list(pose[3:]) or [0, 0, 0]).as_quat())


def _match(a: Camera, b: Camera) -> bool:
    differences = a.fx - b.fx, a.fy - b.fy, a.cx - b.cx, a.cy - b.cy
    return max(map(abs, differences)) <= SAME_INTRINSICS * b.fx


def _within(value: float, limits: tuple[float, float]) -> bool:
    return limits[0] <= value <= limits[1]
