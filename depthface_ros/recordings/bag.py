"""Whole ROS 1 and ROS 2 bags."""

from collections.abc import Collection, Iterator
from functools import cache
from pathlib import Path

from rosbags import rosbag1
from rosbags.rosbag2.storage_mcap import zstd  # type: ignore[attr-defined]
from rosbags.typesys import Stores, get_typestore
from rosbags.typesys.store import Typestore

from depthface_ros.config.yaml_files import check_structure
from depthface_ros.names import CAMERA_INFO, COMPRESSED_IMAGE, IMAGE, POINT_CLOUD, TRANSFORMS
from depthface_ros.recordings.base import END_OF_TIME, DamageError, Record, Recording, Topic
from depthface_ros.recordings.mcap import Rosbag2Reader

# Enough for thousands of topics and split files.
MAX_METADATA_VALUES = 200_000
ZSTD_MAGIC = b'\x28\xb5\x2f\xfd'
# The ROS 1 types whose fields are known to be the same in ROS 2.
ROS1_TYPES = {name: name for name in (
    IMAGE, COMPRESSED_IMAGE, CAMERA_INFO, TRANSFORMS, POINT_CLOUD, 'geometry_msgs/msg/Transform',
    'std_msgs/msg/Float32')} | {'tf/msg/tfMessage': TRANSFORMS}


def is_ros1(path: Path) -> bool:
    return path.is_file() and path.name.endswith(('.bag', '.bag.active'))


@cache
def _converter() -> Typestore:
    return get_typestore(Stores.ROS2_HUMBLE)


def ros1_to_cdr(data: bytes, type_name: str) -> bytes:
    return bytes(_converter().ros1_to_cdr(_image_only(data) if type_name == IMAGE else data,
                                          type_name))


def _image_only(data: bytes) -> bytes:
    """The RealSense SDK adds a field of its own after the pixels."""
    end = 0
    # The frame id, the encoding and the pixels each follow this many bytes, and their own length.
    for fixed in (12, 8, 5):
        end += fixed + 4 + int.from_bytes(data[end + fixed:end + fixed + 4], 'little')
    return data[:end]


def unpacked(data: bytes) -> bytes:
    """Only a bag's metadata says that its messages are compressed, and a bare file has none."""
    return bytes(zstd.decompress(data)) if data.startswith(ZSTD_MAGIC) else data


class Bag(Recording):
    def __init__(self, path: Path) -> None:
        self.path = path
        self._is_ros1 = is_ros1(path)
        if path.is_dir():
            check_structure((path / 'metadata.yaml').read_bytes(), MAX_METADATA_VALUES)
        self._reader = rosbag1.Reader(path) if self._is_ros1 else Rosbag2Reader(path)
        self._reader.open()
        self.start_ns, self.end_ns = self._reader.start_time, self._reader.end_time
        self.topics = {}
        for name, topic in self._reader.topics.items():
            type_name = ROS1_TYPES.get(topic.msgtype or '') if self._is_ros1 else topic.msgtype
            if type_name and topic.msgcount:
                self.topics[name] = Topic(type_name, topic.msgcount)

    def records(self, topics: Collection[str], start_ns: int = 0,
                stop_ns: int = END_OF_TIME) -> Iterator[Record]:
        connections = [each for each in self._reader.connections if each.topic in topics]
        if not connections:
            return
        try:
            for connection, time_ns, data in self._reader.messages(connections, start_ns, stop_ns):
                type_name = self.topics[connection.topic].type
                cdr = ros1_to_cdr(data, type_name) if self._is_ros1 else unpacked(data)
                yield Record(connection.topic, time_ns, cdr)
        # Damage surfaces as the error of whichever decompressor or database meets it.
        except Exception as error:
            raise DamageError(f'the bag is damaged: {error}') from None

    def close(self) -> None:
        self._reader.close()
