"""Covering the marked cells of a grid with few rectangles."""

from typing import NamedTuple

import numpy as np

from depthface_ros.arrays import Array
from depthface_ros.boxes import Box


class Tile(NamedTuple):
    """A part of the image, and the scale at which the detector reads it."""

    box: Box
    scale: float

    @property
    def pixels(self) -> float:
        return self.box.area * self.scale**2


def cover(scales: Array, cell_px: float, margin_px: float, call_px: float) -> list[Tile]:
    """Tiles over the cells whose scale is above zero, each at the greatest scale that it holds.

    A tile costs its scaled area with a margin, plus one call. Tiles merge wherever that is cheaper.
    """
    def cost(x0: int, y0: int, x1: int, y1: int, scale: float) -> float:
        cell = cell_px * scale
        return ((x1 - x0) * cell + 2 * margin_px) * ((y1 - y0) * cell + 2 * margin_px) + call_px

    tiles: list[tuple[int, int, int, int, float, float]] = []
    for run in _runs(scales):
        tile = (*run, cost(*run))
        while True:
            best, best_saving = None, 0.0
            x0, y0, x1, y1, scale, price = tile
            for other in tiles:
                merged = (min(x0, other[0]), min(y0, other[1]), max(x1, other[2]),
                          max(y1, other[3]), max(scale, other[4]))
                merged_price = cost(*merged)
                if price + other[5] - merged_price > best_saving:
                    best, best_saving = (other, merged), price + other[5] - merged_price
            if best is None:
                break
            tiles.remove(best[0])
            tile = (*best[1], cost(*best[1]))
        tiles.append(tile)
    return [Tile(Box(x0 * cell_px, y0 * cell_px, x1 * cell_px, y1 * cell_px)
                 .padded(margin_px / scale), scale) for x0, y0, x1, y1, scale, _ in tiles]


def _runs(scales: Array) -> list[tuple[int, int, int, int, float]]:
    """Each row's stretches of marked cells, as x0, y0, x1, y1 and their greatest scale."""
    padded = np.zeros((scales.shape[0], scales.shape[1] + 1), scales.dtype)
    padded[:, 1:] = scales
    flat = np.append(padded, 0)
    marked = flat > 0
    edges = (marked[1:] != marked[:-1]).nonzero()[0] + 1
    if not len(edges):
        return []
    starts, ends = edges[::2], edges[1::2]
    rows, columns = np.divmod(starts - 1, padded.shape[1])
    return list(zip(columns.tolist(), rows.tolist(), (columns + ends - starts).tolist(),
                    (rows + 1).tolist(), np.maximum.reduceat(flat, starts).tolist(), strict=True))
