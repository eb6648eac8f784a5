"""A subscription that follows its publishers' transport, type and QoS."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

from depthface_ros.ros.context import message_class

QUEUE = 5


class _Source(NamedTuple):
    topic: str
    type: str
    reliable: bool = True
    latched: bool = False


class MatchedSubscription:
    """Reliable exactly when every publisher is: best effort loses large frames, and a reliable
    subscription gets nothing from a best-effort camera. Call `refresh` often."""

    def __init__(self, node: Node, name: str, types: Sequence[str],
                 callback: Callable[[Any], None], may_latch: bool = False) -> None:
        self.topic: str = node.resolve_topic_name(name)
        self.has_publisher = False
        self._node, self._types, self._callback = node, types, callback
        self._may_latch = may_latch
        self._source: _Source | None = None
        self._subscription: Any = None

    def refresh(self, suffixes: Sequence[str] = ('',)) -> None:
        """Take the first of the topic's transports that has a publisher."""
        named = self.topic.endswith(('/compressed', '/compressedDepth'))
        topics = [self.topic] if named else [self.topic + suffix for suffix in suffixes]
        source = next(filter(None, map(self._offered, topics)), None)
        self.has_publisher = source is not None
        if source is None and (self._source is None or self._source.topic not in topics):
            source = _Source(topics[0], self._types[named or bool(suffixes[0])])
        if source and source != self._source:
            self.close()
            self._subscribe(source)

    def close(self) -> None:
        if self._subscription:
            self._node.destroy_subscription(self._subscription)
        self._subscription = self._source = None

    def _offered(self, topic: str) -> _Source | None:
        publishers = [publisher for publisher in self._node.get_publishers_info_by_topic(topic)
                      if publisher.topic_type in self._types]
        if not publishers:
            return None
        profiles = [publisher.qos_profile for publisher in publishers]
        return _Source(
            topic, publishers[0].topic_type,
            all(qos.reliability == ReliabilityPolicy.RELIABLE for qos in profiles),
            self._may_latch and all(qos.durability == DurabilityPolicy.TRANSIENT_LOCAL
                                    for qos in profiles))

    def _subscribe(self, source: _Source) -> None:
        qos = QoSProfile(depth=100 if source.latched else QUEUE)
        if not source.reliable:
            qos.reliability = ReliabilityPolicy.BEST_EFFORT
        if source.latched:
            qos.durability = DurabilityPolicy.TRANSIENT_LOCAL
        self._subscription = self._node.create_subscription(
            message_class(source.type), source.topic, self._callback, qos)
        self._source = source
