"""A face cut out of its frame: upright, with level eyes, or aligned for a recogniser."""

import cmath
import math
from typing import Literal

import numpy as np

from depthface_ros.arrays import Array
from depthface_ros.errors import FrameError
from depthface_ros.face import Face
from depthface_ros.rgbd.frame import Frame, check_size

Alignment = Literal['five_point', 'eyes', 'upright']
#: Where ArcFace and the recognisers after it expect the five landmarks, as x + iy.
TEMPLATE_SIDE = 112
TEMPLATE = np.array([38.2946 + 51.6963j, 73.5318 + 51.5014j, 56.0252 + 71.7366j,
                     41.5493 + 92.3655j, 70.7299 + 92.2041j])
# As a share of the box. In a profile, the eyes are too close together to give a line.
MIN_EYE_GAP = 0.15


def crop_face(frame: Frame, face: Face, size: int = TEMPLATE_SIDE,
              align: Alignment = 'five_point') -> Array:
    """A new square BGR image. What lies outside the frame is black.

    five_point fits the landmarks to the usual template. upright gives the face's box the right way
    up, scaled, centred and padded with black, and eyes turns that until the eyes are level.
    """
    check_size(size, size)
    points = [complex(*point) for point in face.landmarks]
    if align == 'five_point':
        if len(points) != len(TEMPLATE):
            raise FrameError("five_point needs landmarks, which this detector does not give. Use "
                             "retinaface, yunet or mtcnn, or align='upright'")
        # With points as complex numbers, a similarity transform is a straight line.
        template = (TEMPLATE / TEMPLATE_SIDE - (0.5 + 0.5j)) * size
        turn, middle = np.linalg.lstsq(np.c_[template, np.ones(5)], points, rcond=None)[0].tolist()
        return np.array(frame.crop((middle.real, middle.imag), 1 / abs(turn), (size, size),
                                   -cmath.phase(turn), outside=0))
    if align not in ('eyes', 'upright'):
        raise FrameError(f'align must be five_point, eyes or upright, not {align!r}')
    roll = _eye_roll(face, points) if align == 'eyes' else face.roll
    box, sin, cos = face.box, math.sin(face.roll), math.cos(face.roll)
    sides = (math.hypot(box.width * cos, box.height * sin),
             math.hypot(box.width * sin, box.height * cos))
    scale = size / max(sides)
    width, height = (max(round(side * scale), 1) for side in sides)
    left, top = (size - width) // 2, (size - height) // 2
    image = np.zeros((size, size, 3), np.uint8)
    image[top:top + height, left:left + width] = frame.crop(box.center, scale, (width, height),
                                                            roll, outside=0)
    return image


def _eye_roll(face: Face, points: list[complex]) -> float:
    eyes = points[1] - points[0] if len(points) > 1 else 0j
    across = (eyes * cmath.exp(1j * face.roll)).real
    return -cmath.phase(eyes) if across > MIN_EYE_GAP * face.box.longer_side else face.roll
