"""Look closely where faces just were, and now and then scan for new ones."""

import math
from collections.abc import Iterable
from typing import Any

from depthface_ros.boxes import Box
from depthface_ros.detectors.base import Detector, without_overlaps
from depthface_ros.face import Detection
from depthface_ros.frame import Frame
from depthface_ros.search.hints import could_be_a_head, is_shaped_like_a_head
from depthface_ros.search.looks import is_whole, look, tile_round, useful_scale
from depthface_ros.search.plan import ScanPlanner
from depthface_ros.search.tiles import Tile
from depthface_ros.search.upright import MIN_ROLL_DEGREES, look_upright, roll_degrees
from depthface_ros.tracking import Track

SCAN_EVERY_FRAMES, SCAN_EVERY_S = 3, 0.09
FOLLOW_MISSED_FRAMES = 2
# A glance is cheap and settles clear cases; a stare is as good as the whole frame.
# Each is the face's size in units of the detector's best_px, and the window's in faces.
GLANCE, STARE = (1.0, 1.6), (1.6, 1.75)
# A score this share of the way from the threshold to 1 needs no second opinion.
SURE = 0.5
# Most scans of a video read only what has changed. A thorough one reads all, and lets depth vouch
# for hints this much fainter, as rolled and blurred faces give.
THOROUGH_EVERY_SCANS, FAINT = 5, 0.25
MAX_WEAK_HINTS = 8
SAME_FACE_IOU = 0.3
GROWTH = 1.5


