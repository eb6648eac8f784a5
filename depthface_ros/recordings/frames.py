"""One camera of a recording as a stream of Frames."""

from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from depthface_ros.config.core_settings import InputSettings
from depthface_ros.errors import FrameError, RecordingError
from depthface_ros.recordings.base import END_OF_TIME, DamageError, Record, Recording
from depthface_ros.recordings.camera_file import CameraSource, read_camera
from depthface_ros.recordings.folder import Folder
from depthface_ros.recordings.topics import (
    CameraTopics,
    find_topics,
    transform_topics,
    unreadable_streams,
)
from depthface_ros.rgbd.frame import Frame
from depthface_ros.rgbd.sampling import MILLIMETRE
from depthface_ros.streams.assembly import assemble
from depthface_ros.streams.calibration import is_calibrated
from depthface_ros.streams.decoding import LossyDepthError
from depthface_ros.streams.pairing import (
    GAP_ADVICE,
    MAX_IMAGES,
    WIDEST_SLOP_S,
    Pair,
    Pairer,
    Sample,
)
from depthface_ros.streams.placement import FrameNames
from depthface_ros.streams.rig import Rig

# ROS 1 drivers repeat their fixed transforms on /tf, so its first seconds hold them all.
TF_LOOK_AHEAD_NS = 3_000_000_000
# A transform is often recorded a little after the image that it belongs to.
TF_DELAY_NS = 200_000_000


@dataclass(frozen=True)
class Selection:
    """Which part of a recording to read."""

    topics: CameraTopics = field(default_factory=CameraTopics)
    camera: CameraSource | None = None
    use_depth: bool = True
    start_s: float = 0.0
    duration_s: float | None = None
    fps: float | None = None

    def span_ns(self, recording: Recording) -> tuple[int, int]:
        start_ns = recording.start_ns + round(self.start_s * 1e9)
        if start_ns > recording.end_ns:
            raise RecordingError(f'--start {self.start_s:g} is past the end, at '
                                 f'{(recording.end_ns - recording.start_ns) / 1e9:.2f} s')
        length_ns = END_OF_TIME if self.duration_s is None else round(self.duration_s * 1e9)
        return start_ns, min(start_ns + length_ns, END_OF_TIME)


class Origin(NamedTuple):
    """Where a frame came from: its colour image's header, number in the recording, and file."""

    header: Any
    number: int
    file: str | None


