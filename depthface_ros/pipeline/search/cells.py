"""The frame as a coarse grid: where there is something to see, and how far a head there can be."""

import cv2
import numpy as np

from depthface_ros.arrays import Array
from depthface_ros.rgbd.frame import Frame
from depthface_ros.rgbd.sampling import GridShape

# A cell is half as wide as a head at this range, or less.
CELL_M, CELL_RANGE_M = 0.08, 6.0
TWO_CELLS_RANGE_M = 4.0
MAX_COLUMNS = 160
# A head's front is at least this far before whatever is round it.
STANDS_OUT_M = 0.08
# The least gradient of log brightness, in both directions, that counts as a feature.
MIN_CONTRAST = 0.03
#: Grey levels for each unit of log brightness.
LOG_GAIN = 80
_LOG_GRAY = np.rint(LOG_GAIN * np.log(np.arange(256) + 16) - 200).astype(np.uint8)


def cell_grid(frame: Frame, max_range_m: float) -> tuple[float, GridShape]:
    """A cell's side in pixels, and the rows and columns."""
    _, _, width, height = frame.bounds
    cell_px = max(frame.focal_px * CELL_M / max(CELL_RANGE_M, max_range_m),
                  max(width, height) / MAX_COLUMNS)
    return cell_px, (max(round(height / cell_px), 1), max(round(width / cell_px), 1))


def log_gray(frame: Frame, shape: GridShape) -> Array:
    """2 x 2 pixels a cell. On a log scale, a dark face has as much contrast as any other."""
    gray = cv2.cvtColor(frame.bgr(size=(2 * shape[1], 2 * shape[0])), cv2.COLOR_BGR2GRAY)
    return cv2.LUT(gray, _LOG_GRAY)


def has_features(gray: Array) -> Array:
    """False where the image is blank or only straight edges, as a face never is."""
    corners = cv2.cornerMinEigenVal(gray, 4)
    return np.asarray(corners[1::2, 1::2] > (MIN_CONTRAST * LOG_GAIN / 255) ** 2)


def head_ranges(frame: Frame, depth: Array, max_range_m: float) -> Array:
    """For each cell, the furthest that a head there can be; 0 where there is none."""
    holes = np.isnan(depth)
    known = np.where(holes, np.float32(0), depth)
    ranges = np.where(known <= 1.05 * max_range_m, known, np.float32(0))
    if not frame.has_stale_depth:
        ranges[~_stands_out(np.where(holes, np.float32(2 * max_range_m), depth))] = 0
    # A face that is a small hole is nearer than what surrounds it; in a large one it may be
    # anywhere. The thin shadows along every edge hide none.
    small, large = (cv2.erode(holes.view(np.uint8), square(side), borderValue=(0,)) > 0
                    for side in (2, 3))
    ranges[small] = cv2.dilate(known, square(5))[small]
    ranges[large] = max_range_m
    return np.asarray(np.minimum(ranges, max_range_m))


def square(side: int) -> Array:
    return np.ones((side, side), np.uint8)


def _stands_out(depth: Array) -> Array:
    """Cells that are nearer than what lies round them, which no cell of a wall or floor is."""
    nearer = cv2.morphologyEx(depth, cv2.MORPH_CLOSE, square(7)) - depth > STANDS_OUT_M
    # Rails, legs and noise are thinner than a head, unless it is far away.
    wide = cv2.erode(nearer.view(np.uint8), square(2)) > 0
    return np.asarray(wide | (nearer & (depth > TWO_CELLS_RANGE_M)))
