"""From a coarse depth map, the tiles that a scan must read."""

import cv2
import numpy as np

from depthface_ros.boxes import Array
from depthface_ros.candidate import FACE_HEIGHT_M
from depthface_ros.frame import Frame
from depthface_ros.search.tiles import Tile, cover
from depthface_ros.staleness import is_stale

# A cell is half as wide as a head at this range, or less.
CELL_M, CELL_RANGE_M = 0.08, 6.0
TWO_CELLS_RANGE_M = 4.0
MAX_COLUMNS = 160
CELLS_PER_BLOCK = 2
# The pass over the whole frame serves faces out to here at most; what lies further gets tiles.
WHOLE_FRAME_RANGE_M = 3.0
NEAREST_RANGE_M = 1.0
# A head's front is at least this far before whatever is round it.
STANDS_OUT_M = 0.08
# The least gradient of log brightness, in both directions, that counts as a feature.
MIN_CONTRAST = 0.03
_LOG_GRAY = np.log(np.arange(256, dtype=np.float32) + 16)
# A face is shown at scan_px at the whole-frame range, times (that range / its own) ** FALLOFF.
FALLOFF = 0.25
# Round each tile, in faces.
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
        shape = max(round(frame.bounds.y1 / cell_px), 1), max(round(frame.bounds.x1 / cell_px), 1)
        depth, featured = frame.metres(frame.bounds, shape), _has_features(frame, shape)
        # Flat things count here: a poster that is known cannot flicker in when depth drops out.
        furthest_m = float(depth.max(where=featured & (depth > 0), initial=NEAREST_RANGE_M))
        whole = Tile(frame.bounds, self._scale(
            frame, min(furthest_m, WHOLE_FRAME_RANGE_M, self._max_range_m)))

        size = CELLS_PER_BLOCK
        ranges = self._head_ranges(frame, depth) * featured
        blocks = cv2.dilate(ranges, _square(size), anchor=(0, 0))[::size, ::size]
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

    def _head_ranges(self, frame: Frame, depth: Array) -> Array:
        """For each cell, the furthest that a head there can be; 0 where there is none."""
        holes = np.isnan(depth)
        known = np.where(holes, np.float32(0), depth)
        ranges = np.where(known <= 1.05 * self._max_range_m, known, np.float32(0))
        if not is_stale(frame):
            ranges[~_stands_out(np.where(holes, np.float32(2 * self._max_range_m), depth))] = 0
        # A face that is a small hole is nearer than what surrounds it; in a large one it may be
        # anywhere. The thin shadows along every edge hide none.
        small, large = (cv2.erode(holes.view(np.uint8), _square(side), borderValue=(0,)) > 0
                        for side in (2, 3))
        ranges[small] = cv2.dilate(known, _square(5))[small]
        ranges[large] = self._max_range_m
        return np.asarray(np.minimum(ranges, self._max_range_m))


def _square(side: int) -> Array:
    return np.ones((side, side), np.uint8)


def _stands_out(depth: Array) -> Array:
    """Cells that are nearer than what lies round them, which no cell of a wall or floor is."""
    nearer = cv2.morphologyEx(depth, cv2.MORPH_CLOSE, _square(7)) - depth > STANDS_OUT_M
    # Rails, legs and noise are thinner than a head, unless it is far away.
    wide = cv2.erode(nearer.view(np.uint8), _square(2)) > 0
    return np.asarray(wide | (nearer & (depth > TWO_CELLS_RANGE_M)))


def _has_features(frame: Frame, shape: tuple[int, int]) -> Array:
    """False where the image is blank or only straight edges, as a face never is."""
    gray = cv2.cvtColor(frame.bgr(size=(2 * shape[1], 2 * shape[0])), cv2.COLOR_BGR2GRAY)
    # On a log scale, a dark face in a dim room has as much contrast as any other.
    corners = cv2.cornerMinEigenVal(cv2.LUT(gray, _LOG_GRAY), 4)
    return np.asarray(corners[1::2, 1::2] > MIN_CONTRAST**2)
