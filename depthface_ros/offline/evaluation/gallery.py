"""Crops of what the configured pipeline got wrong or threw out."""

import base64
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

import cv2
import numpy as np

from depthface_ros.boxes import Box
from depthface_ros.face import FACE_DEPTH_M, Face, Result
from depthface_ros.filters.base import Filter
from depthface_ros.offline.evaluation.labels import ImageLabels
from depthface_ros.offline.evaluation.matching import MIN_IOU, Matches, is_on_picture
from depthface_ros.outputs.labels import against, near_miss_label, rejection_label
from depthface_ros.outputs.pictures import depth_picture
from depthface_ros.rgbd.frame import Frame

KINDS = 'False', 'Missed', 'Rejected'
MAX_EXHIBITS = 300
SIDE = 120


class Exhibit(NamedTuple):
    source: str
    reasons: list[str]
    jpeg_base64: str


class Gallery:
    def __init__(self, filters: Mapping[str, Filter[object]]) -> None:
        self._filters = filters
        self.exhibits: dict[str, list[Exhibit]] = {kind: [] for kind in KINDS}
        self.totals: Counter[str] = Counter()

    def add(self, source: str, frame: Frame, result: Result, labels: ImageLabels,
            matches: Matches) -> None:
        entries = []
        for detection in matches.false:
            face = next(face for face in result.faces if face.box == detection.box)
            what = 'A picture' if is_on_picture(detection, labels) else 'No labelled face'
            why = 'passed the filters' if face.checked else 'depth could not tell'
            entries.append(('False', face.box, [f'{what}; {why}', f'score {face.score:.2f}',
                                                *self._passed(face)]))
        for missed in matches.missed:
            entries.append(('Missed', missed.box, _why_missed(missed.box, result)))
        entries += [('Rejected', each.box, [' '.join(rejection_label(each)),
                                            f'score {each.score:.2f}'])
                    for each in result.rejected]
        for kind, box, reasons in entries:
            self.totals[kind] += 1
            if self.totals[kind] <= MAX_EXHIBITS:
                self.exhibits[kind].append(Exhibit(source, reasons, _crops(frame, box)))

    def _passed(self, face: Face) -> list[str]:
        return [f'{name} {against(value, self._filters[name].limit_for(value, face.score))}'
                for name, value in face.values.items() if value is not None]


def _why_missed(box: Box, result: Result) -> list[str]:
    assert result.explanation
    size = f'{box.longer_side:.0f} px'
    for rejection in result.rejected:
        if rejection.box.iou(box) >= MIN_IOU:
            return [f'Rejected by {" ".join(rejection_label(rejection))}', size]
    for miss in result.explanation.near_misses:
        if miss.box.iou(box) >= MIN_IOU:
            return [f'Scored too low: {near_miss_label(miss)}', size]
    return ['No detection fits', size]


def _crops(frame: Frame, box: Box) -> str:
    """Colour beside depth, whose shades span a head and what is just behind it."""
    side = 1.8 * box.longer_side
    scale, window = SIDE / side, Box.around(*box.center, side, side)
    metres = frame.metres(window, (SIDE, SIDE))
    middle = metres[SIDE // 3:-SIDE // 3, SIDE // 3:-SIDE // 3]
    valid = middle[np.isfinite(middle)]
    z = float(np.median(valid)) if len(valid) else frame.range_of(box)
    crops = [np.array(frame.crop(box.center, scale, (SIDE, SIDE), outside=0)),
             depth_picture(metres, max(z - FACE_DEPTH_M, z / 2), z + 2 * FACE_DEPTH_M)]
    x0, y0, x1, y1 = (round(value * scale) for value in box.moved(-window.x0, -window.y0))
    for crop in crops:
        cv2.rectangle(crop, (x0, y0), (x1, y1), (0, 255, 255))
    return base64.b64encode(cv2.imencode('.jpg', np.hstack(crops))[1].tobytes()).decode()
