"""Which of a scan's weak answers deserve a closer look."""

from depthface_ros.boxes import Box
from depthface_ros.rgbd.frame import Frame

# A scan's boxes are rough, so these are wider than any filter's limits.
PLAUSIBLE_M = 0.08, 0.42
TYPICAL_M = 0.11, 0.32
BEHIND_M = 0.15
# Of a 5 x 5 grid over twice the box: the middle, and the rim.
MIDDLE = 6, 7, 8, 11, 12, 13, 16, 17, 18
RIM = tuple(cell for cell in range(25) if cell not in MIDDLE)


def could_be_a_head(box: Box, frame: Frame) -> bool:
    """False only if nearly all depth under the box gives it an impossible size."""
    if frame.has_stale_depth:
        return True
    depths, per_metre = _grid(box, frame), box.longer_side / frame.focal_px
    low, high = PLAUSIBLE_M[0] / per_metre, PLAUSIBLE_M[1] / per_metre
    return sum(depths[cell] < low or depths[cell] > high for cell in MIDDLE) < 8


def is_shaped_like_a_head(box: Box, frame: Frame) -> bool:
    """True only if depth shows something of a head's size, with space on most sides."""
    depths = _grid(box, frame)
    center = depths[12]
    if not TYPICAL_M[0] < center * box.longer_side / frame.focal_px < TYPICAL_M[1]:
        return False
    return (sum(abs(depths[cell] - center) < BEHIND_M for cell in MIDDLE) >= 5
            and sum(not depths[cell] < center + BEHIND_M for cell in RIM) >= 9)


def _grid(box: Box, frame: Frame) -> list[float]:
    depths: list[float] = frame.metres(box.scaled(2), (5, 5)).ravel().tolist()
    return depths
