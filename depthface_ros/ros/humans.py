"""The ROS4HRI topics (REP 155): the list of faces, and four topics for each while it is there."""

import secrets
import string
import threading
import time
from dataclasses import dataclass
from typing import Any

from cv_bridge import CvBridge
from rclpy.node import Node

from depthface_ros.config.config import Config
from depthface_ros.errors import ConfigError
from depthface_ros.face import Face, Result
from depthface_ros.names import IMAGE
from depthface_ros.outputs import human_messages
from depthface_ros.outputs.crops import crop_face
from depthface_ros.rgbd.frame import Frame
from depthface_ros.ros.context import message_class, new_message
from depthface_ros.ros.input_health import SILENT_S
from depthface_ros.ros.qos import QosOverrides, without_events

NAMESPACE = '/humans/faces'
TOPICS = {'roi': human_messages.ROI, 'landmarks': human_messages.LANDMARKS, 'cropped': IMAGE,
          'aligned': IMAGE}
QUEUE, CROP_SIDE = 5, 128
# A face leaves the list when it has been missed for both this many frames and this long.
MAX_MISSED, MAX_MISSED_NS = 2, 300_000_000


def require_hri_msgs(config: Config) -> None:
    try:
        if config.node.publish_humans:
            message_class(human_messages.IDS)
    except ImportError:
        raise ConfigError('node.publish_humans needs the ROS package hri_msgs. Install it with: '
                          'sudo apt install ros-$ROS_DISTRO-hri-msgs') from None


@dataclass
class _Listed:
    publishers: dict[str, Any]
    seen_ns: int = 0
    missed: int = 0


class Humans:
    """The worker's thread publishes, and the receiver's thread notices a camera that stops."""

    def __init__(self, node: Node, overrides: QosOverrides) -> None:
        self._node, self._bridge, self._lock = node, CvBridge(), threading.Lock()
        self._tracked = overrides.create_publisher(node, message_class(human_messages.IDS),
                                                   f'{NAMESPACE}/tracked', QUEUE)
        # Every camera and every start counts its faces from 1.
        self._prefix = ''.join(secrets.choice(string.ascii_lowercase) for _ in range(8))
        self._listed: dict[str, _Listed] = {}
        self._header: Any = None
        self._published_s = 0.0

    def name_of(self, face: Face) -> str:
        return f'{self._prefix}_{face.id}'

    def publish(self, frame: Frame, header: Any, result: Result) -> None:
        faces, now_ns = {self.name_of(face): face for face in result.faces}, frame.tracking_time_ns
        with self._lock:
            for name in faces.keys() - self._listed.keys():
                self._listed[name] = _Listed({
                    topic: self._node.create_publisher(
                        message_class(kind), f'{NAMESPACE}/{name}/{topic}', QUEUE,
                        event_callbacks=without_events())
                    for topic, kind in TOPICS.items()})
            for name, listed in list(self._listed.items()):
                listed.missed += 1
                if name in faces:
                    listed.seen_ns, listed.missed = now_ns, 0
                elif listed.missed > MAX_MISSED and not 0 < now_ns - listed.seen_ns < MAX_MISSED_NS:
                    self._remove(name)
            self._header, self._published_s = header, time.monotonic()
            self._publish_list()
            for name, face in faces.items():
                for topic, publisher in self._listed[name].publishers.items():
                    if publisher.get_subscription_count():
                        publisher.publish(self._message(topic, frame, face, header))

    def clear(self, after_s: float = SILENT_S) -> None:
        """End every face, if no frame has come for this long."""
        with self._lock:
            if self._listed and time.monotonic() - self._published_s >= after_s:
                for name in list(self._listed):
                    self._remove(name)
                self._publish_list()

    def close(self) -> None:
        self.clear(after_s=0)
        self._node.destroy_publisher(self._tracked)

    def _remove(self, name: str) -> None:
        for publisher in self._listed.pop(name).publishers.values():
            self._node.destroy_publisher(publisher)

    def _publish_list(self) -> None:
        if self._tracked.get_subscription_count():
            self._tracked.publish(new_message(human_messages.IDS, header=self._header,
                                              ids=list(self._listed)))

    def _message(self, topic: str, frame: Frame, face: Face, header: Any) -> Any:
        if TOPICS[topic] != IMAGE:
            build = human_messages.roi if topic == 'roi' else human_messages.landmarks
            return build(new_message, frame, face, header)
        image = self._bridge.cv2_to_imgmsg(
            crop_face(frame, face, CROP_SIDE, 'eyes' if topic == 'aligned' else 'upright'), 'bgr8')
        image.header = header
        return image
