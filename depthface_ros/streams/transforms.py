"""Static transforms between frames, without tf2."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

from depthface_ros.arrays import Array


def frame_name(frame_id: str) -> str:
    """ROS 1 ids may start with a slash."""
    return frame_id.lstrip('/')


def rigid(translation: Sequence[float], rotation: Rotation) -> Array:
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = rotation.as_matrix(), translation
    return matrix


def from_pose(pose: Sequence[float]) -> Array:
    """From x, y, z and, optionally, roll, pitch and yaw."""
    return rigid(pose[:3], Rotation.from_euler('xyz', list(pose[3:]) or [0, 0, 0]))


class Transforms:
    def __init__(self) -> None:
        self._parents: dict[str, tuple[str, Array]] = {}

    def add(self, message: Any) -> None:
        """Take in a TFMessage. Transforms that are no rigid motion are left out."""
        for stamped in message.transforms:
            t, q = stamped.transform.translation, stamped.transform.rotation
            numbers = [t.x, t.y, t.z, q.x, q.y, q.z, q.w]
            if np.isfinite(numbers).all() and any(numbers[3:]):
                self._parents[frame_name(stamped.child_frame_id)] = (
                    frame_name(stamped.header.frame_id),
                    rigid(numbers[:3], Rotation.from_quat(numbers[3:])))

    def between(self, source: str, target: str) -> Array | None:
        """The 4 x 4 that moves points from `source` into `target`, if they are connected."""
        above_target = self._ancestors(target)
        for name, from_source in self._ancestors(source).items():
            if name in above_target:
                return np.asarray(np.linalg.inv(above_target[name]) @ from_source)
        return None

    def _ancestors(self, name: str) -> dict[str, Array]:
        found, matrix = {}, np.eye(4)
        while name not in found:
            found[name] = matrix
            if name in self._parents:
                name, to_parent = self._parents[name]
                matrix = to_parent @ matrix
        return found
