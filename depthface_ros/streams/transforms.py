"""The TF tree, without tf2. The node and recordings fill it with the same serialized messages."""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from depthface_ros.arrays import Array
from depthface_ros.rgbd.poses import inverse, rigid
from depthface_ros.streams.tf_index import Entry, TfIndex

#: Samples kept of each link: over a second at 200 Hz.
HISTORY = 256
# Some nodes make a new frame for each thing that they see. Ours does too.
MAX_MOVING_FRAMES, SILENT_NS = 1000, 10_000_000_000
# A link that is this late is carried on at its last speed. After that it stays where it is.
MAX_EXTRAPOLATION_NS = 100_000_000
# A link is lost when it is silent for this long, and for three of its own periods.
MAX_AGE_NS = 500_000_000

_Sample = tuple[Entry, bytes, int]


class Moment(NamedTuple):
    """A stamp or, for images whose stamps say too little, a time of arrival."""

    time_ns: int
    is_arrival: bool = False


class Transforms:
    def __init__(self) -> None:
        self._index = TfIndex()
        self._static: dict[str, tuple[str, Array]] = {}
        self._moving: dict[str, deque[_Sample]] = {}

    def add(self, cdr: bytes, arrival_ns: int) -> None:
        """A message from /tf. Its numbers are read only if a look-up needs them."""
        moving = self._moving
        for entry in self._index.entries(cdr):
            if (history := moving.get(entry.child)) is None:
                self._make_room(arrival_ns)
                history = moving[entry.child] = deque(maxlen=HISTORY)
            history.append((entry, cdr, arrival_ns))

    def _make_room(self, now_ns: int) -> None:
        """Frames that have gone silent keep only their last sample, and the oldest goes."""
        moving = self._moving
        if len(moving) == MAX_MOVING_FRAMES:
            del moving[min(moving, key=lambda child: moving[child][-1][2])]
        for child, history in moving.items():
            if len(history) > 1 and now_ns - history[-1][2] > SILENT_NS:
                moving[child] = deque([history[-1]], HISTORY)

    def add_static(self, cdr: bytes) -> None:
        for entry in self._index.entries(cdr):
            if pose := entry.pose(cdr):
                self._static[entry.child] = entry.parent, rigid(pose[:3], pose[3:])

    def static_children(self, frame: str) -> list[tuple[str, Array]]:
        return [(child, pose) for child, (parent, pose) in self._static.items() if parent == frame]

    def ancestors(self, frame: str) -> list[str]:
        """The frame, its parent, and so on up to the root of its tree."""
        names: list[str] = []
        while frame not in names:
            names.append(frame)
            if frame in self._static:
                frame = self._static[frame][0]
            elif frame in self._moving:
                frame = self._moving[frame][-1][0].parent
        return names

    def between(self, source: str, target: str, at: Moment | None = None) -> Array | None:
        """The 4 x 4 that moves points from `source` into `target`; with no moment, the latest."""
        if (path := self._path(source, target)) is None:
            return None
        from_source, from_target = (self._product(children, at) for children in path)
        if from_source is None or from_target is None:
            return None
        return inverse(from_target) @ from_source if path[1] else from_source

    def can_move(self, source: str, target: str) -> bool:
        return any(child not in self._static
                   for children in self._path(source, target) or () for child in children)

    def _path(self, source: str, target: str) -> tuple[list[str], list[str]] | None:
        """The frames on the way up from each of the two, until the ways meet."""
        up, down = self.ancestors(source), self.ancestors(target)
        common = next((name for name in up if name in down), None)
        return None if common is None else (up[:up.index(common)], down[:down.index(common)])

    def _product(self, children: list[str], at: Moment | None) -> Array | None:
        product = None
        for child in children:
            link = self._static[child][1] if child in self._static else _link_at(
                self._moving[child], at)
            if link is None:
                return None
            product = link if product is None else link @ product
        return np.eye(4) if product is None else product


def _link_at(history: deque[_Sample], at: Moment | None) -> Array | None:
    """Interpolated between the samples around the moment, or extrapolated from the last two."""
    samples: list[tuple[int, tuple[float, ...]]] = []
    for time_ns, entry, cdr in _newest_first(history, bool(at and at.is_arrival)):
        if pose := entry.pose(cdr):
            # A stamp of zero means that the transform holds at all times.
            if at is None or not (time_ns or at.is_arrival):
                return rigid(pose[:3], pose[3:])
            samples = [(time_ns, pose), *samples[:1]]
            if time_ns <= at.time_ns and len(samples) == 2:
                break
    if at is None or not samples:
        return None
    (start_ns, start), (end_ns, end) = samples[0], samples[-1]
    period_ns = end_ns - start_ns
    if at.time_ns < start_ns - MAX_AGE_NS or at.time_ns > end_ns + max(MAX_AGE_NS, 3 * period_ns):
        return None
    time_ns = min(max(at.time_ns, start_ns), end_ns + MAX_EXTRAPOLATION_NS)
    share = (time_ns - start_ns) / period_ns if period_ns else 0.0
    # q and -q are one rotation. Blending the nearer pair is exact enough for small steps.
    sign = 1 if sum(a * b for a, b in zip(start[3:], end[3:], strict=True)) >= 0 else -1
    blend = [a + share * (b * (sign if index >= 3 else 1) - a)
             for index, (a, b) in enumerate(zip(start, end, strict=True))]
    return rigid(blend[:3], blend[3:])


def _newest_first(history: deque[_Sample], by_arrival: bool) -> Iterator[tuple[int, Entry, bytes]]:
    """Samples in falling order of time. Those from before time went back are left out."""
    parent, later_ns = history[-1][0].parent, None
    for entry, cdr, arrival_ns in reversed(history):
        time_ns = arrival_ns if by_arrival else entry.stamp_ns(cdr)
        if entry.parent == parent and (later_ns is None or time_ns < later_ns):
            later_ns = time_ns
            yield time_ns, entry, cdr
