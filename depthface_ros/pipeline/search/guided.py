"""Look closely where faces just were, and now and then scan for new ones."""

import math

from depthface_ros.detectors.base import Detector, DetectorSettings, without_overlaps
from depthface_ros.face import Detection
from depthface_ros.pipeline.search.examining import Examiner
from depthface_ros.pipeline.search.leads import Scores, apart
from depthface_ros.pipeline.search.scanning import Scanner
from depthface_ros.pipeline.tracking import Track
from depthface_ros.rgbd.frame import Frame

SCAN_EVERY_FRAMES, SCAN_EVERY_S = 3, 0.09
THOROUGH_EVERY_SCANS = 5
FOLLOW_MISSED_FRAMES = 2


class GuidedSearch:
    def __init__(self, detector: Detector[DetectorSettings], max_range_m: float) -> None:
        self._detector, self._scores = detector, Scores.of(detector)
        self._scanner, self._examiner = Scanner(detector, max_range_m), Examiner(detector)
        self._suspects: list[Detection] = []
        self._scans = self._frames_unscanned = 0
        self._seconds_unscanned = math.inf

    def find(self, frame: Frame, tracks: list[Track], elapsed_s: float | None) -> list[Detection]:
        """`elapsed_s` is the time since the last frame: None or 0 where this is no video."""
        scores = self._scores
        expected = [
            Detection(track.expected_box(frame.stamp_ns), 0 if track.missed else track.score)
            for track in tracks if track.missed <= FOLLOW_MISSED_FRAMES]
        leads = apart(expected + self._suspects if elapsed_s else [], [], frame)
        if self._is_crowd(frame, leads):
            return self._read_whole(frame)
        seen = self._examiner.examine(frame, leads, scores.face)

        self._frames_unscanned += 1
        self._seconds_unscanned += elapsed_s or math.inf
        # A clear face that is gone at once, and not over the edge, has jumped: the camera jerked.
        jumped = any(lead.score >= scores.sure
                     and not lead.box.touches_edge_of(frame.bounds, 0.1)
                     and not any(lead.box.iou(d.box) for d in seen) for lead in leads)
        entering: list[Detection] = []
        if (jumped or self._frames_unscanned >= SCAN_EVERY_FRAMES
                or self._seconds_unscanned >= SCAN_EVERY_S):
            self._frames_unscanned, self._seconds_unscanned = 0, 0.0
            self._scans = self._scans + 1 if elapsed_s else 0
            is_thorough = jumped or self._scans % THOROUGH_EVERY_SCANS == 0
            clear, hints = self._scanner.scan(frame, seen, is_thorough)
            if self._is_crowd(frame, leads + hints):
                return self._read_whole(frame)
            seen += clear + self._examiner.examine(frame, hints, scores.suspect)
            # A closer look has less context, and cannot overrule a scan that was sure.
            sure = [hint for hint in hints if hint.score >= scores.sure]
            seen += apart(sure, [d for d in seen if d.score >= scores.face], frame)
            entering = [hint for hint in hints
                        if hint.score >= scores.hint
                        and hint.box.touches_edge_of(frame.bounds, 0.1)]

        seen = without_overlaps(seen)
        # What was nearly a face, or may be coming into view, often is one on the next frame.
        faces = [d for d in seen if d.score >= scores.face]
        near_misses = [d for d in seen if d.score >= scores.suspect]
        self._suspects = apart(near_misses + entering, faces, frame)
        return faces

    def _is_crowd(self, frame: Frame, leads: list[Detection]) -> bool:
        """Whether a look at each would cost more than reading the whole frame."""
        return len(leads) * self._examiner.pixels_a_lead > frame.bounds.area

    def _read_whole(self, frame: Frame) -> list[Detection]:
        self._suspects, self._frames_unscanned, self._seconds_unscanned = [], 0, 0.0
        return self._detector.detect(frame.bgr(), self._scores.face)
