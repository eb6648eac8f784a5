"""Reading a region of a depth image as a grid of metres."""

import cv2
import numpy as np

from depthface_ros.arrays import Array
from depthface_ros.boxes import Box

GridShape = tuple[int, int]

# Past this a value is a driver's marker for "nothing there", such as 65535 mm.
MAX_DEPTH_M = 60.0


def grid_pixels(box: Box, shape: GridShape) -> Array:
    """The centres of a grid's cells, row by row, as N x 2 box coordinates."""
    rows, columns = shape
    pixels = np.empty((rows, columns, 2))
    pixels[..., 0] = box.x0 + np.arange(0.5, columns) * (box.width / columns)
    pixels[..., 1] = (box.y0 + np.arange(0.5, rows) * (box.height / rows))[:, None]
    return pixels.reshape(-1, 2)


def sample_metres(depth: Array, box: Box, shape: GridShape) -> Array:
    """From uint16 millimetres or float metres, the depth at each cell's centre or NaN."""
    rows, columns = shape
    step_x, step_y = box.width / columns, box.height / rows
    to_image = np.array([[step_x, 0, box.x0 + step_x / 2 - 0.5],
                         [0, step_y, box.y0 + step_y / 2 - 0.5]])
    raw = cv2.warpAffine(depth, to_image, (columns, rows),
                         flags=cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP)
    metres: Array = raw * np.float32(0.001 if raw.dtype == np.uint16 else 1)
    metres[(metres <= 0) | (metres > MAX_DEPTH_M)] = np.nan
    return metres
