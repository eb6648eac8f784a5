"""The Camera that a CameraInfo message describes."""

import math
import re
from typing import Any

from depthface_ros.errors import FrameError
from depthface_ros.rgbd.camera import Camera

_COEFFICIENT_COUNTS = 4, 5, 8, 12, 14
# As shares of the image's side. Real lenses are off centre by under a tenth, and even a fisheye's
# focal length is a fifth.
MAX_OFF_CENTER, MIN_FOCAL, ASPECT_TOLERANCE = 0.15, 0.1, 0.015
KINECT_SXGA = 1280, 1024


class CalibrationError(FrameError):
    """It cannot belong to the image. The text goes on from "the calibration"."""

    def remark(self, stream: str) -> str:
        return (f'depth is unused: the {stream} calibration {self}. Publish the camera_info of '
                'this camera and mode' + ', or give a recording --camera' * (stream == 'colour'))


def is_rectified(topic: str, setting: str) -> bool:
    if setting != 'auto':
        return setting == 'rectified'
    return bool({'rect', 'rectified'} & set(re.split('[/_]', topic)))


def is_calibrated(info: Any) -> bool:
    """Uncalibrated drivers send zeros."""
    return bool(info.k[0] or info.p[0])


def camera_for(info: Any, width: int, height: int, rectified: bool) -> Camera:
    """The calibration in pixels of an image of this size. Raises CalibrationError."""
    roi, bin_x, bin_y = info.roi, info.binning_x or 1, info.binning_y or 1
    # Images are often resized on the way, with no new calibration.
    told_width = (roi.width or info.width) // bin_x or width
    told_height = (roi.height or info.height) // bin_y or height
    scale = width / told_width
    if not has_same_shape((width, height), (told_width, told_height)):
        raise CalibrationError(f'is for {told_width} x {told_height}, which is another aspect '
                               f"ratio than the image's {width} x {height}")

    # Drivers have sent a good K beside a placeholder P, and the reverse.
    raw, projected = _intrinsics(info.k, 3), _intrinsics(info.p, 4)
    choices = [each for each in ((projected, raw) if rectified else (raw, projected)) if any(each)]
    whole = (info.width or told_width * bin_x + 2 * roi.x_offset,
             info.height or told_height * bin_y + 2 * roi.y_offset)
    chosen = min(choices, key=lambda each: bool(_fault(each, *whole)))
    if fault := _fault(chosen, *whole):
        raise CalibrationError(fault)
    fx, fy, cx, cy = chosen
    fx, fy = fx / bin_x, fy / bin_y
    cx, cy = (cx - roi.x_offset) / bin_x, (cy - roi.y_offset) / bin_y
    # Only a Kinect's tallest mode gets here with more rows, and it adds them at the bottom.
    return Camera(fx * scale, fy * scale, cx * scale, cy * scale,
                  *_lens(info, chosen is raw and not rectified))


def has_same_shape(image: tuple[int, int], other: tuple[int, int]) -> bool:
    """Whether two widths and heights are one picture at two scales."""
    (width, height), (other_width, other_height) = image, other
    is_tall_kinect = image == KINECT_SXGA and 3 * other_width == 4 * other_height
    return is_tall_kinect or abs(other_height * width / other_width - height) < max(
        ASPECT_TOLERANCE * height, 2)


def _fault(intrinsics: tuple[float, ...], width: int, height: int) -> str:
    fx, fy, cx, cy = intrinsics
    if not all(map(math.isfinite, intrinsics)):
        return 'has NaN or infinity in its camera matrix'
    if min(fx, fy) < MIN_FOCAL * max(width, height):
        return f'has a focal length of {min(fx, fy):g} pixels, so it is only a placeholder'
    if max(abs(cx / width - 0.5), abs(cy / height - 0.5)) > MAX_OFF_CENTER:
        return (f'has its principal point at ({cx:.0f}, {cy:.0f}), far from the middle of '
                f'{width} x {height}, and no region of interest that explains it')
    return ''


def _lens(info: Any, is_distorted: bool) -> tuple[tuple[float, ...], bool]:
    """The distortion coefficients, and whether they are a fisheye's."""
    lens = [float(value) for value in info.d] if is_distorted else []
    if not all(map(math.isfinite, lens)):
        raise CalibrationError('has NaN or infinity in its distortion coefficients')
    if any(lens[_COEFFICIENT_COUNTS[-1]:]):
        raise CalibrationError(f'has {len(lens)} distortion coefficients, which no lens model has')
    fisheye = info.distortion_model in ('equidistant', 'fisheye') and len(lens) >= 4
    if fisheye:
        return tuple(lens[:4]), True
    count = next((n for n in _COEFFICIENT_COUNTS if n >= len(lens)), _COEFFICIENT_COUNTS[-1])
    return tuple((lens + [0.0] * count)[:count]) if any(lens) else (), False


def _intrinsics(matrix: Any, columns: int) -> tuple[float, ...]:
    """fx, fy, cx and cy of a row-major K or P."""
    return tuple(float(matrix[at]) for at in (0, columns + 1, 2, columns + 2))
