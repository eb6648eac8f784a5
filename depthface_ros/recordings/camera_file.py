"""A calibration that the user gives: a ROS camera.yaml, OpenCV's YAML, or four numbers."""

import codecs
import re
from pathlib import Path
from typing import Any

import numpy as np

from depthface_ros.arrays import Array
from depthface_ros.config.yaml_files import parse_yaml, read_bytes
from depthface_ros.errors import RecordingError
from depthface_ros.names import CAMERA_INFO
from depthface_ros.streams.store import new_message

#: A file, or fx, fy, cx and cy.
CameraSource = Path | tuple[float, ...]

# OpenCV leaves the keys to each program. These are its samples' and kinect2_calibration's.
_OTHER_KEYS = {'camera_matrix': ('cameraMatrix', 'K'),
               'distortion_coefficients': ('distortionCoefficients', 'distCoeffs', 'dist_coeffs',
                                           'dist_coeff', 'D')}
# Its first line is no YAML, and no other reader knows its tag.
_OPENCV_MARKS = re.compile(r'^%YAML[: ] ?1\.\d|!!opencv-matrix', re.MULTILINE)


def read_camera(source: CameraSource) -> Any:
    """As a CameraInfo message."""
    if isinstance(source, Path):
        return _read_file(source)
    fx, fy, cx, cy = source
    return new_message(CAMERA_INFO, k=np.array([fx, 0, cx, 0, fy, cy, 0, 0, 1], float),
                       r=np.eye(3).ravel(), distortion_model='plumb_bob')


def _read_file(path: Path) -> Any:
    data = read_bytes(path)
    encoding = 'utf-16' if data[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE) else 'utf-8-sig'
    text = _OPENCV_MARKS.sub('', data.decode(encoding, 'replace'))
    tree = parse_yaml(text.encode(), str(path))
    tree = tree if isinstance(tree, dict) else {}

    def numbers(key: str, count: int | None) -> Array:
        key = next((each for each in _OTHER_KEYS.get(key, ()) if each in tree), key)
        value = tree.get(key)
        value = value.get('data') if isinstance(value, dict) else value
        try:
            found = np.zeros(count or 0) if value is None else np.array(value, float).ravel()
        except (TypeError, ValueError, OverflowError):
            raise RecordingError(f'{path}: {key} must hold numbers, not {value!r}') from None
        if len(found) != (count or min(len(found), 14)) or not np.isfinite(found).all():
            raise RecordingError(f'{path}: {key} must hold {count or "up to 14"} finite numbers '
                                 f'with decimal points, not {value!r}')
        return found

    width, height = (max(int(numbers(key, 1)[0]), 0) for key in ('image_width', 'image_height'))
    info = new_message(
        CAMERA_INFO, width=width, height=height, k=numbers('camera_matrix', 9),
        p=numbers('projection_matrix', 12), d=numbers('distortion_coefficients', None),
        r=np.eye(3).ravel(), distortion_model=str(tree.get('distortion_model') or 'plumb_bob'))
    if max(min(info.k[0], info.k[4]), min(info.p[0], info.p[5])) <= 0:
        raise RecordingError(f'{path} has no focal length: it needs "camera_matrix:" with '
                             '"data: [fx, 0, cx, 0, fy, cy, 0, 0, 1]"')
    return info
