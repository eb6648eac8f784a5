"""Which way up faces are in the image. A roll is anticlockwise, in radians."""

import math
import statistics

from depthface_ros.face import Detection
from depthface_ros.rgbd.frame import Frame

QUARTER = math.pi / 2
# Detectors put up with half of this.
STEP = QUARTER / 2
# With less of the vertical in the image's plane, the camera looks straight up or down.
MIN_VERTICAL = 0.7
#: Each of the other three quarter turns is scanned once in this time.
CYCLE_S = 0.9
LEARN_FRAMES = 4


def roll_of(face: Detection) -> float:
    """Of the line from the eyes to the mouth, which holds in a profile too."""
    if len(face.landmarks) != 5:
        return face.roll
    across, down = (c + d - a - b for a, b, _, c, d in zip(*face.landmarks, strict=True))
    return math.atan2(across, down)


def roll_between(a: float, b: float) -> float:
    return abs(math.remainder(a - b, math.tau))


class CameraRoll:
    """From input.rotation, else from the vertical that TF gives, else from the faces."""

    def __init__(self, rotation: str) -> None:
        self._given = None if rotation == 'auto' else math.radians(int(rotation))
        self._learned: float | None = None
        self._has_vertical: bool | None = None
        self._seconds, self._turns, self._disagreements = 0.0, 0, 0

    def of(self, frame: Frame) -> float:
        by_tf = _by_vertical(frame)
        if self._has_vertical is None and frame.camera_pose is not None:
            # A fixed frame that starts with its z along the view is a camera's, and has no up.
            self._has_vertical = by_tf is not None
        by_tf = by_tf if self._has_vertical else None
        # A driver's static frames say how the camera is built, not how it is mounted.
        rolls = self._given, by_tf if frame.pose_is_live else None, self._learned, by_tf, 0.0
        return next(roll for roll in rolls if roll is not None)

    def other_turn(self, frame: Frame, elapsed_s: float) -> float | None:
        """Now and then, another quarter turn to scan: for a lying person, or an unknown mount."""
        self._seconds += elapsed_s
        if self._seconds < CYCLE_S / 3 - elapsed_s / 2:
            return None
        self._seconds, self._turns = 0.0, self._turns % 3 + 1
        return self.of(frame) + self._turns * QUARTER

    def learn(self, frame: Frame, sure_faces: list[Detection]) -> None:
        """It changes once no face in view has been upright for several frames."""
        rolls = [face.roll for face in sure_faces]
        disagrees = rolls and all(roll_between(roll, self.of(frame)) > 0.7 * STEP for roll in rolls)
        self._disagreements = self._disagreements + 1 if disagrees else 0
        if self._disagreements >= LEARN_FRAMES:
            self._learned = statistics.mode(map(_rounded, rolls))


def _by_vertical(frame: Frame) -> float | None:
    if frame.camera_pose is None:
        return None
    up_x, up_y = frame.camera_pose[2, :2].tolist()
    return _rounded(math.atan2(-up_x, -up_y)) if math.hypot(up_x, up_y) > MIN_VERTICAL else None


def _rounded(roll: float) -> float:
    return round(roll / STEP) % 8 * STEP
