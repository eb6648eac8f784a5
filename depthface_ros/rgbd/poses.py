"""Rigid transforms as 4 x 4 matrices. Quaternions are x, y, z, w."""

from collections.abc import Sequence

import numpy as np

from depthface_ros.arrays import Array


def rigid(translation: Sequence[float], quaternion: Sequence[float]) -> Array:
    """The quaternion may have any length but zero."""
    # Written out, because scipy's Rotation takes ten times as long, for each link of each frame.
    x, y, z, w = quaternion
    s = 2 / (x * x + y * y + z * z + w * w)
    return np.array([
        [1 - s * (y * y + z * z), s * (x * y - z * w), s * (x * z + y * w), translation[0]],
        [s * (x * y + z * w), 1 - s * (x * x + z * z), s * (y * z - x * w), translation[1]],
        [s * (x * z - y * w), s * (y * z + x * w), 1 - s * (x * x + y * y), translation[2]],
        [0.0, 0.0, 0.0, 1.0]])


def inverse(pose: Array) -> Array:
    result = np.eye(4)
    result[:3, :3] = pose[:3, :3].T
    result[:3, 3] = -pose[:3, 3] @ pose[:3, :3]
    return result
