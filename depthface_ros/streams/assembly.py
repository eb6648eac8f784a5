"""A Frame from a pair of messages."""

from typing import NamedTuple

from depthface_ros.errors import FrameError
from depthface_ros.rgbd.color import LAYOUTS, image_height
from depthface_ros.rgbd.frame import Frame
from depthface_ros.streams.decoding import decode_color, decode_depth
from depthface_ros.streams.pairing import Pair
from depthface_ros.streams.rig import Rig, View


class Assembled(NamedTuple):
    frame: Frame
    #: What was assumed about the depth, or why it is unused.
    remark: str = ''
    #: Why the depth image could not be read. The colour is still worth a result.
    depth_error: FrameError | None = None


def assemble(pair: Pair, rig: Rig) -> Assembled:
    """Raises FrameError if the colour image is malformed."""
    color, encoding = decode_color(pair.color.message)
    view = View(pair.color.message.header.frame_id, color.shape[1],
                image_height(color, LAYOUTS[encoding]))
    camera = rig.camera('color', view)
    stamp_ns = pair.color.stamp_ns or pair.color.arrival_ns
    alone = Frame(color, None, camera, stamp_ns, encoding)
    if pair.depth is None or camera is None:
        return Assembled(alone)
    try:
        depth = decode_depth(pair.depth.message)
        alignment = rig.align(view, camera,
                              View(pair.depth.message.header.frame_id, *depth.shape[1::-1]))
    except FrameError as error:
        return Assembled(alone, depth_error=error)
    if not alignment.usable:
        return Assembled(alone, alignment.remark)
    frame = Frame(color, depth, camera, stamp_ns, encoding, stamp_ns + pair.offset_ns,
                  mount=alignment.mount)
    return Assembled(frame, alignment.remark)
