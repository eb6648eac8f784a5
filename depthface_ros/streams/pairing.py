"""Giving each colour image the depth image nearest in time."""

from collections import deque
from dataclasses import dataclass
from typing import Any, NamedTuple

from depthface_ros.config.core_settings import InputSettings

WIDEST_SLOP_S = 0.5
GAP_ADVICE = 'Raise input.slop_s or, if their clocks differ, set input.pair_by to arrival'
# Each stream keeps this much while it waits for the other.
MAX_IMAGES, MAX_BYTES = 64, 128_000_000


@dataclass(frozen=True, eq=False)
class Sample:
    """An image message, and when it was received or recorded."""

    message: Any
    arrival_ns: int

    @property
    def stamp_ns(self) -> int:
        stamp = self.message.header.stamp
        return int(stamp.sec) * 1_000_000_000 + int(stamp.nanosec)


class Pair(NamedTuple):
    color: Sample
    depth: Sample | None = None
    #: Depth's time less colour's.
    offset_ns: int = 0


class Pairer:
    """Every colour image comes out once, in order, when no nearer depth can follow."""

    def __init__(self, settings: InputSettings) -> None:
        self.settings = settings
        self.waiting: deque[Sample] = deque()
        #: How far off the nearest depth was, if that left the last colour image unpaired.
        self.unpaired_gap_s: float | None = None
        self._depths: deque[Sample] = deque()
        self._last_color: Sample | None = None
        self._jump: tuple[Sample, Sample] | None = None

    def time_ns(self, sample: Sample) -> int:
        """The time that pairing goes by."""
        latest = self._last_color, self._depths[-1] if self._depths else None, sample
        unstamped = any(other and not other.stamp_ns for other in latest)
        by_arrival = unstamped or self.settings.pair_by == 'arrival'
        return sample.arrival_ns if by_arrival else sample.stamp_ns

    def add_color(self, color: Sample) -> list[Pair]:
        previous, self._last_color = self._last_color, color
        pairs = []
        if previous and self.time_ns(color) < self.time_ns(previous):
            pairs = self.release_all()
            self._jump = previous, color
            self._depths = deque(depth for depth in self._depths
                                 if not self._is_before_jump(depth, previous, color))
        elif self._jump and color.arrival_ns - self._jump[1].arrival_ns > WIDEST_SLOP_S * 1e9:
            self._jump = None
        self.waiting.append(color)
        if _is_full(self.waiting):
            pairs.append(self.release_one())
        return pairs + self._settled()

    def add_depth(self, depth: Sample) -> list[Pair]:
        pairs = []
        if self._jump and not self._depths and self._is_before_jump(depth, *self._jump):
            return []
        if self._depths and self.time_ns(depth) < self.time_ns(self._depths[-1]):
            while self.waiting and self._is_before_jump(self.waiting[0], self._depths[-1], depth):
                pairs.append(self.release_one())
            self._depths.clear()
        self._depths.append(depth)
        if _is_full(self._depths):
            self._depths.popleft()
        return pairs + self._settled()

    def release_one(self) -> Pair:
        """The oldest waiting colour image, with the nearest depth that has come so far."""
        color = self.waiting.popleft()
        self.unpaired_gap_s = None
        if not self._depths:
            return Pair(color)
        time_ns = self.time_ns(color)
        nearest = min(self._depths, key=lambda depth: abs(self.time_ns(depth) - time_ns))
        offset_ns = self.time_ns(nearest) - time_ns
        if abs(offset_ns) > (self.settings.slop_s or WIDEST_SLOP_S) * 1e9:
            self.unpaired_gap_s = abs(offset_ns) / 1e9
            return Pair(color)
        while self._depths[0] is not nearest:
            self._depths.popleft()
        return Pair(color, nearest, offset_ns)

    def release_all(self) -> list[Pair]:
        return [self.release_one() for _ in range(len(self.waiting))]

    def _settled(self) -> list[Pair]:
        pairs = []
        while (self.waiting and self._depths
               and self.time_ns(self._depths[-1]) >= self.time_ns(self.waiting[0])):
            pairs.append(self.release_one())
        return pairs

    def _is_before_jump(self, sample: Sample, last_old: Sample, first_new: Sample) -> bool:
        """When a bag loops, each stream jumps back in its own time."""
        return 2 * self.time_ns(sample) > self.time_ns(last_old) + self.time_ns(first_new)


def _is_full(samples: deque[Sample]) -> bool:
    count = len(samples)
    return count > MAX_IMAGES or (count > 2 and count * len(samples[-1].message.data) > MAX_BYTES)
