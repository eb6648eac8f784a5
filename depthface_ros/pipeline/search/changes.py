"""Which cells of the picture are new since a scan last read them."""

import cv2
import numpy as np

from depthface_ros.arrays import Array
from depthface_ros.pipeline.search.cells import LOG_GAIN, square

# Of log brightness: about a quarter brighter or darker than any neighbour was.
MIN_CHANGE = 0.25
SHIFT_SIZE = 64, 48
_WINDOW = cv2.createHanningWindow(SHIFT_SIZE, cv2.CV_32F)


class ChangeMap:
    """Takes `log_gray` images, and allows for a camera that turns or changes its exposure."""

    def __init__(self, gray: Array) -> None:
        self.shape, self._read = gray.shape, gray

    def update(self, gray: Array) -> Array:
        """A mask of the cells that are new, which from now on count as read."""
        read = self._aligned_to(gray)
        change = cv2.max(cv2.subtract(gray, cv2.dilate(read, square(3))),
                         cv2.subtract(cv2.erode(read, square(3)), gray))
        # Lone pixels are noise, or a sharp edge that was sampled elsewhere.
        new = cv2.blur(change, (3, 3)) > MIN_CHANGE * LOG_GAIN
        # The rest keeps its old looks, so that slow change adds up.
        self._read = np.where(new, gray, read)
        return np.asarray(cv2.dilate(new.view(np.uint8), square(3))[1::2, 1::2] > 0)

    def _aligned_to(self, gray: Array) -> Array:
        height, width = gray.shape
        (dx, dy), _ = cv2.phaseCorrelate(_small(self._read), _small(gray))
        shift = np.array([[1, 0, round(dx * width / SHIFT_SIZE[0])],
                          [0, 1, round(dy * height / SHIFT_SIZE[1])]], np.float32)
        # What comes into view is zero, which no log brightness is.
        read = cv2.warpAffine(self._read, shift, (width, height), flags=cv2.INTER_NEAREST)
        exposure = float(np.median(gray[::8, ::8].astype(np.int16) - read[::8, ::8]))
        return np.asarray(cv2.convertScaleAbs(read, beta=exposure) * (read > 0))


def _small(gray: Array) -> Array:
    return np.asarray(cv2.resize(cv2.blur(gray, (3, 3)), SHIFT_SIZE) * _WINDOW)
