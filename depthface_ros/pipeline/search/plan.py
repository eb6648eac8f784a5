"""From a coarse depth map, the tiles that a scan must read."""

import math

import cv2
import numpy as np

from depthface_ros.arrays import Array
from depthface_ros.face import FACE_HEIGHT_M
from depthface_ros.pipeline.search.cells import (
    cell_grid,
    has_features,
    head_ranges,
    log_gray,
    square,
)
from depthface_ros.pipeline.search.changes import ChangeMap
from depthface_ros.pipeline.search.looks import useful_scale
from depthface_ros.pipeline.search.tiles import Tile, cover
from depthface_ros.rgbd.frame import Frame

# The coarse pass serves faces out to here at most; what lies further gets fine tiles.
COARSE_RANGE_M = 3.0
NEAREST_RANGE_M = 1.0
# Tiles are planned on blocks of this many cells a side.
COARSE_BLOCK, FINE_BLOCK = 4, 2
# A face is shown at scan_px at the coarse range, times (that range / its own) ** FALLOFF.
FALLOFF = 0.25
# Round each tile, in faces.
MARGIN = 0.5
# Fine tiles that cost less than this many calls in all get more detail, up to that cost.
CHEAP_CALLS = 4
# From this share of the cost of the frame in full detail, that is the better buy.
DEAR = 0.55


class ScanPlanner:
    def __init__(self, scan_px: float, call_px: float, max_range_m: float) -> None:
        self._scan_px, self._call_px, self._max_range_m = scan_px, call_px, max_range_m
        self._changes: ChangeMap | None = None

    def plan(self, frame: Frame, only_new: bool = False) -> list[Tile]:
        """A coarse pass, then finer tiles where a smaller face can be.

        `only_new` leaves out what looks as it did when the plans before this one read it.
        """
        cell_px, shape = cell_grid(frame, self._max_range_m)
        gray, depth = log_gray(frame, shape), frame.metres(frame.bounds, shape)
        wanted = has_features(gray)
        if only_new and self._changes and self._changes.shape == gray.shape:
            wanted &= self._changes.update(gray)
        else:
            self._changes, only_new = ChangeMap(gray), False
        if only_new and not wanted.any():
            return []

        heads = head_ranges(frame, depth, self._max_range_m) * wanted
        # Flat things count here: a poster that is known cannot flicker in when depth drops out.
        near = np.fmax(depth, NEAREST_RANGE_M).clip(max=min(COARSE_RANGE_M, self._max_range_m))
        whole = Tile(frame.bounds, float(self._scales(
            frame, near.max(where=wanted, initial=min(NEAREST_RANGE_M, self._max_range_m)))))
        if only_new:
            head_wide = cv2.erode(wanted.view(np.uint8), square(3))
            ranges = np.maximum(near, heads.clip(max=COARSE_RANGE_M))
            coarse = self._cover(frame, ranges * head_wide, COARSE_BLOCK, cell_px)
        else:
            coarse = [whole]
        fine = self._cover(frame, heads, FINE_BLOCK, cell_px, above=1.15 * whole.scale)
        return self._cheapest(frame, coarse + self._sharpened(frame, fine))

    def _cover(self, frame: Frame, ranges: Array, block: int, cell_px: float,
               above: float = 0.0) -> list[Tile]:
        furthest = cv2.dilate(ranges, square(block), anchor=(0, 0))[::block, ::block]
        scales = self._scales(frame, furthest)
        scales[scales < above] = 0
        return [Tile(tile.box.clipped(frame.bounds), tile.scale) for tile in cover(
            scales, block * cell_px, MARGIN * self._scan_px, self._call_px)]

    def _scales(self, frame: Frame, ranges: Array) -> Array:
        """Near faces are cheap to show larger than the detector needs, so they get a margin."""
        per_px = COARSE_RANGE_M / (FACE_HEIGHT_M * frame.focal_px)
        scales = self._scan_px * per_px * (ranges / COARSE_RANGE_M) ** (1 - FALLOFF)
        return np.asarray(np.minimum(scales, 1))

    def _sharpened(self, frame: Frame, tiles: list[Tile]) -> list[Tile]:
        gain = math.sqrt(CHEAP_CALLS * self._call_px / max(sum(t.pixels for t in tiles), 1))
        return [Tile(box, max(scale, min(gain * scale, useful_scale(frame))))
                for box, scale in tiles]

    def _cheapest(self, frame: Frame, tiles: list[Tile]) -> list[Tile]:
        single = Tile(frame.bounds, max((tile.scale for tile in tiles), default=0))
        price = sum(tile.pixels + self._call_px for tile in tiles)
        detailed = Tile(frame.bounds, max(single.scale, useful_scale(frame)))
        if min(price, single.pixels) > DEAR * detailed.pixels:
            return [detailed]
        return tiles if price < single.pixels + self._call_px else [single]
