"""Colour encodings, and turning one region of an image into BGR."""

from typing import NamedTuple

import cv2
import numpy as np

from depthface_ros.arrays import Array


class Layout(NamedTuple):
    channels: int
    to_bgr: int | None
    # Neighbouring pixels share colour samples, so these convert first and resize after.
    subsampled: bool = False
    # A half-height plane of chroma follows the luma.
    planar: bool = False
    dtype: str = 'uint8'


_EIGHT_BIT = {
    'bgr8': Layout(3, None),
    'rgb8': Layout(3, cv2.COLOR_RGB2BGR),
    'bgra8': Layout(4, cv2.COLOR_BGRA2BGR),
    'rgba8': Layout(4, cv2.COLOR_RGBA2BGR),
    'mono8': Layout(1, cv2.COLOR_GRAY2BGR),
    # OpenCV names a Bayer pattern by its second row and column, ROS by its first.
    'bayer_rggb8': Layout(1, cv2.COLOR_BayerBG2BGR, True),
    'bayer_bggr8': Layout(1, cv2.COLOR_BayerRG2BGR, True),
    'bayer_gbrg8': Layout(1, cv2.COLOR_BayerGR2BGR, True),
    'bayer_grbg8': Layout(1, cv2.COLOR_BayerGB2BGR, True),
}
LAYOUTS = {
    **_EIGHT_BIT,
    **{name[:-1] + '16': layout._replace(dtype='uint16') for name, layout in _EIGHT_BIT.items()},
    '8UC1': _EIGHT_BIT['mono8'],
    '8UC3': _EIGHT_BIT['bgr8'],
    '8UC4': _EIGHT_BIT['bgra8'],
    'yuv422': Layout(2, cv2.COLOR_YUV2BGR_UYVY, True),
    'uyvy': Layout(2, cv2.COLOR_YUV2BGR_UYVY, True),
    'yuv422_yuy2': Layout(2, cv2.COLOR_YUV2BGR_YUY2, True),
    'yuyv': Layout(2, cv2.COLOR_YUV2BGR_YUY2, True),
    'nv12': Layout(1, cv2.COLOR_YUV2BGR_NV12, True, planar=True),
    'nv21': Layout(1, cv2.COLOR_YUV2BGR_NV21, True, planar=True),
}
USUAL_ENCODING = {1: 'mono8', 3: 'bgr8', 4: 'bgra8'}


def image_height(image: Array, layout: Layout) -> int:
    return len(image) * 2 // 3 if layout.planar else len(image)


def bgr_region(image: Array, layout: Layout, bounds: tuple[int, int, int, int],
               size: tuple[int, int], white: int) -> Array:
    """The pixels within `bounds` (x0, y0, x1, y1) as 8-bit BGR of `size` (width, height).

    `white` is the value that becomes 255.
    """
    x0, y0, x1, y1 = bounds
    if layout.subsampled:
        # Start on an even pixel, and take a rim so that the edge has neighbours to interpolate.
        left, top = max(x0 - 2, 0) & ~1, max(y0 - 2, 0) & ~1
        height = image_height(image, layout)
        right, bottom = (x1 + 3) & ~1, min((y1 + 3) & ~1, height)
        block = image[top:bottom, left:right]
        if layout.planar:
            block = np.vstack([block, image[height + top // 2:height + bottom // 2, left:right]])
        bgr = _to_bgr(block, layout, white)
        return _resized(bgr[y0 - top:y1 - top, x0 - left:x1 - left], size)
    return _to_bgr(_resized(image[y0:y1, x0:x1], size), layout, white)


def _resized(image: Array, size: tuple[int, int]) -> Array:
    if image.shape[:2] == (1, 1):
        # OpenCV 4.5 cannot take a single colour pixel.
        return image.repeat(size[1], 0).repeat(size[0], 1)
    return image if image.shape[1::-1] == size else cv2.resize(image, size)


def _to_bgr(image: Array, layout: Layout, white: int) -> Array:
    if image.dtype == np.uint16:
        image = cv2.convertScaleAbs(image, alpha=255 / white)
    return image if layout.to_bgr is None else cv2.cvtColor(image, layout.to_bgr)
