"""Giving each colour image the depth image nearest in time.

The pairer reads no clock. Live, the caller says what time it is, and the time-outs apply.
"""

from collections import deque
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from depthface_ros.config.core_settings import InputSettings
from depthface_ros.streams.decoding import stamp_ns_of

WIDEST_SLOP_S = 0.5
GAP_ADVICE = 'Raise input.slop_s or, if their clocks differ, set input.pair_by to arrival'
# Each stream keeps this much while it waits for the other.
MAX_IMAGES, MAX_BYTES = 64, 128_000_000
MAX_WAIT_NS = 350_000_000
# Depth has stopped when this many colour images, and this long, have passed without any.
STOPPED_IMAGES, STOPPED_NS = 3, 500_000_000
# Topics keep no order among themselves, so the first camera_info may be just behind its image.
CALIBRATION_WAIT_NS = 50_000_000
# After a stamp repeats, stamps count as coarse for this long. It covers a clock of whole seconds.
COARSE_NS = 2_000_000_000


@dataclass(eq=False)
class Sample:
    """An image message, and when it was received or recorded."""

    message: Any
    arrival_ns: int
    stamp_ns: int = field(init=False)
    #: The stamp, unless stamps are missing or repeat. Then it runs on with the time of arrival.
    time_ns: int = field(init=False)

    def __post_init__(self) -> None:
        self.stamp_ns = stamp_ns_of(self.message)
        self.time_ns = self.stamp_ns or self.arrival_ns


class Pair(NamedTuple):
    color: Sample
    depth: Sample | None = None
    #: Depth's time less colour's.
    offset_ns: int = 0


