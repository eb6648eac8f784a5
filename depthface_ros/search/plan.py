"""From a coarse depth map, the tiles that a scan must read."""

import math

import cv2
import numpy as np

from depthface_ros.boxes import Array
from depthface_ros.candidate import FACE_HEIGHT_M
from depthface_ros.frame import Frame
from depthface_ros.search.tiles import Tile, cover
from depthface_ros.staleness import is_stale

# A cell is half as wide as a face at this range, or less.
CELL_M, CELL_RANGE_M = 0.08, 6.0
MAX_COLUMNS = 160
CELLS_PER_BLOCK = 2
# The pass over the whole frame serves faces out to here at most; what lies further gets tiles.
WHOLE_FRAME_RANGE_M = 3.0
NEAREST_RANGE_M = 1.0
# A head's front is at least this far before whatever is round it.
STANDS_OUT_M = 0.08
# Eyes and mouth differ from skin by at least this share of its brightness.
MIN_CONTRAST = 0.03
_LOG_GRAY = np.log(np.arange(256, dtype=np.float32) + 16)
FALLOFF = 0.25
MARGIN = 0.5


class ScanPlanner:
    def __init__(self, scan_px: float, call_px: float, max_range_m: float) -> None:
        self._scan_px, self._call_px, self._max_range_m = scan_px, call_px, max_range_m

    def plan(self, frame: Frame) -> list[Tile]:
        """The whole frame, coarsely, then finer tiles where a smaller face can be."""
        finest = Tile(frame.bounds, self._scale(frame, self._max_range_m))
        if frame.depth is None:
            return [finest]
        cell_px = max(frame.focal_px * CELL_M / max(CELL_RANGE_M, self._max_range_m),
                      frame.bounds.x1 / MAX_COLUMNS, frame.bounds.y1 / MAX_COLUMNS)
        rows, columns = (CELLS_PER_BLOCK * math.ceil(side / cell_px / CELLS_PER_BLOCK)
                         for side in (frame.bounds.y1, frame.bounds.x1))
        ranges = self._face_ranges(frame, cell_px, rows, columns)

        near = ranges[ranges < self._max_range_m]
        served_m = min(max(float(near.max(initial=0)), NEAREST_RANGE_M), WHOLE_FRAME_RANGE_M,
                       self._max_range_m)
        whole = Tile(frame.bounds, self._scale(frame, served_m))
        size = CELLS_PER_BLOCK
        blocks = cv2.dilate(ranges, np.ones((size, size), np.uint8))[1::size, 1::size]
        scales = self._scales(frame, blocks)
        scales[scales < 1.15 * whole.scale] = 0
        tiles = [whole, *(Tile(tile.box.clipped(frame.bounds), tile.scale) for tile in cover(
            scales, size * cell_px, MARGIN * self._scan_px, self._call_px))]
        price = sum(tile.box.area * tile.scale**2 + self._call_px for tile in tiles)
        single = Tile(frame.bounds, max(tile.scale for tile in tiles))
        return tiles if price < single.box.area * single.scale**2 + self._call_px else [single]

    def _scale(self, frame: Frame, range_m: float) -> float:
        return float(self._scales(frame, np.array(range_m)))

    def _scales(self, frame: Frame, ranges: Array) -> Array:
        """Near faces are cheap to show larger than the detector needs, so they get a margin."""
        per_px = WHOLE_FRAME_RANGE_M / (FACE_HEIGHT_M * frame.focal_px)
        scales = self._scan_px * per_px * (ranges / WHOLE_FRAME_RANGE_M) ** (1 - FALLOFF)
        return np.asarray(np.minimum(scales, 1))

    def _face_ranges(self, frame: Frame, cell_px: float, rows: int, columns: int) -> Array:
        """For each cell, the furthest that a face there can be; 0 where there is none."""
        # The grid is a little larger than the frame, and its last cells repeat the frame's edge.
        inside = (
            max(round(frame.bounds.y1 / cell_px), 1),
            max(round(frame.bounds.x1 / cell_px), 1),
        )
        depth = frame.metres(frame.bounds, inside)
        holes = np.isnan(depth)
        depth[holes] = 2 * self._max_range_m

        ranges = np.where(depth <= 1.05 * self._max_range_m, depth, np.float32(0))
        if not is_stale(frame):
            ranges[~_stands_out(depth)] = 0
        # The thin shadows along every edge cannot hide a face.
        unknown = cv2.erode(holes.view(np.uint8), np.ones((3, 3), np.uint8), borderValue=0)
        ranges[unknown > 0] = self._max_range_m
        ranges[~_has_features(frame, inside)] = 0
        return cv2.copyMakeBorder(np.minimum(ranges, self._max_range_m), 0, rows - inside[0], 0,
                                  columns - inside[1], cv2.BORDER_CONSTANT)


def _stands_out(depth: Array) -> Array:
    """Cells that are nearer than what lies round them, which no cell of a wall or floor is."""
    closed = cv2.morphologyEx(depth, cv2.MORPH_CLOSE, np.ones((7, 7), np.uint8))
    nearer = (closed - depth > STANDS_OUT_M).view(np.uint8)
    # Rails, legs and noise are thinner than a head.
    return np.asarray(cv2.erode(nearer, np.ones((2, 2), np.uint8)) > 0)


def _has_features(frame: Frame, shape: tuple[int, int]) -> Array:
    """False where the image is blank or only straight edges, as a face never is."""
    gray = cv2.cvtColor(frame.bgr(size=(2 * shape[1], 2 * shape[0])), cv2.COLOR_BGR2GRAY)
    # On a log scale, a dark face in a dim room has as much contrast as any other.
    corners = cv2.cornerMinEigenVal(cv2.LUT(gray, _LOG_GRAY), 4)
    return np.asarray(corners[1::2, 1::2] > MIN_CONTRAST**2)
