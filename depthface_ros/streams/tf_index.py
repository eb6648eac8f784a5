"""Finding the transforms in a serialized TFMessage, without decoding them.

Robots send hundreds of these a second, and each publisher repeats the same frame names. So a
message is parsed once, and later ones with the same names reuse the offsets of its numbers.
"""

import math
import struct
from typing import NamedTuple

from depthface_ros.names import frame_name

MAX_LAYOUTS = 256
# CDR aligns each value from the end of this header, whose second byte gives the byte order.
_HEADER = 4
_STAMP = {order: struct.Struct(f'{order}iI') for order in '<>'}
_POSE = {order: struct.Struct(f'{order}7d') for order in '<>'}


class Entry(NamedTuple):
    """Where one transform lies in a message."""

    parent: str
    child: str
    order: str
    stamp_at: int
    pose_at: int

    def stamp_ns(self, cdr: bytes) -> int:
        seconds, nanoseconds = _STAMP[self.order].unpack_from(cdr, self.stamp_at)
        return int(seconds * 1_000_000_000 + nanoseconds)

    def pose(self, cdr: bytes) -> tuple[float, ...] | None:
        """The translation and then the quaternion, or None if they are no rigid motion."""
        numbers = _POSE[self.order].unpack_from(cdr, self.pose_at)
        return numbers if math.isfinite(sum(numbers)) and math.hypot(*numbers[3:]) > 1e-6 else None


class _Layout(NamedTuple):
    #: Picks out the bytes that fix the layout: the count, and each name with its length.
    picker: struct.Struct
    names: tuple[bytes, ...]
    entries: list[Entry]


class TfIndex:
    def __init__(self) -> None:
        self._by_size: dict[int, list[_Layout]] = {}
        self._count = 0

    def entries(self, cdr: bytes) -> list[Entry]:
        """A malformed message has none."""
        for layout in self._by_size.get(len(cdr), ()):
            if layout.picker.unpack_from(cdr) == layout.names:
                return layout.entries
        try:
            layout = _parse(cdr)
        except (struct.error, IndexError):
            return []
        if self._count == MAX_LAYOUTS:
            self._by_size, self._count = {}, 0
        self._by_size.setdefault(len(cdr), []).append(layout)
        self._count += 1
        return layout.entries


def _parse(cdr: bytes) -> _Layout:
    order = '<' if cdr[1] & 1 else '>'
    at = picked_to = _HEADER + 4
    picker, entries = f'{at}s', []

    def field(size: int, alignment: int) -> int:
        nonlocal at
        start = at + -(at - _HEADER) % alignment
        at = start + size
        if at > len(cdr):
            raise IndexError('the message is cut off')
        return start

    def name() -> str:
        nonlocal picker, picked_to
        start = field(4, 4)
        field(struct.unpack_from(f'{order}I', cdr, start)[0], 1)
        picker, picked_to = f'{picker}{start - picked_to}x{at - start}s', at
        return frame_name(cdr[start + 4:at - 1].decode(errors='replace'))

    for _ in range(struct.unpack_from(f'{order}I', cdr, _HEADER)[0]):
        stamp_at = field(8, 4)
        entries.append(Entry(name(), name(), order, stamp_at, field(56, 8)))
    return _Layout(struct.Struct(picker), struct.unpack_from(picker, cdr), entries)
