"""Rigid transforms as 4 x 4 matrices. Quaternions are x, y, z, w."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from depthface_ros.arrays import Array
from depthface_ros.face import Quaternion, Vector

_EYE = np.eye(3)
#: An optical frame in a frame at the same place that has x forward and z up (REP 103).
OPTICAL_IN_LINK = np.array([[0.0, 0, 1, 0], [-1, 0, 0, 0], [0, -1, 0, 0], [0, 0, 0, 1]])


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


def angle_between(a: Array, b: Array) -> float:
    """Of the rotations of two poses, in radians. It is exact for small angles."""
    return float(cv2.norm(a[:3, :3], b[:3, :3])) / 2**0.5


def quaternion_of(rotation: Array) -> Quaternion:
    x, y, z = cv2.Rodrigues(np.ascontiguousarray(rotation[:3, :3]))[0].ravel().tolist()
    angle = math.hypot(x, y, z)
    scale = math.sin(angle / 2) / angle if angle else 0.0
    return x * scale, y * scale, z * scale, math.cos(angle / 2)


def moved_point(pose: Array, point: Vector) -> Vector:
    x, y, z, _ = (pose @ (*point, 1.0)).tolist()
    return x, y, z


def turned_vector(pose: Array, vector: Vector) -> Vector:
    x, y, z = (pose[:3, :3] @ vector).tolist()
    return x, y, z


def turned_orientation(pose: Array, orientation: Quaternion) -> Quaternion:
    return quaternion_of(pose @ rigid((0, 0, 0), orientation))


def is_rigid(pose: Array) -> bool:
    if pose.shape != (4, 4) or pose[3].tolist() != [0, 0, 0, 1] or not np.isfinite(pose).all():
        return False
    rotation = pose[:3, :3]
    return cv2.norm(rotation @ rotation.T, _EYE) < 1e-2 and cv2.determinant(pose) > 0
