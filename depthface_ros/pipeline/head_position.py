"""Where a head's visible surface is, how large it is, and how sure that is."""

from typing import NamedTuple

import numpy as np

from depthface_ros.arrays import Array
from depthface_ros.candidate import IN_BOX, OVAL, RADIUS, Candidate
from depthface_ros.face import FACE_DEPTH_M, Vector
from depthface_ros.pipeline.tracking.track import SIZE_ERROR, Track

BOX_OVAL = OVAL[IN_BOX]
BOX_MIDDLE = RADIUS[IN_BOX] <= 0.6
# A box is off the middle of its face by about this much. No filter can average that away.
BIAS_M, TURNED_BIAS_M = 0.0055, 0.06
_FACING_CAMERA, _EYE = np.array([0.0, 0.0, -1.0]), np.eye(3)
MIN_CELLS = 8
MIN_THICKNESS_M = 0.01


class HeadShape(NamedTuple):
    """A head relative to its track. It changes slowly, so it is not measured on every frame."""

    #: Width, height and depth of the visible surface.
    extent: Vector
    #: The middle of that surface, from the box's centre at the face's range.
    offset: Vector = (0.0, 0.0, 0.0)

    def blended(self, new: 'HeadShape') -> 'HeadShape':
        x, y, z = ((a + b) / 2 for a, b in zip(self.offset, new.offset, strict=True))
        return HeadShape(new.extent, (x, y, z))


def box_shape(candidate: Candidate, range_m: float) -> HeadShape:
    """For a head that has no segment."""
    return HeadShape((*candidate.size_at(range_m), FACE_DEPTH_M))


def segment_shape(candidate: Candidate, range_m: float) -> HeadShape:
    behind = candidate.patch - range_m
    layer = np.abs(behind) < FACE_DEPTH_M
    region = candidate.region_with_most(layer & BOX_OVAL)
    if region is None or np.count_nonzero(region & layer & BOX_OVAL) < MIN_CELLS:
        return box_shape(candidate, range_m)
    region = region & layer
    face = region & BOX_OVAL
    rows, columns = face.nonzero()
    middle = behind[face & BOX_MIDDLE]
    depths = np.sort(middle if len(middle) >= MIN_CELLS else behind[face])
    width, height = candidate.size_at(range_m)
    cells, whole = len(face), behind[face]
    extent = (width * _span(np.any(region, axis=0)), height * _span(np.any(region, axis=1)),
              max(float(whole.max() - whole.min()), MIN_THICKNESS_M))
    (x, y), dz = candidate.ray, float(depths[len(depths) // 2])
    return HeadShape(extent, (
        ((int(columns.sum()) / len(columns) + 0.5) / cells - 0.5) * width + x * dz,
        ((int(rows.sum()) / len(rows) + 0.5) / cells - 0.5) * height + y * dz, dz))


def _span(occupied: Array) -> float:
    cells = occupied.nonzero()[0]
    return int(cells[-1] - cells[0] + 1) / len(occupied)


def position(track: Track, shape: HeadShape) -> Vector:
    (x, y, z), (dx, dy, dz) = track.position, shape.offset
    return x + dx, y + dy, z + dz


def covariance(track: Track, candidate: Candidate,
               rotation: Array | None) -> tuple[Vector, Vector, Vector]:
    """The filter's, plus the errors that stay the same from frame to frame."""
    sight, z = np.array([*candidate.ray, 1.0]), track.position[2]
    along = sight * (candidate.noise.sigma(z) / 3 if track.uses_depth else SIZE_ERROR * z)
    # A head that is seen from one side shows more of that side. With no pose, it faces the camera.
    facing = _FACING_CAMERA if rotation is None else rotation[:, 0]
    aside = TURNED_BIAS_M * (facing - sight * (facing @ sight / (sight @ sight)))
    bias_m = max(candidate.size_at(z)) / 6 if candidate.is_cut else BIAS_M
    errors = np.array([along, aside])
    total = track.covariance + errors.T @ errors + bias_m**2 * _EYE
    first, second, third = map(tuple, total.tolist())
    return first, second, third
