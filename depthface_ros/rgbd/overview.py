"""A small grey copy of a frame, for what concerns the whole picture."""

from functools import cached_property

import cv2

from depthface_ros.arrays import Array
from depthface_ros.rgbd.contrast import MAX_GAIN, levels

#: The longer side, in pixels.
SIDE = 160


class Overview:
    def __init__(self, bgr: Array, scale: float) -> None:
        self.gray: Array = cv2.cvtColor(bgr, cv2.COLOR_BGR2GRAY)
        #: Its pixels for each pixel of the frame.
        self.scale = scale

    @cached_property
    def levels(self) -> tuple[int, int]:
        """The darkest and the brightest grey."""
        return levels(self.gray)

    @property
    def contrast(self) -> float:
        """The share of the grey levels that the picture uses."""
        return max((self.levels[1] - self.levels[0]) / 255, 1 / MAX_GAIN)
