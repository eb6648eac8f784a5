"""Crops of what the configured pipeline got wrong or threw out."""

import base64
from collections import Counter
from typing import NamedTuple

import cv2

from depthface_ros.boxes import Box
from depthface_ros.face import Result
from depthface_ros.offline.evaluation.labels import ImageLabels
from depthface_ros.offline.evaluation.matching import MIN_IOU, Matches, is_on_picture
from depthface_ros.outputs.drawing import rejection_label
from depthface_ros.rgbd.frame import Frame

KINDS = 'False', 'Missed', 'Rejected'
MAX_EXHIBITS = 300
SIDE = 144


class Exhibit(NamedTuple):
    source: str
    reason: str
    jpeg_base64: str


class Gallery:
    def __init__(self) -> None:
        self.exhibits: dict[str, list[Exhibit]] = {kind: [] for kind in KINDS}
        self.totals: Counter[str] = Counter()

    def add(self, source: str, frame: Frame, result: Result, labels: ImageLabels,
            matches: Matches) -> None:
        entries = []
        for detection in matches.false:
            face = next(face for face in result.faces if face.box == detection.box)
            what = 'a picture' if is_on_picture(detection, labels) else 'no labelled face'
            why = 'passed the filters' if face.checked else 'depth could not tell'
            size = f', {max(face.extent[:2]):.2f} m across' if face.extent else ''
            entries.append(('False', face.box, f'{what}; {why}; score {face.score:.2f}{size}'))
        for missed in matches.missed:
            reasons = [f'rejected by {rejection_label(rejection)}' for rejection in result.rejected
                       if rejection.box.iou(missed.box) >= MIN_IOU]
            reasons.append(f'no detection fits; {missed.box.longer_side:.0f} px')
            entries.append(('Missed', missed.box, reasons[0]))
        entries += [('Rejected', rejection.box,
                     f'{rejection_label(rejection)}; score {rejection.score:.2f}')
                    for rejection in result.rejected]
        for kind, box, reason in entries:
            self.totals[kind] += 1
            if self.totals[kind] <= MAX_EXHIBITS:
                self.exhibits[kind].append(Exhibit(source, reason, _crop(frame, box)))


def _crop(frame: Frame, box: Box) -> str:
    side = 1.8 * box.longer_side
    scale, window = SIDE / side, Box.around(*box.center, side, side)
    to_crop = cv2.getRotationMatrix2D((0, 0), 0, scale)
    to_crop[:, 2] = -window.x0 * scale, -window.y0 * scale
    crop = cv2.warpAffine(frame.bgr(), to_crop, (SIDE, SIDE))
    x0, y0, x1, y1 = (round(value * scale) for value in box.moved(-window.x0, -window.y0))
    cv2.rectangle(crop, (x0, y0), (x1, y1), (0, 255, 255))
    return base64.b64encode(cv2.imencode('.jpg', crop)[1].tobytes()).decode()
