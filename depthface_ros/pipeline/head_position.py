"""Where a head is, how large, and how sure that is, from its segment."""

from typing import NamedTuple

import numpy as np

from depthface_ros.arrays import Array
from depthface_ros.candidate import IN_BOX, OVAL, RADIUS, Candidate
from depthface_ros.face import FACE_DEPTH_M, WALKING_M_PER_S, Vector

BOX_OVAL = OVAL[IN_BOX]
BOX_MIDDLE = RADIUS[IN_BOX] <= 0.6
# Boxes jitter on a face by about this much, which no sensor takes away.
BOX_SIGMA_M = 0.01
MIN_CELLS = 8


class HeadShape(NamedTuple):
    """A head relative to its box and range, so that it can follow a track between checks."""

    #: Width, height and depth of the visible surface.
    extent: Vector
    #: The middle of that surface: from the box's centre in box sides, and from its range in metres.
    offset: Vector = (0.0, 0.0, 0.0)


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
              max(float(whole.max() - whole.min()), BOX_SIGMA_M))
    offset = ((int(columns.sum()) / len(columns) + 0.5) / cells - 0.5,
              (int(rows.sum()) / len(rows) + 0.5) / cells - 0.5, float(depths[len(depths) // 2]))
    return HeadShape(extent, offset)


def _span(occupied: Array) -> float:
    cells = occupied.nonzero()[0]
    return int(cells[-1] - cells[0] + 1) / len(occupied)


def position(candidate: Candidate, range_m: float, shape: HeadShape) -> Vector:
    assert candidate.frame.camera, 'a frame with depth has a camera'
    box, (dx, dy, dz) = candidate.box, shape.offset
    pixel = box.center[0] + dx * box.width, box.center[1] + dy * box.height
    x, y = candidate.frame.camera.rays(np.array([pixel]))[0].tolist()
    z = range_m + dz
    return x * z, y * z, z


def covariance(candidate: Candidate, at: Vector) -> tuple[Vector, Vector, Vector]:
    """Depth noise along the ray, a pixel or two across it, and what a walker does in its age."""
    x, y, z = at
    frame = candidate.frame
    along = (candidate.noise.sigma(z) / z) ** 2
    every_way = (BOX_SIGMA_M**2 + (1.5 * z / frame.focal_px) ** 2
                 + (WALKING_M_PER_S / 2 * frame.depth_age_s) ** 2)
    xy, xz, yz = along * x * y, along * x * z, along * y * z
    return ((every_way + along * x * x, xy, xz), (xy, every_way + along * y * y, yz),
            (xz, yz, every_way + along * z * z))
