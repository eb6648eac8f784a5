"""Live pairing: when to stop waiting for a colour image's depth."""

import statistics
from collections import deque
from typing import Any, NamedTuple

from message_filters import ApproximateTimeSynchronizer, SimpleFilter
from rclpy.time import Time
from std_msgs.msg import Header

from depthface_ros.streams.pairing import WIDEST_SLOP_S, Pair, Pairer, Sample

# Just over half a frame at 30 Hz: depth that near is the nearest.
TIGHT_SLOP_S = 0.018
MAX_WAIT_NS = 350_000_000
# Depth has stopped when this many colour images, and this long, have passed without any.
STOPPED_IMAGES, STOPPED_NS = 3, 500_000_000
QUEUE = 5


class _Ticket(NamedTuple):
    """Stands for an image in message_filters, stamped with the time that pairing goes by."""

    header: Header
    arrival_ns: int


class Synchronizer:
    """message_filters passes a frame the moment that depth within half a period is there. Other
    frames go when later depth comes, or the wait is over, with the nearest that the Pairer has."""

    def __init__(self, pairer: Pairer) -> None:
        self._pairer = pairer
        self._depth_periods: deque[float] = deque(maxlen=5)
        self._latest_ns: dict[str, int] = {}
        self._depth_arrival_ns: int | None = None
        self._colors_since_depth = 0
        self._matched: list[Pair] = []
        self._restart(TIGHT_SLOP_S)

    def add_color(self, sample: Sample) -> list[Pair]:
        self._colors_since_depth += 1
        self._depth_arrival_ns = self._depth_arrival_ns or sample.arrival_ns
        return (self._pairer.add_color(sample) + self._match('color', sample)
                + self.overdue(sample.arrival_ns))

    def add_depth(self, sample: Sample) -> list[Pair]:
        self._colors_since_depth, self._depth_arrival_ns = 0, sample.arrival_ns
        return self._pairer.add_depth(sample) + self._match('depth', sample)

    def overdue(self, now_ns: int) -> list[Pair]:
        stopped = (self._colors_since_depth >= STOPPED_IMAGES
                   and now_ns - (self._depth_arrival_ns or now_ns) > STOPPED_NS)
        return self._release_until(now_ns if stopped else now_ns - MAX_WAIT_NS)

    def _release_until(self, arrival_ns: int) -> list[Pair]:
        pairs, waiting = [], self._pairer.waiting
        while waiting and waiting[0].arrival_ns <= arrival_ns:
            pairs.append(self._pairer.release_one())
        return pairs

    def _match(self, stream: str, sample: Sample) -> list[Pair]:
        time_ns = max(self._pairer.time_ns(sample), 0)
        step_s = (time_ns - self._latest_ns.get(stream, time_ns)) / 1e9
        self._latest_ns[stream] = time_ns
        if stream == 'depth' and step_s > 0:
            self._depth_periods.append(step_s)
        period_s = statistics.median_low(self._depth_periods or [0.0])
        slop_s = min(
            max(0.54 * period_s, TIGHT_SLOP_S), self._pairer.settings.slop_s or WIDEST_SLOP_S / 2
        )
        # After time jumps back, unmatched late stamps would crowd out every new one for good.
        if step_s < 0 or not 0.8 < slop_s / self._slop_s < 1.25:
            self._restart(slop_s)
        header = Header(stamp=Time(nanoseconds=time_ns).to_msg())
        self._inputs[stream].signalMessage(_Ticket(header, sample.arrival_ns))
        matched, self._matched = self._matched, []
        return matched

    def _restart(self, slop_s: float) -> None:
        self._slop_s = slop_s
        self._inputs = {'color': SimpleFilter(), 'depth': SimpleFilter()}
        self._filter = ApproximateTimeSynchronizer(list(self._inputs.values()), QUEUE, slop_s)
        self._filter.registerCallback(self._on_match)

    def _on_match(self, color: _Ticket, _: Any) -> None:
        self._matched += self._release_until(color.arrival_ns)
