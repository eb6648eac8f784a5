"""ROS's qos_overrides parameters.

rclpy's own support checks a value only when its topic is first used, which here may be minutes in.
"""

import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from rclpy.duration import Duration
from rclpy.node import Node
from rclpy.publisher import PublisherEventCallbacks
from rclpy.qos import (
    DurabilityPolicy,
    HistoryPolicy,
    LivelinessPolicy,
    QoSProfile,
    ReliabilityPolicy,
)

from depthface_ros.errors import ConfigError

PREFIX = 'qos_overrides.'
_NAME = re.compile(r'qos_overrides\.(/[\w/]+)\.(publisher|subscription)\.(\w+)')


def _choice(policy: Any, value: object) -> Any:
    choices = {each.name.lower(): each for each in policy if each.name != 'UNKNOWN'}
    if str(value).lower() not in choices:
        raise ValueError(f'one of {", ".join(choices)}')
    return choices[str(value).lower()]


def _count(value: object) -> int:
    if type(value) is not int or value < 0:
        raise ValueError('a whole number, 0 or more')
    return value


def _duration(value: object) -> Any:
    return Duration(nanoseconds=_count(value))


_POLICIES: dict[str, Callable[[object], Any]] = {
    'reliability': partial(_choice, ReliabilityPolicy), 'history': partial(_choice, HistoryPolicy),
    'durability': partial(_choice, DurabilityPolicy), 'depth': _count, 'deadline': _duration,
    'liveliness': partial(_choice, LivelinessPolicy), 'lifespan': _duration,
    'liveliness_lease_duration': _duration,
}


def without_events() -> Any:
    """For a publisher that another thread destroys, whose events the executor must not wait on."""
    return PublisherEventCallbacks(use_default_callbacks=False)


class QosOverrides:
    def __init__(self, parameters: Mapping[str, object]) -> None:
        self._by_entity: dict[tuple[str, str], dict[str, Any]] = {}
        self._asked: set[tuple[str, str]] = set()
        for name, value in parameters.items():
            if name.startswith(PREFIX):
                self._add(name, value)

    def unused_topics(self) -> list[str]:
        """Those that nothing has asked for yet. A compressed transport may still come into use."""
        return sorted(topic for topic, entity in self._by_entity.keys() - self._asked
                      if (re.sub('/compressed(Depth)?$', '', topic), entity) not in self._asked)

    def create_publisher(self, node: Node, message_type: type, name: str, queue: int) -> Any:
        return node.create_publisher(message_type, name, self.applied(
            node.resolve_topic_name(name), 'publisher', QoSProfile(depth=queue)))

    def applied(self, topic: str, entity: str, qos: QoSProfile) -> QoSProfile:
        self._asked.add((topic, entity))
        for policy, value in self._by_entity.get((topic, entity), {}).items():
            setattr(qos, policy, value)
        return qos

    def _add(self, name: str, value: object) -> None:
        match = _NAME.fullmatch(name)
        if not match or match[3] not in _POLICIES:
            raise ConfigError(f'{name} must be qos_overrides./TOPIC.publisher.POLICY, or the same '
                              f'with subscription. Policies: {", ".join(_POLICIES)}')
        try:
            parsed = _POLICIES[match[3]](value)
        except ValueError as error:
            raise ConfigError(f'{name} is {value!r}, but must be {error}') from None
        self._by_entity.setdefault((match[1], match[2]), {})[match[3]] = parsed
