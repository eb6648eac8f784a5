"""What detectors propose and what the pipeline returns."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

from depthface_ros.arrays import Array
from depthface_ros.boxes import Box

#: An adult's face, from chin to hairline and from nose to ears.
FACE_HEIGHT_M, FACE_DEPTH_M = 0.19, 0.15
WALKING_M_PER_S = 1.5
#: The range at which the noise of depth is reported.
NOISE_RANGE_M = 2.0

Vector = tuple[float, float, float]
Quaternion = tuple[float, float, float, float]
# Eyes, nose, mouth corners; of each pair, the one on the image's left comes first.
Landmarks = tuple[tuple[float, float], ...]


def down_of(roll: float) -> tuple[float, float]:
    """The direction from the eyes to the mouth, for a face with this roll."""
    return math.sin(roll), math.cos(roll)


class Detection(NamedTuple):
    box: Box
    score: float
    landmarks: Landmarks = ()
    #: Set by the search: how far the face is rolled anticlockwise in the image, in radians.
    roll: float = 0.0
    #: Set by the search: the box was moved here by patch matching, not by the detector.
    is_carried: bool = False

    @property
    def down(self) -> tuple[float, float]:
        return down_of(self.roll)

    @property
    def body(self) -> Box:
        """A box that holds the whole person, whichever way up they are."""
        side = self.box.longer_side
        top = self.box.padded(1.5 * side)
        return top.union(top.moved(*(8 * side * part for part in self.down)))

    def mapped(self, scale_x: float, scale_y: float, dx: float = 0, dy: float = 0) -> 'Detection':
        """Scaled about the origin, then moved."""
        x0, y0, x1, y1 = self.box
        box = Box(x0 * scale_x + dx, y0 * scale_y + dy, x1 * scale_x + dx, y1 * scale_y + dy)
        points = tuple((x * scale_x + dx, y * scale_y + dy) for x, y in self.landmarks)
        return Detection(box, self.score, points, self.roll, self.is_carried)


@dataclass(frozen=True)
class InTarget:
    """A face in the frame that `target_frame` names."""

    position: Vector | None
    orientation: Quaternion | None
    velocity: Vector | None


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
    #: Metres a second over the ground, along the optical axes.
    velocity: Vector | None = None
    target: InTarget | None = None
    #: What each filter measured, by its name.
    values: dict[str, float | None] = field(default_factory=dict, hash=False)
    #: Roughly how far the face is rolled anticlockwise in the image, in radians.
    roll: float = 0.0


@dataclass(frozen=True)
class Rejection:
    """A detection that `filter` threw out, the value that it measured, and the limit for that."""

    box: Box
    score: float
    filter: str
    value: float | None
    position: Vector | None = None
    limit: float | None = None


class Look(NamedTuple):
    """A part of the frame that a detector read."""

    corners: tuple[tuple[float, float], ...]
    #: For a scan, the height of the smallest face that it notices. 0 for a close look at one place.
    min_face_px: float


class NearMiss(NamedTuple):
    box: Box
    score: float
    #: The score that the detector had to give. None if only the proposer looked.
    limit: float | None


class Segment(NamedTuple):
    """The cells that depth joins to the face in `box`: N x 2 centres, and their side."""

    box: Box
    cells: Array
    cell_px: float


@dataclass(frozen=True)
class Explanation:
    looks: list[Look]
    near_misses: list[NearMiss]
    segments: list[Segment]


@dataclass(frozen=True)
class Result:
    """`seconds` is the time in each filter; `errors` names the plugins that raised."""

    stamp_ns: int
    faces: list[Face]
    rejected: list[Rejection]
    seconds: dict[str, float] = field(default_factory=dict, compare=False)
    errors: dict[str, str] = field(default_factory=dict)
    #: The frame's own, for moving other results into the target frame.
    target_pose: Array | None = field(default=None, compare=False)
    #: The standard deviation of depth at NOISE_RANGE_M that the filters allowed for.
    depth_noise_m: float | None = None
    #: Why the frame's depth was not used, and the cure.
    depth_problem: str = ''
    #: The frame's own, for giving results along the axes of the frame that the image names.
    is_x_forward: bool = False
    #: How far the camera is rolled, as in `Face.roll`.
    camera_roll: float = 0.0
    #: Only with the `explain` parameter.
    explanation: Explanation | None = field(default=None, compare=False)
