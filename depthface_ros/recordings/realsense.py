"""A recording of the RealSense Viewer or SDK, read as the bag that a ROS driver would have made.

Its images all name one frame, or none that TF knows. Each stream's intrinsics and extrinsics, and
the depth's unit, are on topics of their own: as messages in a .bag, and as text in a .db3.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from depthface_ros.arrays import Array
from depthface_ros.errors import FrameError, RecordingError
from depthface_ros.names import CAMERA_INFO, IMAGE, TRANSFORMS
from depthface_ros.recordings.base import END_OF_TIME, DamageError, Record, Recording, Topic
from depthface_ros.rgbd import poses
from depthface_ros.rgbd.sampling import MILLIMETRE, in_millimetres
from depthface_ros.streams import store
from depthface_ros.streams.decoding import decode_depth, is_compressed, stamp_ns_of
from depthface_ros.streams.pairing import WIDEST_SLOP_S

TF_STATIC = '/tf_static'
_IMAGES = re.compile(r'((/device_\d+/sensor_\d+)/((Depth|Color|Infrared)_\d+))/image/data(/\w+)?')
# The SDK's own names for what ROS calls otherwise.
_ENCODINGS = {'YUYV': 'yuyv', 'YUY2': 'yuyv', 'UYVY': 'uyvy', 'Y8': 'mono8', '8UC1': 'mono8',
              'Y16': 'mono16', '16UC1': 'mono16'}


def is_realsense(bag: Recording) -> bool:
    return any(map(_IMAGES.fullmatch, bag.topics))


@dataclass(frozen=True)
class _Stream:
    prefix: str
    sensor: str
    frame_id: str
    is_depth: bool


class RealSenseRecording(Recording):
    def __init__(self, bag: Recording) -> None:
        self._bag, self.path, self.start_ns, self.end_ns = bag, bag.path, bag.start_ns, bag.end_ns
        self._streams = {
            match[0]: _Stream(match[1], match[2], f'{match[3].lower()}_optical_frame',
                              match[4] == 'Depth')
            for match in map(_IMAGES.fullmatch, bag.topics) if match}
        #: The depth image's topic for each topic that gives a unit.
        self._unit_topics = {
            name: topic for topic, stream in self._streams.items() for name in bag.topics
            if stream.is_depth and re.fullmatch(f'{stream.sensor}/option/Depth.Units/value', name)}
        self._given_unit_m = 0.0
        try:
            self._fixed = self._fixed_messages()
        except (KeyError, ValueError) as error:
            raise RecordingError(f'its RealSense calibration cannot be read: {error!r}') from None
        self.topics = {name: Topic(IMAGE if stream.is_depth else bag.topics[name].type,
                                   bag.topics[name].messages)
                       for name, stream in self._streams.items()}
        self.topics |= {name: Topic(each.__msgtype__, 1) for name, each in self._fixed.items()}
        # Without global time, each sensor stamps its images by a clock of its own.
        leads_ns = [stamp_ns_of(bag.message(record)) - record.time_ns for name in self._streams
                    if (record := next(bag.opening_records([name]), None))]
        self._has_one_clock = np.ptp(leads_ns or [0]) < WIDEST_SLOP_S * 1e9

    def use_depth_unit(self, unit_m: float) -> bool:
        self._given_unit_m = unit_m
        return True

    def records(self, topics: Collection[str], start_ns: int = 0,
                stop_ns: int = END_OF_TIME) -> Iterator[Record]:
        if start_ns <= self.start_ns < stop_ns:
            yield from (Record(name, self.start_ns, store.serialize(message))
                        for name, message in self._fixed.items() if name in topics)
        if not (images := self._streams.keys() & topics):
            return
        bag, units = self._bag, [name for name, of in self._unit_topics.items() if of in images]
        units_m = {self._unit_topics[record.topic]: float(bag.message(record).data)
                   for record in bag.opening_records(units, max(start_ns, self.start_ns + 2))}
        for record in bag.records([*images, *units], start_ns, stop_ns):
            if record.topic in units:
                units_m[self._unit_topics[record.topic]] = float(bag.message(record).data)
            else:
                unit_m = self._given_unit_m or units_m.get(record.topic) or MILLIMETRE
                yield record._replace(cdr=store.serialize(self._image(record, unit_m)))

    def close(self) -> None:
        self._bag.close()

    def _image(self, record: Record, unit_m: float) -> Any:
        stream, image = self._streams[record.topic], self._bag.message(record)
        header = store.header(stamp_ns_of(image) if self._has_one_clock else record.time_ns,
                              stream.frame_id)
        if not stream.is_depth:
            return replace(image, header=header, **({} if is_compressed(image) else {
                'encoding': _ENCODINGS.get(image.encoding, image.encoding)}))
        try:
            depth = decode_depth(image if is_compressed(image) else
                                 replace(image, encoding='16UC1'))
        except FrameError as error:
            raise DamageError(f'an image on {record.topic} is damaged: {error}') from None
        # The unit is stored with 32 bits, or with six decimals.
        return store.image(header, in_millimetres(depth, round(unit_m, 8)), '16UC1')

    def _fixed_messages(self) -> dict[str, Any]:
        fixed, transforms = {}, []
        for stream in self._streams.values():
            if found := self._first(f'{stream.prefix}(/info)?/camera_info'):
                fixed[f'{stream.prefix}/image/camera_info'] = replace(
                    _camera_info(found[1]), header=store.header(0, stream.frame_id))
            if found := self._first(f'{stream.prefix}/tf/\\w+'):
                # The extrinsics move points from a reference stream into this one.
                reference = f'reference_{found[0].rpartition("/")[2].removeprefix("ref_")}'
                transforms.append(store.transform(reference, stream.frame_id,
                                                  poses.inverse(_extrinsics(found[1]))))
        return fixed | {TF_STATIC: store.new_message(TRANSFORMS, transforms=transforms)}

    def _first(self, pattern: str) -> tuple[str, Any] | None:
        return next(((name, message) for name in self._bag.topics if re.fullmatch(pattern, name)
                     for message in self._bag.opening_messages(name)), None)


def _camera_info(message: Any) -> Any:
    if message.__msgtype__ == CAMERA_INFO:
        return replace(message, distortion_model='plumb_bob')
    text = _fields(message)
    fx, fy, cx, cy = (float(text[key]) for key in ('fx', 'fy', 'ppx', 'ppy'))
    return store.new_message(
        CAMERA_INFO, width=int(text['width']), height=int(text['height']),
        k=np.array([fx, 0, cx, 0, fy, cy, 0, 0, 1]), d=_numbers(text['coeffs']),
        r=np.eye(3).ravel(), distortion_model='plumb_bob')


def _extrinsics(message: Any) -> Array:
    if hasattr(message, 'rotation'):
        move, turn = message.translation, message.rotation
        return poses.rigid((move.x, move.y, move.z), (turn.x, turn.y, turn.z, turn.w))
    text, pose = _fields(message), np.eye(4)
    # The SDK stores a matrix column by column.
    pose[:3] = np.c_[_numbers(text['rotation']).reshape(3, 3).T, _numbers(text['translation'])]
    return pose


def _fields(message: Any) -> dict[str, str]:
    return dict(part.split('=', 1) for part in message.data.split(';') if '=' in part)


def _numbers(text: str) -> Array:
    return np.array(text.split(','), float)
