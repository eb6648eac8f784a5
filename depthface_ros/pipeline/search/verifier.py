"""The detector's close look at each proposal. Every published face has passed it."""

import math
from collections.abc import Sequence

from depthface_ros.detectors.base import Detector, DetectorSettings
from depthface_ros.face import Detection
from depthface_ros.pipeline.search.roll import roll_between, roll_of
from depthface_ros.pipeline.search.views import View, detect_in, read_whole
from depthface_ros.rgbd.frame import Frame

# A wide crop is this many faces across.
WIDE = 1.6
# A face that seems to be rolled by more than this is turned upright and read again.
MAX_TILT = math.radians(25)
# In clutter that is enlarged more than this, detectors see faces that are not there.
MAX_ENLARGEMENT = 2.4
SAME_FACE_IOU, INSIDE = 0.3, 0.8


class Verifier:
    def __init__(self, detector: Detector[DetectorSettings],
                 proposer: Detector[DetectorSettings]) -> None:
        self.detector, self._proposer = detector, proposer

    def centre(self, frame: Frame, rough: list[Detection]) -> list[Detection]:
        """A cheap look at a small crop finds where each face is, and drops most false proposals."""
        proposer = self._proposer
        return list(filter(None, _look(proposer, frame, rough,
                                       min(proposer.best_px, 3 * proposer.scan_px), WIDE)))

    def verify(self, frame: Frame, placed: list[Detection], centred: list[Detection],
               roll: float, known: Sequence[Detection] = ()) -> list[Detection]:
        """The detector's own detections, from crops that suit the pose.

        `roll` is the camera's, and `known` are the tracks, which have rolls of their own.
        """
        detector, threshold = self.detector, self.detector.settings.threshold
        faces = placed + distinct([each for each in centred
                                   if each.score >= self._proposer.settings.threshold / 2], placed)
        if not faces:
            return []
        # A crowd shares a third of the frame's pixels, until the crops would be too small.
        face_px = min(math.sqrt(frame.bounds.area / 3 / len(faces)) / detector.context,
                      detector.best_px)
        if face_px < detector.best_px / 2:
            return read_whole(detector, frame, roll, threshold)
        found, doubtful = [], []
        for face, seen in zip(faces, _look(detector, frame, faces, face_px, detector.context),
                              strict=True):
            best = seen or face._replace(score=0)
            is_tilted = roll_between(roll_of(best), best.roll) > MAX_TILT
            found += [seen] if seen else []
            if is_tilted or best.score < threshold <= max(face.score, 2 * best.score):
                doubtful.append(best._replace(roll=roll_of(best)) if is_tilted else best)
        # A second opinion: upright, and with the detail and context that the whole frame gives.
        for face in doubtful:
            own_px = face.box.longer_side if face.roll == roll else 0
            face_px = min(max(own_px, 1.2 * detector.best_px), 2 * detector.best_px)
            found += filter(None, _look(detector, frame, [face], face_px, 1.4 * detector.context))
        # Each roll that is tried is another chance for clutter, so a new roll must convince.
        found = [each for each in found if each.score >= threshold]
        return distinct([each for each in found if each.score >= detector.sure_score or any(
            roll_between(each.roll, usual) < MAX_TILT for usual in (
                roll, *(face.roll for face in known if face.box.iou(each.box) > SAME_FACE_IOU)))])


def _look(detector: Detector[DetectorSettings], frame: Frame, proposals: list[Detection],
          face_px: float, context: float) -> list[Detection | None]:
    if not proposals:
        return []
    side = 8 * round(face_px * context / 8)
    views = [View(each.box.center, min(face_px / each.box.longer_side, MAX_ENLARGEMENT),
                  (side, side), each.roll) for each in proposals]
    answers = detect_in(detector, frame, views, detector.hint_score, is_scan=False)
    return [max((each for each in found if each.box.iou(proposal.box) > SAME_FACE_IOU / 3
                 and each.box.clipped(frame.bounds).area), default=None,
                key=lambda each: each.score * each.box.iou(proposal.box))
            for proposal, found in zip(proposals, answers, strict=True)]


def distinct(detections: list[Detection], known: Sequence[Detection] = ()) -> list[Detection]:
    """Best first, without those that lie on a better or a known one.

    That includes a small box on the chin of a large face, which IoU alone would keep.
    Only a likely face does that, because weak answers are often huge.
    """
    kept = list(known)
    for each in sorted(detections, key=lambda each: -each.score):
        if all(each.box.iou(other.box) < SAME_FACE_IOU and (other.score < 0.5 or inside < INSIDE)
               for other in kept if (inside := each.box.overlap(other.box))):
            kept.append(each)
    return kept[len(known):]
