"""Looking at a rolled face the right way up, as detectors are trained on upright ones."""

import math

import cv2
import numpy as np

from depthface_ros.boxes import Box
from depthface_ros.detectors.base import Detector, DetectorSettings
from depthface_ros.face import Detection
from depthface_ros.pipeline.search.tiles import Tile
from depthface_ros.rgbd.frame import Frame

MIN_ROLL_DEGREES = 15
# A detector that is unsure of a rolled face draws its landmarks too upright, or wildly turned.
ROLL_GAIN, MAX_TURN_DEGREES = 1.3, 55


def roll_degrees(face: Detection) -> float:
    """Of the line from eyes to mouth, which holds in a profile too; 0 without landmarks."""
    if len(face.landmarks) != 5:
        return 0.0
    across, down = (c + d - a - b for a, b, _, c, d in zip(*face.landmarks, strict=True))
    return math.degrees(math.atan2(across, down))


def look_upright(detector: Detector[DetectorSettings], frame: Frame, face: Detection, tile: Tile,
                 threshold: float) -> list[Detection]:
    """What the detector finds in `tile` once `face` is upright; nothing if it already is."""
    roll = roll_degrees(face)
    if abs(roll) < MIN_ROLL_DEGREES:
        return []
    box = tile.box
    size = round(box.width * tile.scale), round(box.height * tile.scale)
    center = tuple(np.subtract(face.box.center, box[:2]) * tile.scale)
    turn = cv2.getRotationMatrix2D(
        center, -min(max(roll * ROLL_GAIN, -MAX_TURN_DEGREES), MAX_TURN_DEGREES), 1)
    image = cv2.warpAffine(frame.bgr(box, size), turn, size, borderMode=cv2.BORDER_REPLICATE)
    back = cv2.invertAffineTransform(turn) / tile.scale
    back[:, 2] += np.array(box[:2])

    found = []
    for upright in detector.detect(image, threshold):
        points = np.array([upright.box.center, *upright.landmarks]) @ back[:, :2].T + back[:, 2]
        # The box round the face's oval, not round its turned corners.
        sides = np.linalg.norm(back[:, :2] * (upright.box.width, upright.box.height), axis=1)
        middle, *landmarks = points.tolist()
        found.append(Detection(Box.around(*middle, *sides.tolist()), upright.score,
                               tuple(map(tuple, landmarks))))
    return found
