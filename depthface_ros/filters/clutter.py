"""A doubtful detection must stand clear of what is around it, as a head does."""

from dataclasses import dataclass

import numpy as np

from depthface_ros.boxes import Box
from depthface_ros.candidate import OVAL, RADIUS, Candidate
from depthface_ros.face import FACE_DEPTH_M
from depthface_ros.filters.base import ABSTAIN, Filter, Verdict
from depthface_ros.settings import setting

# On a grid over twice the box, this ring lies outside the skull.
ENLARGE = 2.0
RING = (RADIUS > 1.1) & (RADIUS < 1.5)
# Even a pillow is further behind a face than this; an occluder is further in front.
BEHIND_M, IN_FRONT_M = 0.07, 0.1
MIN_COVERAGE = 0.5
MAX_ELSEWHERE = 0.15


@dataclass(frozen=True)
class ClutterSettings:
    sure_score: float = setting(
        0.85, 'Above this score the limit eases, until at 1 any share passes.', 0, 0.999)
    max_level: float = setting(
        0.52, 'The greatest share of a ring around the head that may be level with the face.', 0, 1)


class Clutter(Filter[ClutterSettings]):
    """Measures how much of a ring around the head is level with it. Shoulders fill a quarter."""

    Settings = ClutterSettings

    def judge(self, candidate: Candidate) -> Verdict:
        range_m, settings = candidate.range_m, self.settings
        if (range_m is None or candidate.coverage < MIN_COVERAGE
                or candidate.noise.sigma(range_m) > BEHIND_M / 2):
            return ABSTAIN
        # With two layers in the box, the level one may be what hides part of the face.
        elsewhere = np.abs(candidate.window[OVAL] - range_m) > FACE_DEPTH_M
        if np.count_nonzero(elsewhere) > MAX_ELSEWHERE * len(elsewhere):
            return ABSTAIN
        side = ENLARGE * candidate.box.longer_side
        window = Box.around(*candidate.box.center, side, side)
        behind = candidate.frame.metres(window, RING.shape)[RING] - range_m
        known = np.count_nonzero(np.isfinite(behind))
        if known < MIN_COVERAGE * len(behind):
            return ABSTAIN
        level = float(np.count_nonzero((behind < BEHIND_M) & (behind > -IN_FRONT_M)) / known)
        limit = np.interp(
            candidate.detection.score, (settings.sure_score, 1), (settings.max_level, 1)
        )
        return Verdict.keep_if(level <= float(limit), level)
