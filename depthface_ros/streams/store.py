"""Message types for use without ROS."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from rosbags.interfaces import Nodetype
from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from rosbags.typesys.store import Typestore

from depthface_ros.arrays import Array
from depthface_ros.names import IMAGE
from depthface_ros.rgbd.poses import quaternion_of


@cache
def store() -> Typestore:
    """Humble's types, which later distributions share, with vision_msgs added."""
    types = get_typestore(Stores.ROS2_HUMBLE)
    definitions: dict[str, Any] = {}
    for path in (Path(__file__).parent / 'definitions').glob('vision_msgs/msg/*.msg'):
        definitions.update(get_types_from_msg(path.read_text(), f'vision_msgs/msg/{path.stem}'))
    types.register(definitions)
    return types


def new_message(name: str, /, **values: Any) -> Any:
    """A rosbags message whose other fields are zero, as rclpy's would be."""
    types = store()
    return types.types[name](**{field: values[field] if field in values else _zero(*kind)
                                for field, kind in types.fielddefs[name][1]})


def _zero(node: Nodetype, detail: Any) -> Any:
    if node == Nodetype.NAME:
        return new_message(detail)
    if node == Nodetype.BASE:
        return '' if detail[0] == 'string' else 0
    (item_node, item), length = detail
    if item_node == Nodetype.BASE and item[0] != 'string':
        return np.zeros(length if node == Nodetype.ARRAY else 0, item[0])
    return []


def serialize(message: Any) -> bytes:
    return bytes(store().serialize_cdr(message, message.__msgtype__))


def deserialize(data: bytes, name: str) -> Any:
    return store().deserialize_cdr(data, name)


def header(stamp_ns: int, frame_id: str) -> Any:
    sec, nanosec = divmod(stamp_ns, 1_000_000_000)
    stamp = new_message('builtin_interfaces/msg/Time', sec=sec, nanosec=nanosec)
    return new_message('std_msgs/msg/Header', stamp=stamp, frame_id=frame_id)


def image(image_header: Any, pixels: Any, encoding: str) -> Any:
    pixels = np.ascontiguousarray(pixels)
    return new_message(IMAGE, header=image_header, height=pixels.shape[0], width=pixels.shape[1],
                       encoding=encoding, step=pixels.strides[0], data=pixels.view('u1').ravel())


def transform(parent: str, child: str, pose: Array) -> Any:
    stamped = new_message('geometry_msgs/msg/TransformStamped', header=header(0, parent),
                          child_frame_id=child)
    move, turn = stamped.transform.translation, stamped.transform.rotation
    move.x, move.y, move.z = pose[:3, 3].tolist()
    turn.x, turn.y, turn.z, turn.w = quaternion_of(pose)
    return stamped
