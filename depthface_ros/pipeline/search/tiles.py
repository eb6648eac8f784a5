"""Covering what has changed with few tiles. Depth says how small a face can look in each."""

import math
from collections.abc import Callable
from typing import NamedTuple

import cv2
import numpy as np

from depthface_ros.arrays import Array
from depthface_ros.boxes import Box
from depthface_ros.rgbd.frame import Frame

# A larger tile is shrunk to this. What is too small to see in it waits for the next sweep.
MAX_PIXELS = 36_000
_NEIGHBOURS = np.ones((3, 3), np.uint8)


class Tile(NamedTuple):
    box: Box
    scale: float

    @property
    def pixels(self) -> float:
        return self.box.area * self.scale**2

    def joined(self, other: 'Tile') -> 'Tile':
        return Tile(self.box.union(other.box), max(self.scale, other.scale))


def tiles_over(changed: Array, frame: Frame, scale_for: Callable[[float], float],
               face_px: float, call_px: float) -> list[Tile]:
    """`changed` is a mask over the frame. Each tile has a face's width around its part of it."""
    changed = cv2.resize(cv2.dilate(changed, _NEIGHBOURS), None, fx=0.5, fy=0.5,
                         interpolation=cv2.INTER_NEAREST) if min(changed.shape) > 1 else changed
    outlines = cv2.findContours(changed, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    if not outlines:
        return []
    # What moves at an edge is the nearer side. In a hole, a face may be at any range.
    ranges = cv2.erode(np.fmin(frame.metres(frame.bounds, changed.shape), 1000),
                       _NEIGHBOURS, iterations=2)
    cell_px, tiles = frame.bounds.x1 / changed.shape[1], []
    for x, y, width, height in map(cv2.boundingRect, outlines):
        group = np.s_[y:y + height, x:x + width]
        scale = scale_for(cv2.minMaxLoc(ranges[group], changed[group])[1])
        box = Box(x * cell_px, y * cell_px, (x + width) * cell_px, (y + height) * cell_px)
        tiles.append(Tile(box.padded(face_px / scale).clipped(frame.bounds), scale))
    return [Tile(tile.box, tile.scale * min(math.sqrt(MAX_PIXELS / tile.pixels), 1))
            for tile in _merged(tiles, call_px)]


def _merged(tiles: list[Tile], call_px: float) -> list[Tile]:
    """Two tiles become one wherever that costs fewer pixels than another call."""
    merged: list[Tile] = []
    for tile in sorted(tiles, key=lambda each: -each.pixels):
        for index, other in enumerate(merged):
            if (both := tile.joined(other)).pixels < tile.pixels + other.pixels + call_px:
                merged[index] = both
                break
        else:
            merged.append(tile)
    return merged if len(merged) == len(tiles) else _merged(merged, call_px)
