"""What is known of the two cameras, and whether their images line up."""

from typing import Any, NamedTuple

import numpy as np

from depthface_ros.config.core_settings import InputSettings
from depthface_ros.rgbd.camera import Camera, Mount
from depthface_ros.streams.calibration import camera_for, is_calibrated, is_rectified
from depthface_ros.streams.transforms import Transforms, frame_name, from_pose

KINECT_V1_POSE = -0.025, 0.0, 0.0
# Focal lengths over image widths.
KINECT_V1_COLOR_FOCAL, KINECT_V1_DEPTH_FOCAL = (505 / 640, 555 / 640), (560 / 640, 610 / 640)
SAME_INTRINSICS = 0.005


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


class Rig:
    def __init__(self, settings: InputSettings) -> None:
        self.settings = settings
        self.transforms = Transforms()
        #: By 'color' and 'depth'. Names tell rectified images from raw ones.
        self.topics = {'color': '', 'depth': ''}
        self.infos: dict[str, Any] = {}
        #: Live, a depth camera_info may still be on its way.
        self.has_waited = True

    def add_info(self, stream: str, info: Any) -> None:
        if is_calibrated(info):
            self.infos[stream] = info

    def camera(self, stream: str, view: View) -> Camera | None:
        if stream not in self.infos:
            return None
        rectified = is_rectified(self.topics[stream], self.settings.rectified)
        return camera_for(self.infos[stream], view.width, view.height, rectified)

    def align(self, color: View, color_camera: Camera, depth: View) -> Alignment:
        color_id, depth_id = frame_name(color.frame_id), frame_name(depth.frame_id)
        declared = self.settings.registration
        same_shape = abs(depth.height * color.width / depth.width - color.height) < 2
        same_frame = bool(color_id) and color_id == depth_id
        if declared == 'registered' or (declared == 'auto' and same_frame and same_shape):
            return Alignment(True)

        depth_camera = self.camera('depth', depth)
        if depth_camera is None:
            if declared == 'auto' and same_frame:
                return Alignment(True)
            if declared == 'auto' and not (color_id and depth_id):
                return Alignment(self.has_waited, remark=(
                    'an image has no frame id and depth has no camera_info, so depth is taken as '
                    'registered to colour' if self.has_waited else ''))
            return Alignment(False, remark=(
                f'depth (frame {depth_id!r}) is unused: it cannot be aligned to colour (frame '
                f'{color_id!r}) without a depth camera_info. Supply one or, if depth is aligned '
                'already, set input.registration to registered'))

        if declared == 'auto' and _match(depth_camera.scaled(color.width / depth.width),
                                         color_camera):
            return Alignment(True)
        if declared == 'auto' and same_frame:
            return Alignment(True, Mount(depth_camera, np.eye(4)))
        # kinect_ros2 names the colour frame nowhere, and others only in camera_info.
        color_id = color_id or frame_name(self.infos['color'].header.frame_id)
        to_color = self.transforms.between(depth_id, color_id) if depth_id != color_id else None
        if to_color is None and self.settings.depth_pose:
            to_color = from_pose(self.settings.depth_pose)
        if to_color is not None:
            return Alignment(True, Mount(depth_camera, to_color))
        if (_within(color_camera.fx / color.width, KINECT_V1_COLOR_FOCAL)
                and _within(depth_camera.fx / depth.width, KINECT_V1_DEPTH_FOCAL)):
            return Alignment(True, Mount(depth_camera, from_pose(KINECT_V1_POSE)),
                             'depth is unregistered and has no TF; using the nominal Kinect v1 '
                             'mount. Set input.depth_pose if you have measured it')
        return Alignment(False, remark=(
            f'depth is unused: it is unregistered, and /tf_static has no transform from '
            f'{depth_id!r} to {color_id!r}. Publish one, or set input.depth_pose'))


def _match(a: Camera, b: Camera) -> bool:
    differences = a.fx - b.fx, a.fy - b.fy, a.cx - b.cx, a.cy - b.cy
    return max(map(abs, differences)) <= SAME_INTRINSICS * b.fx


def _within(value: float, limits: tuple[float, float]) -> bool:
    return limits[0] <= value <= limits[1]
