"""Leads: detections and predictions that say where a face may be."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from depthface_ros.detectors.base import Detector, DetectorSettings
from depthface_ros.face import Detection
from depthface_ros.rgbd.frame import Frame

SAME_FACE_IOU = 0.3


class Scores(NamedTuple):
    """What a detector's score is worth, in rising order."""

    #: A closer look.
    hint: float
    #: A second closer look, and another on the next frame.
    suspect: float
    face: float
    #: No second opinion.
    sure: float

    @classmethod
    def of(cls, detector: Detector[DetectorSettings]) -> 'Scores':
        face = detector.settings.threshold
        hint = min(detector.hint_score, face)
        return cls(hint, math.sqrt(hint * face), face, (face + 1) / 2)


def apart(leads: Iterable[Detection], known: list[Detection], frame: Frame,
          limit: float = math.inf) -> list[Detection]:
    """The leads in view that are on neither a known face nor an earlier lead."""
    kept = list(known)
    for lead in leads:
        if lead.box.clipped(frame.bounds).area >= 4 and all(
                lead.box.iou(other.box) <= SAME_FACE_IOU for other in kept):
            kept.append(lead)
            if len(kept) - len(known) >= limit:
                break
    return kept[len(known):]
