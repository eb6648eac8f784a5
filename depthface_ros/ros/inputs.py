"""The node's subscriptions, which feed the rig and the pairing."""

import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

from rclpy.node import Node

from depthface_ros.config.config import Config
from depthface_ros.names import (
    CAMERA_INFO,
    COMPRESSED_IMAGE,
    IMAGE,
    NODE_TOPICS,
    TRANSFORMS,
)
from depthface_ros.ros.subscriptions import MatchedSubscription
from depthface_ros.ros.synchronizer import Synchronizer
from depthface_ros.streams.pairing import Pair, Pairer, Sample
from depthface_ros.streams.rig import Rig

# On a depth topic, /compressed is JPEG unless the driver is kinect2_bridge, so it comes last.
TRANSPORTS = {'color': ('raw', 'compressed'), 'depth': ('raw', 'compressedDepth', 'compressed')}
DEPTH_INFO_WAIT_S = 1.0


class Inputs:
    def __init__(self, node: Node, config: Config, submit: Callable[[list[Pair]], None]) -> None:
        self.rig, self.pairer = Rig(config.input), Pairer(config.input)
        self.rig.has_waited = False
        #: Messages so far, and when the last came, for each input.
        self.counts: Counter[str] = Counter()
        self.heard_s: dict[str, float] = {}
        self._config, self._submit = config, submit
        self._synchronizer = Synchronizer(self.pairer)
        self._first_depth_s: float | None = None
        self.subscriptions = {
            role: MatchedSubscription(
                node, name, [IMAGE, COMPRESSED_IMAGE] if role in TRANSPORTS else [CAMERA_INFO],
                partial(self._receive, role), may_latch=role not in TRANSPORTS)
            for role, name in NODE_TOPICS.items()}
        self.subscriptions['tf'] = MatchedSubscription(
            node, '/tf_static', [TRANSFORMS], self.rig.transforms.add, may_latch=True)
        self.rig.topics = {role: self.subscriptions[role].topic for role in TRANSPORTS}
        self.tick()

    def reconfigure(self, config: Config) -> None:
        self._config = config
        self.rig.settings = self.pairer.settings = config.input

    def tick(self) -> None:
        """Follow the publishers, and let go of frames that have waited long enough."""
        for role, subscription in self.subscriptions.items():
            chosen = getattr(self._config.node, f'{role}_transport', 'raw')
            transports = TRANSPORTS[role] if chosen == 'auto' else (chosen,)
            subscription.refresh(['' if name == 'raw' else f'/{name}' for name in transports])
        if self._first_depth_s and time.monotonic() - self._first_depth_s > DEPTH_INFO_WAIT_S:
            self.rig.has_waited = True
        self._submit(self._synchronizer.overdue(time.monotonic_ns()))

    def close(self) -> None:
        for subscription in self.subscriptions.values():
            subscription.close()

    def _receive(self, role: str, message: Any) -> None:
        sample = Sample(message, time.monotonic_ns())
        self.counts[role] += 1
        self.heard_s[role] = sample.arrival_ns / 1e9
        if role == 'color':
            self._submit(self._synchronizer.add_color(sample))
        elif role == 'depth':
            self._first_depth_s = self._first_depth_s or self.heard_s[role]
            self._submit(self._synchronizer.add_depth(sample))
        else:
            self.rig.add_info(role.removesuffix('_info'), message)
