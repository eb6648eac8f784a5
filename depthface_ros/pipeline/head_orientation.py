"""Head orientation from five landmarks and depth.

The result turns the face's frame into the optical frame. As in REP 155, the face's x points out of
the face, y to the person's left and z to the top of the head.
"""

import math

import cv2
import numpy as np

from depthface_ros.arrays import Array
from depthface_ros.candidate import WINDOW_CELLS, Candidate

# An average adult's eyes, nose and mouth corners in the face's frame, in metres.
_MODEL = np.array([[0.0, -0.032, 0.035], [0.0, 0.032, 0.035], [0.03, 0.0, 0.0],
                   [0.004, -0.026, -0.034], [0.004, 0.026, -0.034]])
_MODEL -= _MODEL.mean(axis=0)
_TO_AXIS = np.linalg.pinv(_MODEL).T
# The sensor noise at which depth and landmarks count alike.
EQUAL_TRUST_M = 0.01
MAX_LANDMARK_SPREAD_M = 0.08


def head_rotation(candidate: Candidate) -> Array | None:
    """A 3 x 3 matrix, or None without five landmarks and a calibration."""
    camera, landmarks = candidate.frame.camera, candidate.detection.landmarks
    if camera is None or len(landmarks) != len(_MODEL):
        return None
    rays = camera.rays(np.array(landmarks))
    # Solve for a camera that looks straight at the face, where perspective is only a scale.
    view = _looking_along(*rays[2].tolist())
    directions = rays @ view[:2] + view[2]
    seen = directions[:, :2] / directions[:, 2:]
    _, left, right = cv2.SVDecomp(seen.T @ _TO_AXIS)
    rows = (left @ right).tolist()
    rotation = np.array([*rows, _cross(*rows)])

    depths = _landmark_depths(candidate)
    if depths is not None:
        trust = 1 / (1 + (candidate.noise.sigma(depths[2]) / EQUAL_TRUST_M) ** 2)
        measured = (directions * np.array(depths)[:, None]).T @ _MODEL
        _, left, right = cv2.SVDecomp(trust * measured + (1 - trust) * rotation @ _MODEL.T @ _MODEL)
        refined = left @ right
        rotation = refined if cv2.determinant(refined) > 0 else rotation
    return np.asarray(view @ rotation)


def _looking_along(x: float, y: float) -> Array:
    """The least rotation that takes the optical axis to the ray (x, y, 1)."""
    off_axis = math.hypot(x, y)
    turn = math.atan(off_axis) / off_axis if off_axis else 0.0
    return cv2.Rodrigues(np.array([-y * turn, x * turn, 0.0]))[0]


def _cross(a: list[float], b: list[float]) -> list[float]:
    # numpy's takes longer than the rest of the solve.
    return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]


def _landmark_depths(candidate: Candidate) -> list[float] | None:
    """None unless every landmark lies on the face, which in a profile they do not."""
    window, range_m = candidate.window_box, candidate.range_m
    if range_m is None or not all(window.contains(*p) for p in candidate.detection.landmarks):
        return None
    per_x, per_y = (WINDOW_CELLS - 1e-6) / window.width, (WINDOW_CELLS - 1e-6) / window.height
    depths = [candidate.window.item(int((y - window.y0) * per_y), int((x - window.x0) * per_x))
              for x, y in candidate.detection.landmarks]
    return depths if all(abs(z - range_m) < MAX_LANDMARK_SPREAD_M for z in depths) else None
