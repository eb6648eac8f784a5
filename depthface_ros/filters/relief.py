"""A face is curved, and a photo is flat even when it is cut around the head."""

from dataclasses import dataclass

import numpy as np

from depthface_ros.candidate import RADIUS, Candidate
from depthface_ros.face import FACE_DEPTH_M
from depthface_ros.filters.base import ABSTAIN, Answer, Filter, Verdict
from depthface_ros.filters.fitting import QUADRIC, curvatures, fit, offsets
from depthface_ros.settings import setting

MIDDLE = (RADIUS <= 0.9).ravel()
MIDDLE_CELLS = int(MIDDLE.sum())
# With less of the face on one smooth surface, that surface may be a book or a hand in front of it.
MIN_SHARE = 0.9


@dataclass(frozen=True)
class ReliefSettings:
    min_curvature: float = setting(
        2.5, 'The least curvature of a face, in 1/m. A head has 10 or more across.', 0, 50)
    max_noise_m: float = setting(
        0.008, "Abstain where the sensor's noise is greater: it hides a face's shape.", 0, 1)


class Relief(Filter[ReliefSettings]):
    """Measures the greater principal curvature of the face itself."""

    Settings = ReliefSettings
    vouches = True

    def judge(self, candidate: Candidate) -> Verdict:
        range_m = candidate.range_m
        if (range_m is None or candidate.is_cut
                or candidate.noise.sigma(range_m) > self.settings.max_noise_m):
            return ABSTAIN
        heights = offsets(candidate.window, range_m)
        cells = MIDDLE & (np.abs(heights) < FACE_DEPTH_M / 2)
        if np.count_nonzero(cells) < MIN_SHARE * MIDDLE_CELLS:
            return ABSTAIN
        quadric = fit(QUADRIC, heights, cells)
        curvature = max(map(abs, curvatures(quadric, candidate, range_m)))
        if curvature >= self.settings.min_curvature:
            return Verdict(Answer.KEEP, curvature)
        # A rough surface can fit as flat by chance.
        roughness = (heights - QUADRIC @ quadric)[cells].std()
        smooth = roughness <= candidate.noise.sigma(range_m)
        return Verdict(Answer.REJECT, curvature) if smooth else ABSTAIN
