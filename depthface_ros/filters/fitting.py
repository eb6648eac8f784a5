"""Fitting planes and quadrics to the depth in a candidate's window."""

import math

import cv2
import numpy as np

from depthface_ros.arrays import Array
from depthface_ros.candidate import GRID_X, GRID_Y, Candidate

_X, _Y = GRID_X.ravel(), GRID_Y.ravel()
QUADRIC = np.column_stack([np.ones_like(_X), _X, _Y, _X * _X / 2, _X * _Y, _Y * _Y / 2])
PLANE = np.ascontiguousarray(QUADRIC[:, :3])


def offsets(depths: Array, range_m: float) -> Array:
    """Metres behind the face, flattened. Taken in inverse depth, where a plane stays a plane."""
    return np.asarray(range_m - range_m * range_m / depths.ravel(), float)


def fit(basis: Array, heights: Array, cells: Array | slice) -> Array:
    """Least-squares coefficients of `basis` over the masked cells."""
    rows = basis[cells]
    return cv2.solve(rows.T @ rows, (heights[cells] @ rows)[:, None], flags=cv2.DECOMP_SVD)[1][:, 0]


def curvatures(quadric: Array, candidate: Candidate, range_m: float) -> tuple[float, float]:
    """The lesser and greater principal curvature in 1/m; positive bulges towards the camera."""
    half_width, half_height = (side / 2 for side in candidate.size_at(range_m))
    xx, xy, yy = quadric[3:].tolist()
    xx, xy, yy = xx / half_width**2, xy / (half_width * half_height), yy / half_height**2
    mean, spread = (xx + yy) / 2, math.hypot((xx - yy) / 2, xy)
    return mean - spread, mean + spread
