"""Closer looks at leads, each dearer than the last, until the answer is plain."""


from depthface_ros.boxes import Box
from depthface_ros.detectors.base import Detector, DetectorSettings
from depthface_ros.face import Detection
from depthface_ros.pipeline.search.hints import is_shaped_like_a_head
from depthface_ros.pipeline.search.leads import Scores
from depthface_ros.pipeline.search.looks import is_whole, look, tile_round
from depthface_ros.pipeline.search.upright import MIN_ROLL_DEGREES, look_upright, roll_degrees
from depthface_ros.rgbd.frame import Frame

# A glance is cheap and settles clear cases; a stare is as good as the whole frame.
# Each is the face's size in units of the detector's best_px, and the window's in faces.
GLANCE, STARE = (1.0, 1.6), (1.6, 1.75)
GROWTH = 1.5


class Examiner:
    def __init__(self, detector: Detector[DetectorSettings]) -> None:
        self._detector, self._scores = detector, Scores.of(detector)
        #: What a lead usually costs: a glance, and now and then more.
        self.pixels_a_lead = 1.5 * (GLANCE[1] * detector.best_px) ** 2

    def examine(self, frame: Frame, leads: list[Detection], promising: float) -> list[Detection]:
        """The detector's closer opinion of each lead; a second one where a score is promising."""
        seen, doubtful, scores = [], [], self._scores
        for lead, (best, whole) in zip(leads, self._look_at(frame, leads, *GLANCE), strict=True):
            # What was a face before has less to prove.
            enough = scores.face if lead.score >= scores.sure else scores.sure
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
        if face.score >= self._scores.face:
            return face
        tile = tile_round(face.box, frame, STARE[0] * self._detector.best_px, STARE[1])
        found = look_upright(self._detector, frame, face, tile, self._scores.sure)
        return _best_on(face.box, found) or face

    def _look_at(self, frame: Frame, leads: list[Detection], zoom: float,
                 context: float) -> list[tuple[Detection | None, bool]]:
        """The face on each lead, and whether all of it was in view."""
        if not leads:
            return []
        face_px = zoom * self._detector.best_px
        tiles = [tile_round(lead.box, frame, face_px, context) for lead in leads]
        looks, answers = look(self._detector, frame, tiles, self._scores.hint), []
        for lead, tile, found in zip(leads, tiles, looks, strict=True):
            best = _best_on(lead.box, found)
            answers.append((best, best is not None and is_whole(best.box, tile.box, frame)))
        return answers


def _best_on(box: Box, found: list[Detection]) -> Detection | None:
    return max((d for d in found if d.box.iou(box) > 0.05), default=None,
               key=lambda d: d.score * d.box.iou(box))