class GuidedSearch:
    def __init__(self, detector: Detector[Any], max_range_m: float) -> None:
        self._detector = detector
        self._threshold: float = detector.settings.threshold
        self._hint = min(detector.hint_score, self._threshold)
        self._suspect = math.sqrt(self._hint * self._threshold)
        self._sure = self._threshold + SURE * (1 - self._threshold)
        self._planner = ScanPlanner(detector.scan_px, detector.call_px, max_range_m)
        self._suspects: list[Detection] = []
        self._scans = self._frames_unscanned = 0
        self._seconds_unscanned = math.inf

    def find(self, frame: Frame, tracks: list[Track], elapsed_s: float | None) -> list[Detection]:
        """`elapsed_s` is the time since the last frame: None or 0 where this is no video."""
        followed = [track for track in tracks if track.missed <= FOLLOW_MISSED_FRAMES]
        expected = [
            Detection(track.expected_box(frame.stamp_ns), 0 if track.missed else track.score)
            for track in followed
        ]
        leads = _apart(expected + self._suspects if elapsed_s else [], [], frame)
        if self._is_crowd(frame, leads):
            return self._read_whole(frame)
        seen = self._examine(frame, leads, self._threshold)

        self._frames_unscanned += 1
        self._seconds_unscanned += elapsed_s or math.inf
        # A clear face that is gone at once, and not over the edge, has jumped: the camera jerked.
        jumped = any(lead.score >= self._sure and not _touches_edge(lead.box, frame)
                     and not any(lead.box.iou(d.box) for d in seen) for lead in leads)
        entering: list[Detection] = []
        if (jumped or self._frames_unscanned >= SCAN_EVERY_FRAMES
                or self._seconds_unscanned >= SCAN_EVERY_S):
            self._frames_unscanned, self._seconds_unscanned = 0, 0.0
            self._scans = self._scans + 1 if elapsed_s else 0
            clear, hints = self._scan(frame, seen,
                                      jumped or self._scans % THOROUGH_EVERY_SCANS == 0)
            if self._is_crowd(frame, leads + hints):
                return self._read_whole(frame)
            seen += clear + self._examine(frame, hints, self._suspect)
            # A closer look has less context, and cannot overrule a scan that was sure.
            sure = [hint for hint in hints if hint.score >= self._sure]
            seen += _apart(sure, [d for d in seen if d.score >= self._threshold], frame)
            entering = [hint for hint in hints
                        if hint.score >= self._hint and _touches_edge(hint.box, frame)]

        seen = without_overlaps(seen)
        # What was nearly a face, or may be coming into view, often is one on the next frame.
        faces = [d for d in seen if d.score >= self._threshold]
        near_misses = [d for d in seen if d.score >= self._suspect]
        self._suspects = _apart(near_misses + entering, faces, frame)
        return faces

    def _is_crowd(self, frame: Frame, leads: list[Detection]) -> bool:
        """Whether a look at each would cost more than reading the whole frame."""
        return len(leads) * 1.5 * (GLANCE[1] * self._detector.best_px) ** 2 > frame.bounds.area

    def _read_whole(self, frame: Frame) -> list[Detection]:
        self._suspects, self._frames_unscanned, self._seconds_unscanned = [], 0, 0.0
        return self._detector.detect(frame.bgr(), self._threshold)

    def _scan(self, frame: Frame, known: list[Detection],
              is_thorough: bool) -> tuple[list[Detection], list[Detection]]:
        """New faces that need no closer look, and hints that do."""
        tiles = self._planner.plan(frame, only_new=not is_thorough)
        lowest = self._hint * (FAINT if is_thorough else 1)
        clear: list[Detection] = []
        hints: list[Detection] = []
        for tile, detections in zip(tiles, look(self._detector, frame, tiles, lowest), strict=True):
            for hint in detections:
                (clear if self._is_clear(hint, tile, frame) else hints).append(hint)
        clear = _apart(clear, known, frame)
        hints.sort(key=lambda hint: -hint.score)
        strong = _apart([h for h in hints if h.score >= self._threshold], known + clear, frame)
        weak = (h for h in hints if h.score < self._threshold and self._is_plausible(h, frame))
        return clear, strong + _apart(weak, known + clear + strong, frame, MAX_WEAK_HINTS)

    def _is_plausible(self, hint: Detection, frame: Frame) -> bool:
        test = could_be_a_head if hint.score >= self._hint else is_shaped_like_a_head
        return test(hint.box, frame)

    def _is_clear(self, hint: Detection, tile: Tile, frame: Frame) -> bool:
        """Whether a closer look would show nothing more."""
        if hint.score < self._threshold or not is_whole(hint.box, tile.box, frame):
            return False
        is_large = hint.box.longer_side * tile.scale >= 0.6 * self._detector.best_px
        return (is_large and hint.score >= self._sure) or tile.scale >= useful_scale(frame)

    def _examine(self, frame: Frame, leads: list[Detection], promising: float) -> list[Detection]:
        """The detector's closer opinion of each lead; a second one where a score is promising."""
        seen, doubtful = [], []
        glances = self._look_at(frame, leads, *GLANCE)
        for lead, (best, whole) in zip(leads, glances, strict=True):
            # What was a face before has less to prove.
            enough = self._threshold if lead.score >= self._sure else self._sure
            # A box that has suddenly grown may have swallowed a neighbour.
            grew = best and best.box.area > GROWTH * lead.box.area and best.score < lead.score
            if best and whole and best.score >= enough and not grew:
                seen.append(best)
            elif lead.score >= promising or (best and (
                    best.score >= promising or abs(roll_degrees(best)) >= MIN_ROLL_DEGREES
                    or is_shaped_like_a_head(lead.box, frame))):
                doubtful.append(best or lead)
            elif best:
                seen.append(best)
        stares = self._look_at(frame, doubtful, *STARE)
        return seen + [self._upright(frame, best) for best, _ in stares if best]

    def _upright(self, frame: Frame, face: Detection) -> Detection:
        """A last chance for a near miss that seems to be rolled."""
        if face.score >= self._threshold:
            return face
        tile = tile_round(face.box, frame, STARE[0] * self._detector.best_px, STARE[1])
        return (
            _best_on(face.box, look_upright(self._detector, frame, face, tile, self._sure)) or face
        )

    def _look_at(self, frame: Frame, leads: list[Detection], zoom: float,
                 context: float) -> list[tuple[Detection | None, bool]]:
        """The face on each lead, and whether all of it was in view."""
        if not leads:
            return []
        face_px = zoom * self._detector.best_px
        tiles = [tile_round(lead.box, frame, face_px, context) for lead in leads]
        answers = []
        for lead, tile, found in zip(leads, tiles, look(self._detector, frame, tiles, self._hint),
                                     strict=True):
            best = _best_on(lead.box, found)
            answers.append((best, best is not None and is_whole(best.box, tile.box, frame)))
        return answers


def _best_on(box: Box, found: list[Detection]) -> Detection | None:
    return max((d for d in found if d.box.iou(box) > 0.05), default=None,
               key=lambda d: d.score * d.box.iou(box))


def _touches_edge(box: Box, frame: Frame) -> bool:
    padded = box.padded(0.1 * box.longer_side)
    return padded.clipped(frame.bounds) != padded


def _apart(leads: Iterable[Detection], known: list[Detection], frame: Frame,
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
