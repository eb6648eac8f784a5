"""A doubtful detection must stand clear of what is around it, as a head does."""

from dataclasses import dataclass

import numpy as np

from depthface_ros.candidate import OVAL, Candidate
from depthface_ros.face import FACE_DEPTH_M
from depthface_ros.filters.base import ABSTAIN, Filter, Verdict
from depthface_ros.filters.measures import has_a_persons_outline
from depthface_ros.rgbd.clearance import BEHIND_M, level_share
from depthface_ros.settings import setting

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
    limits = ('max_level',)
    needs_fresh_depth = True

    def judge(self, candidate: Candidate) -> Verdict:
        range_m = candidate.range_m
        if (range_m is None or candidate.coverage < MIN_COVERAGE
                or candidate.noise.sigma(range_m) > BEHIND_M / 2):
            return ABSTAIN
        # With two layers in the box, the level one may be what hides part of the face.
        elsewhere = np.abs(candidate.window[OVAL] - range_m) > FACE_DEPTH_M
        if np.count_nonzero(elsewhere) > MAX_ELSEWHERE * len(elsewhere):
            return ABSTAIN
        level = level_share(candidate.frame, candidate.box, range_m)
        if level is None:
            return ABSTAIN
        limit = self.limit_for(level, candidate.detection.score)
        return Verdict.keep_if(level <= limit or has_a_persons_outline(candidate), level)

    def limit_for(self, value: float, score: float) -> float:
        settings = self.settings
        sureness = max(score - settings.sure_score, 0) / (1 - settings.sure_score)
        return settings.max_level + (1 - settings.max_level) * sureness
