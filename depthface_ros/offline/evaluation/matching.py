"""Which detections find a labelled face, and which are false."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from depthface_ros.face import Detection
from depthface_ros.offline.evaluation.labels import ImageLabels, LabelledFace

MAX_EYE_ERROR = 0.35
MIN_IOU = 0.35
ON_PICTURE_IOU = 0.3
ON_IGNORED_OVERLAP = 0.3
# Where the eyes lie in a box, for detectors that give no landmarks.
EYES_IN_BOX = (0.3, 0.4), (0.7, 0.4)


class Matches(NamedTuple):
    true: list[Detection]
    false: list[Detection]
    missed: list[LabelledFace]

    @property
    def found(self) -> int:
        return len(self.true)


def match(detections: Sequence[Detection], labels: ImageLabels) -> Matches:
    """Best score first, each takes the face that it fits best; a second on one face is false."""
    missed, true, false = list(labels.faces), [], []
    for detection in sorted(detections, key=lambda d: -d.score):
        fits = [_fit(detection, face) for face in missed]
        if fits and max(fits) >= 1:
            del missed[fits.index(max(fits))]
            true.append(detection)
        elif is_on_picture(detection, labels) or all(
                detection.box.overlap(head) < ON_IGNORED_OVERLAP for head in labels.ignored):
            false.append(detection)
    return Matches(true, false, missed)


def is_on_picture(detection: Detection, labels: ImageLabels) -> bool:
    return any(detection.box.iou(picture) >= ON_PICTURE_IOU for picture in labels.pictures)


def _fit(detection: Detection, face: LabelledFace) -> float:
    """1 or more is a match, by the eyes where they are labelled and by overlap where not."""
    box = detection.box
    if not face.eyes:
        return box.iou(face.box) / MIN_IOU
    eyes = detection.landmarks[:2] or tuple(
        (box.x0 + x * box.width, box.y0 + y * box.height) for x, y in EYES_IN_BOX)
    # Data sets disagree on whose left the left eye is.
    error = min(max(map(math.dist, order, face.eyes)) for order in (eyes, eyes[::-1]))
    return 2 - error / math.dist(*face.eyes) / MAX_EYE_ERROR
