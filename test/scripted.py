"""A detector that finds painted markers, so that a test decides every score.

A marker is a reddish square with a green mouth. Its blue level is its score.
"""

import math
from functools import cache

import cv2
import numpy as np

from depthface_ros import Frame, Pipeline
from depthface_ros.boxes import Box
from depthface_ros.demo.scene.rendering import KINECT
from depthface_ros.detectors.base import Detector, DetectorSettings
from depthface_ros.face import Detection
from depthface_ros.pipeline.search.full import FullSearch
from depthface_ros.pipeline.search.guided import GuidedSearch
from depthface_ros.pipeline.search.scanner import Scanner
from depthface_ros.pipeline.search.verifier import Verifier
from support import PERIOD_NS, START_NS


class Markers(Detector):
    """It sees markers from 12 pixels. `script(score, tilt, side, image)` may change a score."""

    scan_px, best_px, hint_score, context = 16, 64, 0.1, 1.5

    def __init__(self, script=None):
        super().__init__(DetectorSettings())
        self.script = script or (lambda score, tilt, side, image: score * (abs(tilt) < 50))
        self.shapes = []

    def detect(self, bgr, threshold):
        self.shapes.append(bgr.shape[:2])
        blue, green, red = cv2.split(bgr.astype(np.int16))
        skin, mouth = red - green > 90, green - red > 90
        found = []
        for outline in cv2.findContours((skin | mouth).view(np.uint8), cv2.RETR_EXTERNAL,
                                        cv2.CHAIN_APPROX_SIMPLE)[0]:
            x, y, width, height = cv2.boundingRect(outline)
            inside, box = np.s_[y:y + height, x:x + width], Box(x, y, x + width, y + height)
            if box.longer_side < 12 or not skin[inside].any():
                continue
            rows, columns = mouth[inside].nonzero()
            dx, dy = (columns.mean() + 0.5 - width / 2, rows.mean() + 0.5 - height / 2) if len(
                rows) else (0, 1)
            score = self.script(np.median(blue[inside][skin[inside]]) / 250,
                                math.degrees(math.atan2(dx, dy)), box.longer_side, bgr)
            points = [(box.center[0] + along * dx + across * dy,
                       box.center[1] + along * dy - across * dx)
                      for along, across in ((-1, -1), (-1, 1), (0, 0), (1, -1), (1, 1))]
            found += [Detection(box, float(score), tuple(points))] * bool(score >= threshold)
        return found


@cache
def _wall(seed):
    grey = cv2.resize(np.random.default_rng(seed).integers(35, 110, (24, 32), np.uint8), (640, 480))
    return cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR)


def marker(x, y, z=2.0, score=0.98, roll=0, side=None, shirt=None, skin=100):
    return {'x': x, 'y': y, 'z': z, 'score': score, 'roll': roll, 'side': side or 100 / z,
            'shirt': shirt, 'skin': skin}


def painted(markers, index=0, wall_m=5.0, wall=0, **options):
    """Frame number `index` of a 30 Hz video."""
    color, depth = _wall(wall).copy(), np.full((480, 640), wall_m, np.float32)
    for each in markers:
        turn = cv2.getRotationMatrix2D((0, 0), each['roll'], each['side'] / 2)[:, :2]

        def fill(left, top, right, bottom, bgr, each=each, turn=turn):
            corners = np.array([(left, top), (right, top), (right, bottom), (left, bottom)])
            points = np.rint(16 * (corners @ turn.T + (each['x'] - 0.5, each['y'] - 0.5)))
            cv2.fillConvexPoly(color, points.astype(np.int32), bgr, shift=4)
            cv2.fillConvexPoly(depth, points.astype(np.int32), each['z'], shift=4)

        if each['shirt']:
            fill(-2, 1.5, 2, 6, each['shirt'])
        fill(-0.9, -1, 0.9, 1, (250 * each['score'], each['skin'], 255))
        fill(-0.5, 0.3, 0.5, 0.7, (0, 255, 0))
    return Frame(color, depth, KINECT, START_NS + index * PERIOD_NS, **options)


def scripted_pipeline(detector=None, proposer=None, head_size_m=(0.09, 0.36), **parameters):
    """With no filters, unless they are given. One detector serves both roles by default."""
    pipeline = Pipeline({'detector': 'viola_jones', 'filters': [], **parameters})
    pipeline.detector = detector = detector or Markers()
    roll, proposer = pipeline._roll, proposer or detector
    pipeline._search = FullSearch(detector, roll) if pipeline.config['search'] == 'full' else (
        GuidedSearch(Scanner(proposer, 6.0, head_size_m), Verifier(detector, proposer), roll))
    return pipeline
