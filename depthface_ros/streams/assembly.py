"""A Frame from a pair of messages."""

from functools import partial
from typing import NamedTuple

from depthface_ros.errors import FrameError
from depthface_ros.rgbd.color import LAYOUTS, image_height
from depthface_ros.rgbd.frame import Frame
from depthface_ros.streams.alignment import Calibration, View
from depthface_ros.streams.calibration import CalibrationError
from depthface_ros.streams.decoding import decode_color, decode_depth
from depthface_ros.streams.pairing import Pair


class Assembled(NamedTuple):
    frame: Frame
    #: What was assumed about the depth, or why it is unused.
    remark: str = ''
    #: Why the depth image could not be read. The colour is still worth a result.
    depth_error: FrameError | None = None


def assemble(pair: Pair, calibration: Calibration) -> Assembled:
    """Raises FrameError if the colour image is malformed."""
    color, encoding = decode_color(pair.color.message)
    view = View(pair.color.message.header.frame_id, color.shape[1],
                image_height(color, LAYOUTS[encoding]))
    camera, remark = None, ''
    try:
        camera = calibration.color.camera(view) if calibration.color else None
    except CalibrationError as error:
        remark = error.remark('colour')
    stamp_ns = pair.color.stamp_ns or pair.color.arrival_ns
    placement = calibration.placement
    frame = partial(Frame, color, camera=camera, stamp_ns=stamp_ns, encoding=encoding,
                    camera_pose=placement.camera_pose, pose_is_live=placement.pose_is_live,
                    target_pose=placement.target_pose, time_ns=pair.color.time_ns,
                    depth_unit_m=calibration.settings.depth_unit_m,
                    is_x_forward=placement.is_x_forward)
    if pair.depth is None or camera is None:
        return Assembled(frame(), remark if pair.depth else '')
    try:
        depth = decode_depth(pair.depth.message)
        alignment = calibration.align(
            view, camera, View(pair.depth.message.header.frame_id, *depth.shape[1::-1]))
    except FrameError as error:
        return Assembled(frame(), depth_error=error)
    if not alignment.usable:
        return Assembled(frame(), alignment.remark)
    return Assembled(frame(depth, depth_stamp_ns=stamp_ns + pair.offset_ns, mount=alignment.mount),
                     alignment.remark)
