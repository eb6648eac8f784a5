"""One input of the node. It follows its publishers' transport, type and QoS."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

from depthface_ros.ros.context import message_class
from depthface_ros.ros.qos import QosOverrides


@dataclass(frozen=True)
class Kind:
    """How one kind of topic is read."""

    #: The raw type first, then the compressed one.
    types: tuple[str, ...]
    queue: int = 5
    #: Whether messages are taken as bytes.
    raw: bool = False
    may_latch: bool = False
    always_latched: bool = False
    #: Where the next message soon replaces a lost one, best effort costs less.
    may_lose: bool = False


class _Source(NamedTuple):
    topic: str
    type: str
    reliable: bool = True
    latched: bool = False


class _NotForExecutor(ReentrantCallbackGroup):
    """Executors skip these subscriptions. The Receiver takes their messages."""

    def can_execute(self, entity: Any) -> bool:
        return False


class Input:
    """Call `refresh` often, and `take` for the messages.

    A subscription is reliable exactly when every publisher is. Best effort loses large frames, and
    a reliable subscription gets nothing from a best-effort camera.
    """

    def __init__(self, node: Node, name: str, kind: Kind, callback: Callable[[Any], None],
                 overrides: QosOverrides) -> None:
        self.topic: str = node.resolve_topic_name(name)
        self.kind = kind
        self.has_publisher = False
        #: When it was last seen to have none.
        self.unpublished_s = -math.inf
        self.messages = 0
        self._node, self._callback, self._overrides = node, callback, overrides
        self._subscriptions: dict[_Source, Any] = {}

    @property
    def handles(self) -> list[Any]:
        return [subscription.handle for subscription in self._subscriptions.values()]

    def take(self, limit: int = 1) -> None:
        for subscription in self._subscriptions.values():
            handle, message_type = subscription.handle, subscription.msg_type
            for _ in range(limit):
                if (taken := handle.take_message(message_type, self.kind.raw)) is None:
                    break
                self.messages += 1
                self._callback(taken[0])

    def refresh(self, suffixes: Sequence[str] = ('',)) -> None:
        """Use the first of the topic's transports that has a publisher."""
        named = self.topic.endswith(('/compressed', '/compressedDepth'))
        topics = [self.topic] if named else [self.topic + suffix for suffix in suffixes]
        sources: set[_Source] = next(filter(None, map(self._offered, topics)), set())
        self.has_publisher = bool(sources)
        if not sources:
            self.unpublished_s = time.monotonic()
            sources = {source for source in self._subscriptions if source.topic in topics}
        if self.kind.always_latched:
            sources.add(_Source(self.topic, self.kind.types[0], latched=True))
        sources = sources or {_Source(topics[0], self.kind.types[-(named or bool(suffixes[0]))],
                                      reliable=not self.kind.may_lose)}
        for source in self._subscriptions.keys() - sources:
            self._node.destroy_subscription(self._subscriptions.pop(source))
        for source in sources - self._subscriptions.keys():
            self._subscribe(source)

    def close(self) -> None:
        while self._subscriptions:
            self._node.destroy_subscription(self._subscriptions.popitem()[1])

    def _offered(self, topic: str) -> set[_Source]:
        """A latched subscription cannot hear a volatile publisher, so each sort gets its own."""
        groups: dict[bool, list[Any]] = {}
        for publisher in self._node.get_publishers_info_by_topic(topic):
            if publisher.topic_type in self.kind.types:
                is_latched = publisher.qos_profile.durability == DurabilityPolicy.TRANSIENT_LOCAL
                groups.setdefault(self.kind.may_latch and is_latched, []).append(publisher)
        return {_Source(topic, group[0].topic_type, not self.kind.may_lose and all(
                    each.qos_profile.reliability == ReliabilityPolicy.RELIABLE for each in group),
                        latched) for latched, group in groups.items()}

    def _subscribe(self, source: _Source) -> None:
        qos = QoSProfile(depth=self.kind.queue)
        if not source.reliable:
            qos.reliability = ReliabilityPolicy.BEST_EFFORT
        if source.latched:
            qos.durability = DurabilityPolicy.TRANSIENT_LOCAL
        self._subscriptions[source] = self._node.create_subscription(
            message_class(source.type), source.topic, self._callback,
            self._overrides.applied(source.topic, 'subscription', qos),
            callback_group=_NotForExecutor(), raw=self.kind.raw)
