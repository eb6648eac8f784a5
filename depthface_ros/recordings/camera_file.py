"""A calibration in the camera.yaml that ROS's camera_calibration writes."""

from pathlib import Path
from typing import Any

import numpy as np

from depthface_ros.arrays import Array
from depthface_ros.config.yaml_files import read_yaml
from depthface_ros.errors import RecordingError
from depthface_ros.names import CAMERA_INFO
from depthface_ros.streams.calibration import is_calibrated
from depthface_ros.streams.store import new_message


def read_camera_file(path: Path) -> Any:
    """The file as a CameraInfo message."""
    tree = read_yaml(path)
    tree = tree if isinstance(tree, dict) else {}

    def numbers(key: str, count: int | None) -> Array:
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
    if not is_calibrated(info):
        raise RecordingError(f'{path} has no focal length: it needs "camera_matrix:" with '
                             '"data: [fx, 0, cx, 0, fy, cy, 0, 0, 1]"')
    return info
