"""The Camera that a CameraInfo message describes."""

import math
import re
from typing import Any

from depthface_ros.rgbd.camera import Camera

_COEFFICIENT_COUNTS = 4, 5, 8, 12, 14


def is_rectified(topic: str, setting: str) -> bool:
    if setting != 'auto':
        return setting == 'rectified'
    return bool({'rect', 'rectified'} & set(re.split('[/_]', topic)))


def is_calibrated(info: Any) -> bool:
    """Uncalibrated drivers send zeros."""
    return bool(_intrinsics(info.k, 3) or _intrinsics(info.p, 4))


def camera_for(info: Any, width: int, height: int, rectified: bool) -> Camera:
    """The calibration in pixels of an image of this size."""
    raw, projected = _intrinsics(info.k, 3), _intrinsics(info.p, 4)
    fx, fy, cx, cy = (projected or raw) if rectified else (raw or projected)
    roi, bin_x, bin_y = info.roi, info.binning_x or 1, info.binning_y or 1
    fx, fy = fx / bin_x, fy / bin_y
    cx, cy = (cx - roi.x_offset) / bin_x, (cy - roi.y_offset) / bin_y

    # Images are often resized on the way, with no new calibration.
    told_width = (roi.width or info.width) // bin_x or width
    told_height = (roi.height or info.height) // bin_y or height
    scale = width / told_width
    cropped = (told_height * scale - height) / 2

    lens = [float(value) for value in info.d] if raw and not rectified else []
    fisheye = info.distortion_model in ('equidistant', 'fisheye') and len(lens) >= 4
    if fisheye:
        lens = lens[:4]
    elif any(lens):
        count = next((count for count in _COEFFICIENT_COUNTS if count >= len(lens)), len(lens))
        lens += [0.0] * (count - len(lens))
    else:
        lens = []
    return Camera(fx * scale, fy * scale, cx * scale, cy * scale - cropped, tuple(lens), fisheye)


def _intrinsics(matrix: Any, columns: int) -> tuple[float, ...]:
    """fx, fy, cx and cy of a row-major K or P; empty if it holds none."""
    values = tuple(float(matrix[at]) for at in (0, columns + 1, 2, columns + 2))
    return values if all(map(math.isfinite, values)) and min(values[:2]) > 0 else ()
