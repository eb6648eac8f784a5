"""Counting what the node does, and reporting it on /diagnostics and in the log."""

import threading
import time
from collections import Counter, defaultdict
from dataclasses import dataclass, field

import numpy as np
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rclpy.node import Node

from depthface_ros.face import NOISE_RANGE_M, Result
from depthface_ros.rgbd.frame import Frame
from depthface_ros.ros.qos import QosOverrides

REPEAT_S = 10.0
# A passing fault stays in the diagnostics this long, so that slow viewers see it.
LINGER_S = 3.0


@dataclass
class _Period:
    started_s: float = field(default_factory=time.monotonic)
    delays_s: list[float] = field(default_factory=list)
    filter_seconds: dict[str, float] = field(default_factory=lambda: defaultdict(float))
    last_frame: Frame | None = None
    depth_noise_m: float | None = None


class Diagnostics:
    """The worker's thread records, and the receiver's thread publishes."""

    def __init__(self, node: Node, overrides: QosOverrides) -> None:
        self._node = node
        self._publisher = overrides.create_publisher(node, DiagnosticArray, '/diagnostics', 10)
        self._lock = threading.Lock()
        self._period = _Period()
        self._totals: Counter[str] = Counter(results=0, faces=0, malformed=0)
        self._input_counts: Counter[str] = Counter()
        self._faults: dict[str, tuple[str, float]] = {}
        self._logged_s: dict[str, float] = {}

    def record(self, frame: Frame, result: Result, delay_s: float) -> None:
        with self._lock:
            self._period.delays_s.append(delay_s)
            self._period.last_frame = frame
            self._period.depth_noise_m = result.depth_noise_m
            for name, seconds in result.seconds.items():
                self._period.filter_seconds[name] += seconds
            self._totals['results'] += 1
            self._totals['faces'] += len(result.faces)
            for rejection in result.rejected:
                self._totals[f'rejected by {rejection.filter}'] += 1
        for name, error in result.errors.items():
            self.fault(f'plugin {name}', f'the plugin {name} raised {error}, and abstains')

    def malformed(self, kind: str, text: str) -> None:
        with self._lock:
            self._totals['malformed'] += 1
        self.fault(kind, text)

    def fault(self, kind: str, text: str) -> None:
        with self._lock:
            self._faults[kind] = text, time.monotonic()
        self._warn(kind, text)

    def say_once(self, text: str) -> None:
        if text not in self._logged_s:
            self._logged_s[text] = time.monotonic()
            self._node.get_logger().info(text)

    def publish(self, problems: dict[str, str], input_counts: Counter[str], dropped: int,
                filters: tuple[str, ...]) -> None:
        for kind, text in problems.items():
            self._warn(kind, text)
        now_s = time.monotonic()
        with self._lock:
            period, self._period = self._period, _Period()
            totals = dict.fromkeys((f'rejected by {name}' for name in filters), 0) | self._totals
            faults = [text for text, at_s in self._faults.values() if now_s - at_s < LINGER_S]
        received, self._input_counts = input_counts - self._input_counts, input_counts.copy()
        if not self._publisher.get_subscription_count():
            return
        figures = _figures(period, received, filters) | {'dropped': dropped} | totals
        texts = [*problems.values(), *faults]
        level = DiagnosticStatus.WARN if texts else DiagnosticStatus.OK
        status = DiagnosticStatus(
            level=DiagnosticStatus.ERROR if 'color' in problems else level,
            name=f'{self._node.get_namespace().rstrip("/")}/{self._node.get_name()}'.lstrip('/'),
            message='; '.join(texts) or 'OK',
            hardware_id='none',
            values=[
                KeyValue(key=key, value=str(round(value, 3))) for key, value in figures.items()
            ],
        )
        message = DiagnosticArray(status=[status])
        message.header.stamp = self._node.get_clock().now().to_msg()
        self._publisher.publish(message)

    def close(self) -> None:
        self._node.destroy_publisher(self._publisher)

    def _warn(self, kind: str, text: str) -> None:
        now_s = time.monotonic()
        if now_s - self._logged_s.get(kind, -REPEAT_S) >= REPEAT_S:
            self._logged_s[kind] = now_s
            self._node.get_logger().warning(text)


def _figures(period: _Period, received: Counter[str], filters: tuple[str, ...]) -> dict[str, float]:
    seconds, results = max(time.monotonic() - period.started_s, 1e-3), len(period.delays_s)
    figures = {'color rate (Hz)': received['color'] / seconds,
               'depth rate (Hz)': received['depth'] / seconds,
               'result rate (Hz)': results / seconds}
    if frame := period.last_frame:
        figures |= {
            'mean delay (ms)': 1000 * sum(period.delays_s) / results,
            'max delay (ms)': 1000 * max(period.delays_s),
            'valid depth share': float(np.isfinite(frame.metres(frame.bounds, (24, 32))).mean()),
            'depth age (ms)': 1000 * frame.depth_age_s,
        }
        figures |= {f'time in {name} (ms a frame)': 1000 * period.filter_seconds[name] / results
                    for name in filters}
    if period.depth_noise_m is not None:
        figures[f'depth noise at {NOISE_RANGE_M:g} m (mm)'] = 1000 * period.depth_noise_m
    return figures
