"""Reading a region of a depth image as a grid of metres."""

import math

import cv2
import numpy as np

from depthface_ros.arrays import Array
from depthface_ros.boxes import Box
from depthface_ros.rgbd.camera import Camera

GridShape = tuple[int, int]

# Past these a value is a driver's marker for "nothing there".
MAX_DEPTH_M, MAX_COUNT = 60.0, 65534
MILLIMETRE = 0.001


def grid_pixels(box: Box, shape: GridShape) -> Array:
    """The centres of a grid's cells, row by row, as N x 2 box coordinates."""
    rows, columns = shape
    pixels = np.empty((rows, columns, 2))
    pixels[..., 0] = box.x0 + np.arange(0.5, columns) * (box.width / columns)
    pixels[..., 1] = (box.y0 + np.arange(0.5, rows) * (box.height / rows))[:, None]
    return pixels.reshape(-1, 2)


def grid_rays(camera: Camera, box: Box, shape: GridShape) -> tuple[Array, Array]:
    """The x and the y of each cell's ray, which broadcast to the grid's shape.

    Each axis has its own array, because numpy is slow along a side of two.
    """
    rows, columns = shape
    if camera.distortion:
        x, y = camera.rays(grid_pixels(box, shape)).T.reshape(2, rows, columns)
        return x, y
    (x0, y0), (x1, y1) = camera.ray(box.x0, box.y0), camera.ray(box.x1, box.y1)
    return (x0 + np.arange(0.5, columns) * ((x1 - x0) / columns),
            y0 + np.arange(0.5, rows)[:, None] * ((y1 - y0) / rows))


def sample_metres(depth: Array, unit_m: float, box: Box, shape: GridShape) -> Array:
    """The depth at each cell's centre, or NaN."""
    rows, columns = shape
    step_x, step_y = box.width / columns, box.height / rows
    to_image = np.array([[step_x, 0, box.x0 + step_x / 2 - 0.5],
                         [0, step_y, box.y0 + step_y / 2 - 0.5]])
    raw = cv2.warpAffine(depth, to_image, (columns, rows),
                         flags=cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP)
    metres: Array = raw * np.float32(unit_m)
    limit = min(MAX_DEPTH_M / unit_m, MAX_COUNT if raw.dtype == np.uint16 else math.inf)
    metres[(raw <= 0) | (raw > limit)] = np.nan
    return metres


def usual_unit_m(depth: Array) -> float:
    """As in REP 118, whole numbers are millimetres and floats are metres."""
    return 1.0 if depth.dtype.kind == 'f' else MILLIMETRE


def as_uint16(depth: Array) -> Array:
    """What does not fit becomes a hole."""
    return depth if depth.dtype == np.uint16 else np.where(
        (depth > 0) & (depth <= MAX_COUNT), depth, 0).astype(np.uint16)


def in_millimetres(depth: Array, unit_m: float) -> Array:
    if depth.dtype.kind == 'f':
        return as_uint16(np.rint(depth * (unit_m / MILLIMETRE)))
    depth = as_uint16(depth)
    if unit_m == MILLIMETRE:
        return depth
    valid = cv2.threshold(depth, MAX_COUNT, 0, cv2.THRESH_TOZERO_INV)[1]
    return cv2.addWeighted(valid, unit_m / MILLIMETRE, valid, 0, 0)
