"""Why a frame gave its result: where the detectors looked, what they nearly saw, and segments."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

import numpy as np

from depthface_ros.candidate import BODY_CELLS, BODY_SIDES, Candidate
from depthface_ros.detectors.base import Detector, DetectorSettings
from depthface_ros.face import Explanation, Look, NearMiss, Segment
from depthface_ros.pipeline.search.verifier import SAME_FACE_IOU
from depthface_ros.pipeline.search.views import READINGS, Reading
from depthface_ros.rgbd.frame import crop_to_image

# More would hide the picture.
MAX_NEAR_MISSES, MIN_SCORE = 8, 0.1


@contextmanager
def recorded(is_wanted: bool) -> Iterator[list[Reading] | None]:
    token = READINGS.set([] if is_wanted else None)
    try:
        yield READINGS.get()
    finally:
        READINGS.reset(token)


def explanation_of(readings: list[Reading], candidates: list[Candidate],
                   detector: Detector[DetectorSettings]) -> Explanation:
    segments = []
    for each in candidates:
        # The filters report a segmenter that raises.
        with suppress(Exception):
            segments.append(Segment(each.box, each.frame.lens.project(each.body),
                                    BODY_SIDES / BODY_CELLS * each.box.longer_side))
    return Explanation(list(map(_look, readings)), _near_misses(readings, candidates, detector),
                       segments)


def _look(reading: Reading) -> Look:
    view, matrix = reading.view, crop_to_image(*reading.view)
    corners = np.multiply([(0, 0), (1, 0), (1, 1), (0, 1)], view.size) @ matrix[:, :2].T
    return Look(tuple(map(tuple, (corners + matrix[:, 2]).tolist())),
                reading.detector.scan_px / view.scale if reading.is_scan else 0.0)


def _near_misses(readings: list[Reading], candidates: list[Candidate],
                 detector: Detector[DetectorSettings]) -> list[NearMiss]:
    """For each place, the answer that settled it: the detector's, and a close look's."""
    answers = sorted((reading.detector is not detector, reading.is_scan, -each.score, each.box)
                      for reading in readings for each in reading.answers
                      if each.score >= MIN_SCORE)
    taken, misses = [each.box for each in candidates], []
    for is_proposal, _, negated, box in answers:
        if all(box.overlap(other) < SAME_FACE_IOU for other in taken):
            taken.append(box)
            # A face at a new roll needs the higher score.
            limit = next((each for each in (detector.settings.threshold, detector.sure_score)
                          if each > -negated), None)
            misses.append(NearMiss(box, -negated, None if is_proposal else limit))
    return sorted(misses, key=lambda each: -each.score)[:MAX_NEAR_MISSES]
