"""SEG of the published method."""

from dataclasses import dataclass

import numpy as np

from depthface_ros.candidate import Candidate
from depthface_ros.filters.base import ABSTAIN, Filter, Verdict
from depthface_ros.settings import setting


@dataclass(frozen=True)
class SegmentShareSettings:
    min_share: float = setting(0.4, 'The least share of the box in its largest region.', 0, 1)


class SegmentShare(Filter[SegmentShareSettings]):
    """Measures the largest region's share of the box. Holes count neither way."""

    Settings = SegmentShareSettings
    limits = ('min_share',)
    vouches = True

    def judge(self, candidate: Candidate) -> Verdict:
        if candidate.largest_region is None:
            return ABSTAIN
        share = candidate.largest_region.sum() / np.isfinite(candidate.patch).sum()
        return Verdict.keep_if(share >= self.settings.min_share, share)
