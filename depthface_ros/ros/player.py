"""Publishing a recording at its own pace."""

import time
from typing import Any

import rclpy
from rclpy.duration import Duration
from rclpy.qos import DurabilityPolicy, QoSProfile
from rclpy.time import Time
from rosgraph_msgs.msg import Clock

from depthface_ros.errors import RecordingError
from depthface_ros.names import CAMERA_INFO, COMPRESSED_IMAGE, IMAGE, NODE_TOPICS
from depthface_ros.recordings.base import Recording
from depthface_ros.recordings.camera_file import CameraSource, read_camera
from depthface_ros.recordings.frames import Selection
from depthface_ros.recordings.topics import find_topics
from depthface_ros.ros.context import message_class
from depthface_ros.streams.store import serialize

CLOCK_S = 0.02
# A subscriber's other topics are matched within this long of its first.
SETTLE_S = 0.5
LOOP_PAUSE_S = 1 / 30


class Player:
    def __init__(self, recording: Recording, selection: Selection, with_clock: bool) -> None:
        self._recording, self._span_ns = recording, selection.span_ns(recording)
        self._node = rclpy.create_node('depthface_play')
        self._clock = self._node.create_publisher(Clock, '/clock', 10) if with_clock else None
        self._clock_s = 0.0
        self._publishers = {}
        for name, topic in recording.topics.items():
            if name != '/clock' and (publisher := self._advertise(name, topic.type)):
                self._publishers[name] = publisher
        if selection.camera:
            self._publish_calibration(selection.camera, selection)
        if not self._publishers:
            raise RecordingError('it holds no topic that can be published')

    def _publish_calibration(self, camera: CameraSource, selection: Selection) -> None:
        info = read_camera(camera)
        recorded = find_topics(self._recording, selection.topics).color_info
        self._calibration = self._publishers.pop(recorded, None) or self._advertise(
            f'/{NODE_TOPICS["color_info"]}', CAMERA_INFO)
        self._calibration.publish(serialize(info))

    def _advertise(self, name: str, type_name: str) -> Any:
        qos = QoSProfile(depth=10)
        # What a recording may hold only once is kept for subscribers that come late.
        if type_name == CAMERA_INFO or name.endswith('tf_static'):
            qos = QoSProfile(depth=1 if type_name == CAMERA_INFO else 100,
                             durability=DurabilityPolicy.TRANSIENT_LOCAL)
        try:
            publisher = self._node.create_publisher(message_class(type_name), name, qos)
        except (ImportError, AttributeError):
            self._node.get_logger().warning(f'skipping {name}: {type_name} is not installed')
            return None
        self._node.get_logger().info(f'publishing {publisher.topic_name}')
        return publisher

    def wait_for_subscribers(self, seconds: float) -> None:
        images = [publisher for topic, publisher in self._publishers.items()
                  if self._recording.topics[topic].type in (IMAGE, COMPRESSED_IMAGE)]
        deadline_s = time.monotonic() + seconds
        while time.monotonic() < deadline_s:
            if any(publisher.get_subscription_count() for publisher in images):
                time.sleep(SETTLE_S)
                return
            time.sleep(0.02)

    def play(self, rate: float) -> None:
        start_ns, stop_ns = self._span_ns
        if start_ns > self._recording.start_ns:
            self._publish_fixed_data(start_ns)
        began_s = time.monotonic()
        try:
            for record in self._recording.records(self._publishers, start_ns, stop_ns):
                while True:
                    now_ns = start_ns + int((time.monotonic() - began_s) * rate * 1e9)
                    self._tick(min(now_ns, record.time_ns))
                    if now_ns >= record.time_ns:
                        break
                    time.sleep(min((record.time_ns - now_ns) / 1e9 / rate, CLOCK_S))
                self._publishers[record.topic].publish(record.cdr)
        finally:
            for publisher in self._publishers.values():
                publisher.wait_for_all_acked(Duration(seconds=1))
        time.sleep(LOOP_PAUSE_S)

    def _publish_fixed_data(self, before_ns: int) -> None:
        """Calibration and static transforms from the part that is skipped."""
        for topic, publisher in self._publishers.items():
            if publisher.qos_profile.durability == DurabilityPolicy.TRANSIENT_LOCAL:
                for record in self._recording.records([topic], stop_ns=before_ns):
                    self._publishers[record.topic].publish(record.cdr)
                    if self._recording.topics[topic].type == CAMERA_INFO:
                        break

    def _tick(self, time_ns: int) -> None:
        if self._clock and time.monotonic() - self._clock_s >= CLOCK_S / 2:
            self._clock_s = time.monotonic()
            self._clock.publish(Clock(clock=Time(nanoseconds=time_ns).to_msg()))
