"""Giving dim, hazy or backlit pixels the contrast that detectors were trained on."""

import cv2
import numpy as np

from depthface_ros.arrays import Array

MAX_GAIN = 16
# A picture that uses this many grey levels is left as it is.
ENOUGH_LEVELS = 128
DARK = 32


def levels(image: Array) -> tuple[int, int]:
    """The darkest and the brightest value. Percentiles would clip a small face."""
    sample = _sample(image, 120)
    return int(sample.min()), int(sample.max())


def white_level(image: Array) -> int:
    """Of a 16-bit image. Infrared and machine-vision cameras use only the low bits."""
    sample = np.sort(_sample(image, 60), axis=None)
    # Reflectors in infrared are far brighter than any face.
    brightest = min(sample.item(-1), 4 * sample.item(-1 - len(sample) // 100))
    return (1 << max(int(brightest).bit_length(), 8)) - 1


def _sample(image: Array, per_side: int) -> Array:
    rows, columns = (max(side // per_side, 1) for side in image.shape[:2])
    return np.ascontiguousarray(image[::rows, ::columns])


def stretched(bgr: Array) -> Array:
    # A few pixels usually show that there is nothing to do.
    few = np.sort(_sample(bgr[..., 1], 12), axis=None)
    darkest, median, brightest = (few.item(at) for at in (0, len(few) // 2, -1))
    if brightest - darkest >= ENOUGH_LEVELS and median >= DARK:
        return bgr
    low, high = levels(bgr)
    table = np.arange(256.0)
    if high - low < ENOUGH_LEVELS:
        table = (table - (low + high) / 2) * min(255 / max(high - low, 1), MAX_GAIN) + 128
    table = table.clip(0, 255)
    # A lamp or a window fills the range, and leaves the rest dark.
    if table[median] < DARK:
        table = np.sqrt(table * 255)
    return cv2.LUT(bgr, table.astype(np.uint8))