class Pairer:
    """Add images as they come, and `take` the pairs. Every colour image comes out once, in order.

    Nearness goes by stamp, and ties go by arrival. Images with no stamp go by arrival alone.
    """

    def __init__(self, settings: InputSettings) -> None:
        self.settings = settings
        #: How often time has gone back, as it does when a bag loops.
        self.rewinds = 0
        #: How far off the nearest depth was, if that left the last colour image unpaired.
        self.unpaired_gap_s: float | None = None
        self._waiting: deque[Sample] = deque()
        self._depths: deque[Sample] = deque()
        self._ready: list[Pair] = []
        self._last_color: Sample | None = None
        self._used_depth: Sample | None = None
        self._rewind: tuple[Sample, Sample] | None = None
        self._depth_periods_ns: deque[int] = deque(maxlen=5)
        self._first_color_ns: int | None = None
        self._depth_heard_ns: int | None = None
        self._colors_since_depth = 0
        self._is_unstamped: dict[str, bool] = {}
        self._by_arrival = False
        self._coarse_until_ns: int | None = None

    @property
    def has_exact_stamps(self) -> bool:
        """Whether stamps alone can say which images belong together."""
        return not self._by_arrival and self._coarse_until_ns is None

    def add_color(self, color: Sample) -> None:
        previous, self._last_color = self._last_color, color
        if self._first_color_ns is None:
            self._first_color_ns = color.arrival_ns
        self._colors_since_depth += 1
        self._note_stamp('color', previous, color)
        if previous and self._coarse_until_ns is not None and color.stamp_ns >= previous.stamp_ns:
            color.time_ns = previous.time_ns + color.arrival_ns - previous.arrival_ns
        if previous and self._time_ns(color) < self._time_ns(previous):
            while self._waiting:
                self._release()
            self.rewinds += 1
            self._rewind = previous, color
            self._depths = deque(depth for depth in self._depths
                                 if not self._is_before_rewind(depth, previous, color))
        elif self._rewind and color.arrival_ns - self._rewind[1].arrival_ns > WIDEST_SLOP_S * 1e9:
            self._rewind = None
        self._waiting.append(color)
        if _is_full(self._waiting):
            self._release()

    def add_depth(self, depth: Sample) -> None:
        self._colors_since_depth, self._depth_heard_ns = 0, depth.arrival_ns
        previous = self._depths[-1] if self._depths else None
        self._note_stamp('depth', previous, depth)
        if self._rewind and not previous and self._is_before_rewind(depth, *self._rewind):
            return
        if previous and self._time_ns(depth) < self._time_ns(previous):
            while self._waiting and self._is_before_rewind(self._waiting[0], previous, depth):
                self._release()
            self.rewinds += 1
            self._depths.clear()
        elif previous:
            self._depth_periods_ns.append(self._offset_ns(previous, depth))
        self._depths.append(depth)
        if _is_full(self._depths):
            self._depths.popleft()

    def accept(self, color_message: Any, depth_message: Any) -> None:
        """Use a pair that message_filters found. Older colour images stop waiting."""
        color = next((each for each in self._waiting if each.message is color_message), None)
        depth = next((each for each in self._depths if each.message is depth_message), None)
        if color and depth:
            while self._waiting[0] is not color:
                self._release()
            self._release(depth)

    def take(self, now_ns: int | None = None, is_calibrated: bool = True) -> list[Pair]:
        """The pairs that no later depth can improve and, live, those that have waited enough."""
        while self._waiting and (self._is_settled(self._waiting[0]) or (
                now_ns is not None and self._is_overdue(self._waiting[0], now_ns))):
            self._release()
        if (not is_calibrated and now_ns is not None and self._first_color_ns is not None
                and now_ns - self._first_color_ns < CALIBRATION_WAIT_NS):
            return []
        pairs, self._ready = self._ready, []
        return pairs

    def take_all(self) -> list[Pair]:
        """At the end of a recording."""
        while self._waiting:
            self._release()
        return self.take()

    def _is_settled(self, color: Sample) -> bool:
        if not self._depths:
            return False
        latest = self._depths[-1]
        if self._time_ns(latest) != self._time_ns(color) or self._coarse_until_ns is None:
            return self._time_ns(latest) >= self._time_ns(color)
        return latest.arrival_ns >= color.arrival_ns and latest is not self._used_depth

    def _is_overdue(self, color: Sample, now_ns: int) -> bool:
        # The next depth image is a period away, so it would be no nearer.
        if self._depths and len(self._depth_periods_ns) > 1 and (
                2 * abs(self._offset_ns(color, self._depths[-1])) < min(self._depth_periods_ns)):
            return True
        heard_ns = self._first_color_ns if self._depth_heard_ns is None else self._depth_heard_ns
        has_stopped = (self._colors_since_depth >= STOPPED_IMAGES and heard_ns is not None
                       and now_ns - heard_ns > STOPPED_NS)
        return has_stopped or now_ns - color.arrival_ns >= MAX_WAIT_NS

    def _release(self, depth: Sample | None = None) -> None:
        """The oldest waiting colour image goes, with this depth or the nearest so far."""
        color = self._waiting.popleft()
        depth = depth or min(self._depths, default=None, key=lambda each: (
            abs(self._time_ns(each) - self._time_ns(color)),
            abs(each.arrival_ns - color.arrival_ns), each is self._used_depth))
        offset_ns = self._offset_ns(color, depth) if depth else 0
        is_too_far = abs(offset_ns) > (self.settings.slop_s or WIDEST_SLOP_S) * 1e9
        self.unpaired_gap_s = abs(offset_ns) / 1e9 if is_too_far else None
        if depth is None or is_too_far:
            self._ready.append(Pair(color))
            return
        while depth in self._depths and self._depths[0] is not depth:
            self._depths.popleft()
        self._used_depth = depth
        self._ready.append(Pair(color, depth, offset_ns))

    def _offset_ns(self, first: Sample, second: Sample) -> int:
        """Equal stamps that repeat say nothing of the time between two images."""
        offset_ns = self._time_ns(second) - self._time_ns(first)
        if offset_ns or self._coarse_until_ns is None:
            return offset_ns
        return second.arrival_ns - first.arrival_ns

    def _note_stamp(self, stream: str, previous: Sample | None, sample: Sample) -> None:
        self._is_unstamped[stream] = sample.stamp_ns <= 0
        self._by_arrival = self.settings.pair_by == 'arrival' or any(self._is_unstamped.values())
        if previous and previous.stamp_ns == sample.stamp_ns:
            self._coarse_until_ns = sample.arrival_ns + COARSE_NS
        elif self._coarse_until_ns is not None and sample.arrival_ns > self._coarse_until_ns:
            self._coarse_until_ns = None

    def _time_ns(self, sample: Sample) -> int:
        return sample.arrival_ns if self._by_arrival or sample.stamp_ns <= 0 else sample.stamp_ns

    def _is_before_rewind(self, sample: Sample, last_old: Sample, first_new: Sample) -> bool:
        """When a bag loops, the two streams do not go back at the same moment."""
        return 2 * self._time_ns(sample) > self._time_ns(last_old) + self._time_ns(first_new)


def _is_full(samples: deque[Sample]) -> bool:
    count = len(samples)
    return count > MAX_IMAGES or (count > 2 and count * len(samples[-1].message.data) > MAX_BYTES)
