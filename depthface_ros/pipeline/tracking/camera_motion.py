"""Where the camera is in a world frame that never jumps.

Each step comes from the frame's pose, where it has a believable one. Otherwise the camera's
turning is measured by optical flow on the background.
"""

from collections.abc import Sequence
from functools import lru_cache

import cv2
import numpy as np

from depthface_ros.arrays import Array
from depthface_ros.boxes import Box
from depthface_ros.rgbd.frame import Frame
from depthface_ros.rgbd.overview import Overview
from depthface_ros.rgbd.poses import angle_between, inverse
from depthface_ros.rgbd.sampling import grid_pixels

# No robot moves or turns faster, so such a step is a jump in TF.
MAX_M_PER_S, MAX_RAD_PER_S = 4.0, 7.0
# A step that differs this much from the last one is checked against the images.
SUDDEN_RAD = 0.03
GRID = 4, 6
# Fewer points than this may all be on one thing that moves.
MIN_POINTS = 5
# In the overview's pixels.
AGREEMENT_PX, STILL_PX = 0.7, 0.05
MIN_TEXTURE = 1e-3
_STILL = np.eye(4)


class CameraMotion:
    def __init__(self) -> None:
        #: The optical frame in the world frame.
        self.pose: Array = np.eye(4)
        self._reported: Array | None = None
        self._overview: Overview | None = None
        self._step: Array = np.eye(4)

    def advance(self, frame: Frame, seconds: float, people: Sequence[Box]) -> None:
        """`people` are the parts of the last frame that move by themselves."""
        before, self._reported = self._reported, frame.camera_pose if frame.pose_is_live else None
        step = None
        if seconds and before is not None and self._reported is not None:
            step = inverse(before) @ self._reported
            if (np.linalg.norm(step[:3, 3]) > MAX_M_PER_S * seconds
                    or angle_between(step, _STILL) > MAX_RAD_PER_S * seconds):
                step = None
        if seconds and (step is None or angle_between(step, self._step) > SUDDEN_RAD):
            seen = _turn_between(self._overview, frame, people) if self._overview else None
            if seen is not None and (step is None or angle_between(step, seen) > SUDDEN_RAD):
                step = seen
        self._step = _STILL if step is None else step
        if self._step is not _STILL:
            self.pose = self.pose @ self._step
        self._overview = frame.overview


@lru_cache(maxsize=1)
def _grid(bounds: Box) -> list[tuple[float, float]]:
    return [(x, y) for x, y in grid_pixels(bounds, GRID).tolist()]


def _turn_between(before: Overview, frame: Frame, people: Sequence[Box]) -> Array | None:
    """The new optical frame in the old one, or None where the background cannot tell."""
    now = frame.overview
    start = np.array([point for point in _grid(frame.bounds)
                      if not any(box.contains(*point) for box in people)], np.float32) * now.scale
    if len(start) < MIN_POINTS or before.gray.shape != now.gray.shape:
        return None
    end, status, _ = cv2.calcOpticalFlowPyrLK(
        before.gray, now.gray, start, start.copy(), winSize=(9, 9), maxLevel=2,
        criteria=(cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 8, 0.03),
        minEigThreshold=MIN_TEXTURE * now.contrast**2)
    found = status.ravel() > 0
    if np.count_nonzero(found) < MIN_POINTS:
        return None
    rays = frame.lens.rays(np.concatenate([start[found], end[found]]) / now.scale)
    # As complex angles, a pan or a tilt moves all points alike.
    old, new = (np.arctan(rays) @ (1, 1j)).reshape(2, -1)
    pixel, flow = 1 / (now.scale * frame.focal_px), new - old
    agrees = np.abs(flow - flow[:, None]) < AGREEMENT_PX * pixel + np.abs(flow) / 4
    inliers = agrees[agrees.sum(axis=1).argmax()]
    if np.count_nonzero(inliers) < MIN_POINTS:
        return None
    # The rotation that best fits the points that move together (Kabsch).
    points = np.ones((2, np.count_nonzero(inliers), 3))
    points[..., :2] = rays.reshape(2, -1, 2)[:, inliers]
    points /= np.sqrt((points * points).sum(axis=2, keepdims=True))
    _, left, right = cv2.SVDecomp(points[0].T @ points[1])
    step = np.eye(4)
    step[:3, :3] = left @ right
    if cv2.determinant(step) < 0:
        return None
    # Noise would add up on a camera that is still.
    return step if angle_between(step, _STILL) > STILL_PX * pixel else _STILL
