"""Propose, then verify.

Tracks and a scan propose faces. The detector verifies each on a crop.
"""

import math

from depthface_ros.arrays import Array
from depthface_ros.boxes import Box
from depthface_ros.face import Detection
from depthface_ros.pipeline.search.depth_shape import one_for_each_head
from depthface_ros.pipeline.search.patches import Patch
from depthface_ros.pipeline.search.roll import CameraRoll
from depthface_ros.pipeline.search.scanner import EDGE, SCAN_EVERY_S, Scanner
from depthface_ros.pipeline.search.verifier import Verifier, distinct
from depthface_ros.rgbd.frame import Frame

# No multiple of three, so that each of the other quarter turns gets its far scan.
FAR_TURN_EVERY = 7


class GuidedSearch:
    def __init__(self, scanner: Scanner, verifier: Verifier, roll: CameraRoll) -> None:
        self._scanner, self._verifier, self._roll = scanner, verifier, roll
        self._threshold = verifier.detector.settings.threshold
        self._sure = verifier.detector.sure_score
        #: By the box that each face had on the last frame.
        self._patches: dict[Box, Patch] = {}
        self._entering: list[Detection] = []
        self._people_m, self._turn_scans = math.inf, 0

    @property
    def saw_cut(self) -> bool:
        return self._scanner.saw_cut

    def find(self, frame: Frame, expected: dict[Box, Detection], elapsed_s: float,
             camera_pose: Array) -> list[Detection]:
        """`expected` has each track's prediction by its last box. On stills, `elapsed_s` is 0."""
        if not elapsed_s:
            self._entering, expected = [], {}
        roll, predictions = self._roll.of(frame), list(expected.values())
        carried, placed, rough = self._follow(frame, expected)
        rough += distinct(self._entering, predictions)
        verify, centre = self._verifier.verify, self._verifier.centre
        found = [*carried, *verify(frame, placed, centre(frame, rough), roll, predictions)]

        known = list(found)
        # A clear face that is gone, and not over the edge, may have jumped.
        lost = distinct([each for each in predictions if each.score >= self._sure
                         and not each.box.touches_edge_of(frame.bounds, 0)], known)
        if tiles := self._scanner.due_tiles(frame, elapsed_s, camera_pose, known, bool(lost)):
            strong, weak = self._scanner.propose(frame, tiles, roll, known)
            weak = centre(frame, weak)
            found += verify(frame, strong, weak, roll)
            # A face that slides into view must not wait for the next scan.
            self._entering = [each for each in distinct(strong + weak, found)
                              if each.box.touches_edge_of(frame.bounds, EDGE)]
        if (turn := self._roll.other_turn(frame, elapsed_s)) is not None:
            found += self._at_other_turn(frame, turn, known)

        faces = one_for_each_head(distinct(found), frame)
        if elapsed_s and not self.saw_cut:
            self._roll.learn(frame, [each for each in faces if each.score >= self._sure])
        self._patches = {face.box.clipped(frame.bounds): carried.get(face) or Patch(frame, face)
                         for face in faces if elapsed_s}
        return faces

    def _follow(self, frame: Frame, expected: dict[Box, Detection]
                ) -> tuple[dict[Detection, Patch], list[Detection], list[Detection]]:
        """The faces that patches carry, those that patches place for the detector, and the rest."""
        carried, placed, rough = {}, [], []
        for last_box, face in expected.items():
            patch = self._patches.get(last_box)
            moved = patch.find(frame, face.box.center) if patch else None
            if not patch or not moved:
                rough.append(face)
                # The prediction may be wrong, and no scan would show a face that has stayed put.
                if face.score and last_box.iou(face.box) < 0.5:
                    rough.append(face._replace(box=last_box))
            # A doubtful face is not carried, or one false detection would last three frames.
            elif patch.age_s(frame) < SCAN_EVERY_S and face.score > (1 + self._threshold) / 2:
                carried[moved] = patch
            else:
                placed.append(moved)
        return carried, placed, rough

    def _at_other_turn(self, frame: Frame, turn: float, known: list[Detection]) -> list[Detection]:
        """It looks about as far as the last people in view, and now and then to the full range."""
        self._people_m = max((frame.range_of(each.box) for each in known), default=self._people_m)
        self._turn_scans += 1
        range_m = self._people_m if self._turn_scans % FAR_TURN_EVERY else math.inf
        strong, weak = self._scanner.propose(frame, self._scanner.sweep(frame, range_m), turn, [])
        weak = [] if known else self._verifier.centre(frame, weak)
        return self._verifier.verify(frame, strong, weak, self._roll.of(frame))
