"""The node's inputs, which feed the rig and the pairing. Only the Receiver's thread uses them."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

from rclpy.node import Node
from rclpy.serialization import deserialize_message

from depthface_ros.config.config import Config
from depthface_ros.errors import ConfigError
from depthface_ros.names import CAMERA_INFO, COMPRESSED_IMAGE, IMAGE, NODE_TOPICS, TRANSFORMS
from depthface_ros.ros.context import message_class
from depthface_ros.ros.qos import QosOverrides
from depthface_ros.ros.subscriptions import Input, Kind
from depthface_ros.ros.synchronizer import Synchronizer
from depthface_ros.streams.alignment import Calibration
from depthface_ros.streams.pairing import Pair, Pairer, Sample
from depthface_ros.streams.placement import FrameNames
from depthface_ros.streams.rig import Rig

IMAGES = Kind((IMAGE, COMPRESSED_IMAGE))
INFO = Kind((CAMERA_INFO,), raw=True, may_latch=True)
TF = Kind((TRANSFORMS,), queue=400, raw=True, may_lose=True)
TF_STATIC = Kind((TRANSFORMS,), queue=100, raw=True, may_latch=True, always_latched=True)
# On a depth topic, /compressed is JPEG unless the driver is kinect2_bridge, so it comes last.
TRANSPORTS = {'color': ('raw', 'compressed'), 'depth': ('raw', 'compressedDepth', 'compressed')}
# While frames flow, the publishers are looked up only this often.
CALM_REFRESH_S = 1.0
# A serialized CameraInfo starts with CDR's header and the stamp.
_INFO_STAMP_END = 12


class Inputs:
    def __init__(self, node: Node, config: Config, overrides: QosOverrides,
                 submit: Callable[[Pair, Calibration], None]) -> None:
        self._submit, self._config = submit, config
        self._pairer = Pairer(config.input)
        self._synchronizer = Synchronizer(self._pairer)
        self._last_info: dict[str, bytes] = {}
        self._refreshed_s = -CALM_REFRESH_S
        self._counts_at_tick: dict[str, int] = {}
        #: When the last 'color' and 'depth' images came.
        self.heard_s: dict[str, float] = {}
        roles: dict[str, tuple[str, Kind, Callable[[Any], None]]] = {
            'color': (NODE_TOPICS['color'], IMAGES, self._on_color),
            'depth': (NODE_TOPICS['depth'], IMAGES, self._on_depth),
            'color_info': (NODE_TOPICS['color_info'], INFO, partial(self._on_info, 'color')),
            'depth_info': (NODE_TOPICS['depth_info'], INFO, partial(self._on_info, 'depth')),
            'tf': ('/tf', TF, self._on_tf),
            'tf_static': ('/tf_static', TF_STATIC, self._on_tf_static)}
        self.by_role = {role: Input(node, *each, overrides) for role, each in roles.items()}
        _require_own_topics(self.by_role)
        self._rig = Rig(config.input, {role: self.by_role[role].topic for role in TRANSPORTS},
                        FrameNames.of(config), is_live=True)

    @property
    def is_calibrated(self) -> bool:
        return self._rig.has_info('color')

    @property
    def unpaired_gap_s(self) -> float | None:
        return self._pairer.unpaired_gap_s

    def urgent(self) -> list[Input]:
        """What is worth waking for. The rest is taken when a frame needs it."""
        roles = ('color', 'depth') if self.is_calibrated else ('color', 'depth', 'color_info')
        return [self.by_role[role] for role in roles]

    def tick(self, config: Config) -> None:
        """Follow the parameters and the publishers, and pass on frames that have waited enough."""
        counts = {role: self.by_role[role].messages for role in TRANSPORTS}
        is_calm = config is self._config and self.is_calibrated and all(
            count != self._counts_at_tick.get(role) for role, count in counts.items())
        self._config, self._counts_at_tick = config, counts
        self._rig.settings = self._pairer.settings = config.input
        self._rig.frames = FrameNames.of(config)
        if not is_calm or time.monotonic() - self._refreshed_s >= CALM_REFRESH_S:
            self._take_small_messages()
            self._refresh()
        self._hand_over()

    def close(self) -> None:
        for each in self.by_role.values():
            each.close()

    def _refresh(self) -> None:
        self._refreshed_s = time.monotonic()
        node = self._config.node
        chosen = {'color': node.color_transport, 'depth': node.depth_transport}
        for role, each in self.by_role.items():
            transport = chosen.get(role, 'raw')
            each.refresh(['' if name == 'raw' else f'/{name}' for name in (
                TRANSPORTS[role] if transport == 'auto' else (transport,))])

    def _take_small_messages(self) -> None:
        for each in self.by_role.values():
            if each.kind is not IMAGES:
                each.take(each.kind.queue)

    def _hand_over(self) -> None:
        if pairs := self._pairer.take(time.monotonic_ns(), self.is_calibrated):
            self._take_small_messages()
            for pair in pairs:
                self._submit(pair, self._rig.calibration(pair))

    def _on_color(self, message: Any) -> None:
        self._synchronizer.add_color(self._sample('color', message))
        self._hand_over()

    def _on_depth(self, message: Any) -> None:
        self._synchronizer.add_depth(self._sample('depth', message))
        self._hand_over()

    def _sample(self, role: str, message: Any) -> Sample:
        sample = Sample(message, time.monotonic_ns())
        self.heard_s[role] = sample.arrival_ns / 1e9
        return sample

    def _on_info(self, stream: str, cdr: bytes) -> None:
        # Drivers send the same calibration with every frame, and decoding it is slow.
        if cdr[_INFO_STAMP_END:] != self._last_info.get(stream):
            self._last_info[stream] = cdr[_INFO_STAMP_END:]
            self._rig.add_info(stream, deserialize_message(cdr, message_class(CAMERA_INFO)))

    def _on_tf(self, cdr: bytes) -> None:
        self._rig.transforms.add(cdr, time.monotonic_ns())

    def _on_tf_static(self, cdr: bytes) -> None:
        self._rig.transforms.add_static(cdr)


def _require_own_topics(inputs: dict[str, Input]) -> None:
    """One topic has one type. Only the two camera_info inputs, or the two of TF, may share one."""
    seen: dict[str, str] = {}
    for role, each in inputs.items():
        first = seen.setdefault(each.topic, role)
        if first != role and (each.kind is IMAGES or each.kind.types != inputs[first].kind.types):
            names = (NODE_TOPICS.get(name, f'/{name}') for name in (first, role))
            raise ConfigError(f'{" and ".join(names)} are both remapped to {each.topic}. '
                              'Give each its own topic')