class FrameReader:
    """Yields each colour image's Frame and header, then raises DamageError if any was lost."""

    def __init__(self, recording: Recording, selection: Selection, settings: InputSettings,
                 frames: FrameNames | None = None) -> None:
        self._recording = recording
        self._span_ns = selection.span_ns(recording)
        if settings.depth_unit_m and recording.use_depth_unit(settings.depth_unit_m):
            settings = replace(settings, depth_unit_m=MILLIMETRE)
        self._pairer = Pairer(settings)
        self.topics = topics = find_topics(recording, selection.topics)
        self._depth_topic = topics.depth if selection.use_depth else ''
        self._rig = Rig(settings, {'color': topics.color, 'depth': topics.depth},
                        frames or FrameNames())
        self._tf_topics = transform_topics(recording, topics.color)
        infos = {topics.depth_info: 'depth',
                 '' if selection.camera else topics.color_info: 'color'}
        self._info_streams = {topic: stream for topic, stream in infos.items() if topic}
        #: What the user should know of how depth was used, with the frames that it concerns.
        self.remarks: Counter[str] = Counter()
        self._malformed: list[str] = []
        if selection.camera:
            self._rig.add_info('color', read_camera(selection.camera))
        self._look_ahead()
        if selection.use_depth:
            self._require_depth()

    @property
    def rate_hz(self) -> float:
        recording = self._recording
        gaps = recording.topics[self.topics.color].messages - 1
        return gaps * 1e9 / max(recording.end_ns - recording.start_ns, 1)

    @property
    def expected_frames(self) -> int:
        recording, (start_ns, stop_ns) = self._recording, self._span_ns
        return round(self.rate_hz * (min(stop_ns, recording.end_ns) - start_ns) / 1e9) + 1

    def _look_ahead(self) -> None:
        """Calibration may be recorded after the first images, or only once."""
        recording = self._recording
        for topic, stream in self._info_streams.items():
            if info := next(filter(is_calibrated, recording.opening_messages(topic)), None):
                self._rig.add_info(stream, info)
        transforms = self._rig.transforms
        for record in recording.opening_records(self._tf_topics.static):
            transforms.add_static(record.cdr)
        if self._rig.has_info('depth'):
            for record in recording.opening_records(self._tf_topics.moving,
                                                    self._span_ns[0] + TF_LOOK_AHEAD_NS):
                transforms.add(record.cdr, record.time_ns)

    def _require_depth(self) -> None:
        is_folder = isinstance(self._recording, Folder)
        if not self._depth_topic:
            missing = 'no depth images, in depth.txt or depth/' if is_folder else (
                f'no depth topic for {self.topics.color}'
                f'{unreadable_streams(self._recording) or "; name one with --depth-topic"}')
            raise RecordingError(f'found {missing}. To go on from colour alone, add --no-depth')
        if not self._rig.has_info('color'):
            missing = 'no camera.yaml' if is_folder else (
                f'only zeros in {self.topics.color_info}' if self.topics.color_info else
                f'no camera_info for {self.topics.color} (--color-info-topic names one)')
            raise RecordingError(f'found {missing}, so there is no calibration. '
                                 'Supply it with --camera camera.yaml or --camera fx,fy,cx,cy')

    def __iter__(self) -> Iterator[tuple[Frame, Any]]:
        return ((frame, origin.header) for frame, origin in self.with_origins())

    def with_origins(self) -> Iterator[tuple[Frame, Origin]]:
        recording, frames = self._recording, 0
        skipped = recording.count_before(self.topics.color, self._span_ns[0])
        for number, pair in enumerate(self._pairs(), skipped):
            if frame := self._frame(pair):
                frames += 1
                yield frame, Origin(pair.color.message.header, number, recording.color_file(number))
        if self._malformed:
            raise DamageError(f'{len(self._malformed)} images are malformed. {self._malformed[0]}')
        if not frames:
            raise RecordingError(f'there is no image on {self.topics.color} in that span of time')

    def _pairs(self) -> Iterator[Pair]:
        start_ns, stop_ns = self._span_ns
        # The nearest depth may lie just outside the span.
        margin_ns = int(2 * WIDEST_SLOP_S * 1e9)
        wanted = {self.topics.color, self._depth_topic, *self._info_streams,
                  *self._tf_topics.moving}
        delay_ns = TF_DELAY_NS if self._tf_topics.moving else 0
        pairs: deque[Pair] = deque()
        try:
            for record in self._recording.records(wanted, max(start_ns - margin_ns, 0),
                                                  min(stop_ns + margin_ns, END_OF_TIME)):
                self._add(record)
                pairs += self._pairer.take() if self._depth_topic else self._pairer.take_all()
                while pairs and (pairs[0].color.arrival_ns + delay_ns <= record.time_ns
                                 or len(pairs) > MAX_IMAGES):
                    yield pairs.popleft()
        except DamageError:
            yield from (*pairs, *self._pairer.take_all())
            raise
        yield from (*pairs, *self._pairer.take_all())

    def _add(self, record: Record) -> None:
        if record.topic in self._tf_topics.moving:
            self._rig.transforms.add(record.cdr, record.time_ns)
        elif record.topic in self._info_streams:
            self._rig.add_info(self._info_streams[record.topic], self._recording.message(record))
        elif record.topic == self._depth_topic:
            self._pairer.add_depth(Sample(self._recording.message(record), record.time_ns))
        elif self._span_ns[0] <= record.time_ns < self._span_ns[1]:
            self._pairer.add_color(Sample(self._recording.message(record), record.time_ns))

    def _frame(self, pair: Pair) -> Frame | None:
        at = f'At {(pair.color.arrival_ns - self._recording.start_ns) / 1e9:.2f} s on'
        try:
            calibration = self._rig.calibration(pair)
            frame, remark, depth_error = assemble(pair, calibration)
        except FrameError as error:
            self._malformed.append(f'{at} {self.topics.color}: {error}')
            return None
        if isinstance(depth_error, LossyDepthError):
            raise RecordingError(f'{self._depth_topic}: {depth_error}, or add --no-depth')
        if depth_error:
            self._malformed.append(f'{at} {self._depth_topic}: {depth_error}')
        if self._depth_topic and pair.depth is None:
            remark = f'no depth has a stamp near enough to the colour. {GAP_ADVICE}'
            if isinstance(self._recording, Folder) and not self._recording.has_lists:
                remark = 'no depth image has the name of the colour image'
        self.remarks.update(filter(None, [remark, *calibration.placement.problems]))
        return frame
