"""Axis-aligned boxes. Pixel (0, 0) covers 0..1 on both axes."""

from typing import NamedTuple


class Box(NamedTuple):
    x0: float
    y0: float
    x1: float
    y1: float

    @classmethod
    def around(cls, x: float, y: float, width: float, height: float) -> 'Box':
        return cls(x - width / 2, y - height / 2, x + width / 2, y + height / 2)

    @property
    def width(self) -> float:
        return self.x1 - self.x0

    @property
    def height(self) -> float:
        return self.y1 - self.y0

    @property
    def longer_side(self) -> float:
        return max(self.x1 - self.x0, self.y1 - self.y0)

    @property
    def center(self) -> tuple[float, float]:
        return (self.x0 + self.x1) / 2, (self.y0 + self.y1) / 2

    @property
    def area(self) -> float:
        return max(self.x1 - self.x0, 0) * max(self.y1 - self.y0, 0)

    def scaled(self, factor: float) -> 'Box':
        return Box.around(*self.center, self.width * factor, self.height * factor)

    def padded(self, margin: float) -> 'Box':
        return Box(self.x0 - margin, self.y0 - margin, self.x1 + margin, self.y1 + margin)

    def moved(self, dx: float, dy: float) -> 'Box':
        return Box(self.x0 + dx, self.y0 + dy, self.x1 + dx, self.y1 + dy)

    def clipped(self, to: 'Box') -> 'Box':
        return Box(max(self.x0, to.x0), max(self.y0, to.y0),
                   min(self.x1, to.x1), min(self.y1, to.y1))

    def union(self, other: 'Box') -> 'Box':
        return Box(min(self.x0, other.x0), min(self.y0, other.y0),
                   max(self.x1, other.x1), max(self.y1, other.y1))

    def contains(self, x: float, y: float) -> bool:
        return self.x0 <= x < self.x1 and self.y0 <= y < self.y1

    def touches_edge_of(self, bounds: 'Box', margin: float) -> bool:
        """Whether it comes within `margin`, a share of its longer side, of leaving `bounds`."""
        return min(self.x0 - bounds.x0, self.y0 - bounds.y0, bounds.x1 - self.x1,
                   bounds.y1 - self.y1) < margin * self.longer_side

    def iou(self, other: 'Box') -> float:
        shared = self._shared(other)
        return shared and shared / (self.area + other.area - shared)

    def overlap(self, other: 'Box') -> float:
        """The share of the smaller box that lies in the other."""
        shared = self._shared(other)
        return shared and shared / min(self.area, other.area)

    def _shared(self, other: 'Box') -> float:
        is_apart = (other.x0 >= self.x1 or self.x0 >= other.x1
                    or other.y0 >= self.y1 or self.y0 >= other.y1)
        return 0.0 if is_apart else self.clipped(other).area
