"""What depth shows of a face and its body, against the sensor's noise.

A picture is flat, or is bent one way. A head is domed, and a person is far from any one sheet.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from depthface_ros.arrays import Array
from depthface_ros.candidate import BOX_CELLS, RADIUS, Candidate
from depthface_ros.face import FACE_DEPTH_M
from depthface_ros.filters.fitting import QUADRIC, curvatures, fit, offsets

#: A measure counts when it is this many standard deviations beyond its limit.
SIGMAS = 2.5
#: In 1/m: the most that a shirt is domed, and that a print is bent. A head has 10 or more across.
MAX_DOME, MAX_BEND = 2.0, 7.0
# A sheet's 75th-percentile residual is 1.15 sigma. A person's is beyond this.
SHEET_SIGMAS = 1.6
MIN_CUT_M = 0.075
MIN_BODY_POINTS, MIN_FACE_SHARE = 20, 0.33
# In box sides from the face's middle: where hair or a hood ends, and where the chest is.
HEAD_REACH, CHEST, STRAY_POINTS = 1.0, 1.5, 8
# Sensors blend an edge with what is behind it over this angle, which makes a flat thing look round.
EDGE_BLUR_RAD = 0.0035
_NEIGHBOURS = np.ones((3, 3), np.uint8)
_MIDDLE = (RADIUS <= 1).ravel()
_MIDDLE_CELLS = int(_MIDDLE.sum())


class FaceShape(NamedTuple):
    #: The principal curvatures in 1/m, and their standard deviation.
    lesser: float
    greater: float
    sigma: float
    #: The standard deviation around the fitted surface, and the share of the face that is on it.
    roughness_m: float
    share: float


class BodyShape(NamedTuple):
    #: The segment's 75th-percentile distance from the best plane, and from the best quadric.
    off_plane_m: float
    off_quadric_m: float
    #: It ends above and beside the head, and goes on down to the chest or the frame's edge.
    has_outline: bool


@lru_cache(maxsize=1)
def face_shape(candidate: Candidate) -> FaceShape | None:
    range_m = candidate.range_m
    if range_m is None:
        return None
    noise_m = candidate.noise.sigma(range_m)
    heights = offsets(candidate.window, range_m)
    on_face = np.abs(heights) < FACE_DEPTH_M / 2 + noise_m
    share = int(np.count_nonzero(on_face & _MIDDLE)) / _MIDDLE_CELLS
    width_m, height_m = candidate.size_at(range_m)
    cell_rad = math.sqrt(width_m * height_m) / range_m / BOX_CELLS
    if cell_rad < EDGE_BLUR_RAD:
        on_face = cv2.erode(on_face.reshape(RADIUS.shape).view(np.uint8), _NEIGHBOURS).ravel() > 0
    cells = on_face & _MIDDLE
    if np.count_nonzero(cells) < MIN_FACE_SHARE * _MIDDLE_CELLS:
        return None
    quadric, rows = fit(QUADRIC, heights, cells), QUADRIC[cells]
    variances = cv2.invert(rows.T @ rows, flags=cv2.DECOMP_SVD)[1].diagonal()
    spread = max(math.sqrt(variances[3]) / (width_m / 2) ** 2,
                 math.sqrt(variances[5]) / (height_m / 2) ** 2)
    return FaceShape(*curvatures(quadric, candidate, range_m),
                     noise_m * spread * max(candidate.noise.correlation_rad / cell_rad, 1),
                     float((heights[cells] - rows @ quadric).std()), share)


@lru_cache(maxsize=1)
def body_shape(candidate: Candidate) -> BodyShape | None:
    points, range_m = candidate.body, candidate.range_m
    if range_m is None or len(points) < MIN_BODY_POINTS:
        return None
    side_rad = candidate.box.longer_side / candidate.frame.focal_px
    x, y = ((points[:, :2] / points[:, 2:] - candidate.ray) / side_rad).T
    basis = np.column_stack([np.ones_like(x), x, y, x * x, x * y, y * y])
    heights = offsets(points[:, 2], range_m)
    down_x, down_y = candidate.detection.down
    # Far away, a wall behind the person joins the segment. It is not part of the outline.
    level = heights < FACE_DEPTH_M
    below, beside = (x * down_x + y * down_y)[level], (x * down_y - y * down_x)[level]
    is_around_head = (below < -HEAD_REACH) | ((below < 0) & (np.abs(beside) > HEAD_REACH))
    chest = candidate.box.moved(*((CHEST + 0.2) * candidate.box.longer_side * part
                                  for part in (down_x, down_y)))
    goes_on = (below > CHEST).any() or not candidate.frame.bounds.contains(*chest.center)
    return BodyShape(_residual(basis[:, :3], heights), _residual(basis, heights),
                     bool(goes_on and np.count_nonzero(is_around_head) <= STRAY_POINTS))


def rules_out_a_picture(candidate: Candidate) -> bool:
    """Whether the face is more curved than a print can be, or than one on such a body can be."""
    face = face_shape(candidate)
    if face is None or candidate.range_m is None:
        return False
    # At the frame's edge, head_size lets any sliver pass. Small clutter there is curved too.
    if candidate.is_cut and max(candidate.size_at(candidate.range_m)) < MIN_CUT_M:
        return False
    doubt = SIGMAS * face.sigma
    if face.lesser > MAX_DOME + 1.5 * doubt or face.greater > 2 * MAX_BEND + 1.5 * doubt:
        return True
    if face.greater <= doubt or not has_relief(candidate):
        return False
    if not has_a_persons_outline(candidate):
        # The segment may be a print and what it touches, so the face must be clearly domed.
        return face.greater > MAX_BEND > 2 * face.sigma and face.lesser > MAX_DOME
    # Only a print on a shirt is domed, and that has no head's outline around it.
    return face.greater > MAX_BEND or face.lesser > doubt


def has_relief(candidate: Candidate) -> bool:
    """Whether the segment is further from any flat or bent sheet than noise explains."""
    body, range_m = body_shape(candidate), candidate.range_m
    return body is not None and range_m is not None and (
        body.off_quadric_m >= SHEET_SIGMAS * candidate.noise.sigma(range_m))


def is_flatter_than_a_face(candidate: Candidate, sigmas: float = 2) -> bool:
    face = face_shape(candidate)
    return face is not None and face.greater + sigmas * face.sigma < MAX_BEND


def has_a_persons_outline(candidate: Candidate) -> bool:
    body = body_shape(candidate)
    return body is not None and body.has_outline


def _residual(basis: Array, heights: Array) -> float:
    residuals = np.sort(np.abs(heights - basis @ fit(basis, heights, np.s_[:])))
    return float(residuals[3 * len(residuals) // 4])
