"""What detectors propose and what the pipeline returns."""

from dataclasses import dataclass, field
from typing import NamedTuple

from depthface_ros.boxes import Box

#: An adult's face, from chin to hairline and from nose to ears.
FACE_HEIGHT_M, FACE_DEPTH_M = 0.19, 0.15
WALKING_M_PER_S = 1.5

Vector = tuple[float, float, float]
Quaternion = tuple[float, float, float, float]
# Eyes, nose, mouth corners; of each pair, the one on the image's left comes first.
Landmarks = tuple[tuple[float, float], ...]


class Detection(NamedTuple):
    box: Box
    score: float
    landmarks: Landmarks = ()

    def mapped(self, scale_x: float, scale_y: float, dx: float = 0, dy: float = 0) -> 'Detection':
        """Scaled about the origin, then moved."""
        x0, y0, x1, y1 = self.box
        box = Box(x0 * scale_x + dx, y0 * scale_y + dy, x1 * scale_x + dx, y1 * scale_y + dy)
        points = tuple((x * scale_x + dx, y * scale_y + dy) for x, y in self.landmarks)
        return Detection(box, self.score, points)


@dataclass(frozen=True)
class Face:
    """Pixels are the colour image's; metres are in its optical frame. Unknown values are None."""

    box: Box
    score: float
    id: str
    checked: bool
    landmarks: Landmarks = ()
    position: Vector | None = None
    extent: Vector | None = None
    covariance: tuple[Vector, Vector, Vector] | None = None
    orientation: Quaternion | None = None


@dataclass(frozen=True)
class Rejection:
    """A detection that `filter` threw out, and the value that it measured."""

    box: Box
    score: float
    filter: str
    value: float | None
    position: Vector | None = None


@dataclass(frozen=True)
class Result:
    """`seconds` is the time in each filter; `errors` names the plugins that raised."""

    stamp_ns: int
    faces: list[Face]
    rejected: list[Rejection]
    seconds: dict[str, float] = field(default_factory=dict, compare=False)
    errors: dict[str, str] = field(default_factory=dict)
