"""Proposing faces from small-scale views: of what has changed, and now and then of everything."""

import math

from depthface_ros.arrays import Array
from depthface_ros.detectors.base import Detector, DetectorSettings
from depthface_ros.face import FACE_HEIGHT_M, Detection
from depthface_ros.pipeline.search.changes import ChangeMap
from depthface_ros.pipeline.search.depth_shape import Shape, shape_under
from depthface_ros.pipeline.search.roll import STEP
from depthface_ros.pipeline.search.tiles import Tile, tiles_over
from depthface_ros.pipeline.search.verifier import distinct
from depthface_ros.pipeline.search.views import View, detect_in
from depthface_ros.rgbd.frame import Frame

#: What has changed is scanned on every third frame at 30 Hz, and everything on every 14th.
SCAN_EVERY_S, SWEEP_EVERY_S = 0.09, 0.45
# A turn of this much brings a whole face into view, so the scan does not wait.
MAX_UNSCANNED_RAD = 0.04
# More of the picture changes in 1/30 s only at a cut to another scene.
CUT_SHARE = 0.12
# Cuts that follow each other this soon are unrelated stills, which may differ very little.
STILLS_S = 0.4
# Faces that are nearer than the limit are cheap, so they are shown this much larger than needed.
MARGIN = 1.4
# Where depth shows a head, an answer may be this many times weaker.
HEAD_WEIGHT = 2.5
MAX_WEAK_PROPOSALS = 12
#: A proposal this near the edge, in its own sides, may be coming into view.
EDGE = 0.1


class Scanner:
    def __init__(self, proposer: Detector[DetectorSettings], max_range_m: float,
                 head_size_m: tuple[float, float]) -> None:
        self._proposer, self._max_range_m, self._head_size_m = proposer, max_range_m, head_size_m
        # An adult's face is twice the smallest that head_size keeps by default.
        self._face_m = min(2.1 * head_size_m[0], FACE_HEIGHT_M) or FACE_HEIGHT_M
        self._changes: ChangeMap | None = None
        self._unscanned_s = self._unswept_s = 0.0
        self._uncut_s, self._is_stills = math.inf, False
        #: Whether the last frame showed another scene than the one before it.
        self.saw_cut = False

    def due_tiles(self, frame: Frame, elapsed_s: float, camera_pose: Array,
                  known: list[Detection], is_urgent: bool) -> list[Tile]:
        self._unscanned_s += elapsed_s
        self._unswept_s += elapsed_s
        self._uncut_s += elapsed_s
        self.saw_cut = False
        if elapsed_s and self._changes:
            if self._changes.is_sudden(frame, camera_pose, CUT_SHARE * max(30 * elapsed_s, 1)):
                self._is_stills, self._uncut_s = self._uncut_s < STILLS_S, 0.0
            self.saw_cut = not self._uncut_s or (self._is_stills and self._uncut_s < STILLS_S)
            if not self.saw_cut and self._unswept_s < SWEEP_EVERY_S:
                is_urgent |= self._changes.turned_by(camera_pose) > MAX_UNSCANNED_RAD
                if not is_urgent and self._unscanned_s < SCAN_EVERY_S:
                    return []
                self._unscanned_s = 0.0
                return tiles_over(self._changes.take(frame, camera_pose), frame,
                                  lambda range_m: self._scale_for(frame, range_m),
                                  self._proposer.scan_px, known)
        self._changes, self._unscanned_s, self._unswept_s = ChangeMap(frame, camera_pose), 0.0, 0.0
        return self.sweep(frame)

    def sweep(self, frame: Frame, range_m: float = math.inf) -> list[Tile]:
        return [Tile(frame.bounds, self._scale_for(frame, range_m))]

    def _scale_for(self, frame: Frame, range_m: float) -> float:
        """The scale at which the proposer notices a face at this range."""
        range_m = min(MARGIN * range_m, self._max_range_m)
        return min(self._proposer.scan_px * range_m / (self._face_m * frame.focal_px), 1)

    def propose(self, frame: Frame, tiles: list[Tile], roll: float, known: list[Detection]
                ) -> tuple[list[Detection], list[Detection]]:
        """The proposer's faces, and the weak answers that depth does not rule out."""
        proposer, threshold = self._proposer, self._proposer.settings.threshold
        # Between sweeps, a face that is only faintly there can wait, unless it is coming in.
        is_sweep = tiles == self.sweep(frame)
        lowest = proposer.hint_score / HEAD_WEIGHT if is_sweep else proposer.hint_score
        answers = detect_in(proposer, frame, [View.covering(*tile, roll) for tile in tiles], lowest)
        new = distinct([each for found in answers for each in found], known)
        weak = []
        for each in (each for each in new if each.score < threshold):
            if not (is_sweep or each.score >= threshold / 2
                    or each.box.touches_edge_of(frame.bounds, EDGE)):
                continue
            shape = shape_under(each.box, frame, self._head_size_m)
            if shape is Shape.HEAD and is_sweep:
                # A face that is rolled gets a weak answer too.
                weak += [each._replace(roll=roll + turn) for turn in (0, -STEP, STEP)]
            elif shape is not Shape.IMPOSSIBLE and each.score >= proposer.hint_score:
                weak.append(each)
        return [each for each in new if each.score >= threshold], weak[:MAX_WEAK_PROPOSALS]
