"""Following a known face by patch matching, which costs a fifth of a look by the detector."""

import cv2

from depthface_ros.arrays import Array
from depthface_ros.face import Detection
from depthface_ros.rgbd.frame import Frame

# The patch's side, and how far around the prediction it is looked for, in its own pixels.
SIDE, REACH = 16, 7
# Below this correlation the face has turned or is hidden, and the detector must look.
MIN_CORRELATION = 0.85


class Patch:
    def __init__(self, frame: Frame, face: Detection) -> None:
        self._face, self._time_ns = face, frame.tracking_time_ns
        # It leaves out the rim of the box, which is background.
        self._scale = 1.2 * SIDE / face.box.longer_side
        self._pixels = self._gray(frame, face.box.center, SIDE)

    def age_s(self, frame: Frame) -> float:
        return (frame.tracking_time_ns - self._time_ns) / 1e9

    def find(self, frame: Frame, near: tuple[float, float]) -> Detection | None:
        """The face, moved to where the frame shows it unchanged."""
        scores = cv2.matchTemplate(self._gray(frame, near, SIDE + 2 * REACH), self._pixels,
                                   cv2.TM_CCOEFF_NORMED)
        _, best, _, (x, y) = cv2.minMaxLoc(scores)
        if best < MIN_CORRELATION or not (0 < x < 2 * REACH and 0 < y < 2 * REACH):
            return None
        dx = (x + _peak(*scores[y, x - 1:x + 2].tolist()) - REACH) / self._scale
        dy = (y + _peak(*scores[y - 1:y + 2, x].tolist()) - REACH) / self._scale
        old_x, old_y = self._face.box.center
        return self._face.mapped(1, 1, near[0] + dx - old_x, near[1] + dy - old_y)._replace(
            is_carried=True)

    def _gray(self, frame: Frame, center: tuple[float, float], side: int) -> Array:
        # Read at twice the size and averaged, or fine detail would alias.
        gray = cv2.cvtColor(frame.crop(center, 2 * self._scale, (2 * side, 2 * side)),
                            cv2.COLOR_BGR2GRAY)
        return cv2.resize(gray, (side, side), interpolation=cv2.INTER_AREA)


def _peak(before: float, at: float, after: float) -> float:
    """Where a parabola through three scores is highest."""
    return (after - before) / (2 * max(2 * at - before - after, 1e-6))
