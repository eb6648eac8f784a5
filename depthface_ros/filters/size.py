"""SIZE of the published method."""

from dataclasses import dataclass

import numpy as np

from depthface_ros.candidate import Candidate
from depthface_ros.filters.base import ABSTAIN, Filter, Verdict
from depthface_ros.settings import require_order, setting


@dataclass(frozen=True)
class SizeSettings:
    min_m: float = setting(0.075, 'The least width and height of a face.', 0, 10)
    max_m: float = setting(0.45, 'The greatest width and height of a face.', 0, 10)

    def __post_init__(self) -> None:
        require_order(self, 'min_m', 'max_m')


class Size(Filter[SizeSettings]):
    """Measures the box's sides in metres at the median depth in the box."""

    Settings = SizeSettings
    limits = ('min_m', 'max_m')
    vouches = True

    def judge(self, candidate: Candidate) -> Verdict:
        if candidate.range_m is None:
            return ABSTAIN
        short, long = sorted(candidate.size_at(float(np.nanmedian(candidate.patch))))
        if short < self.settings.min_m:
            return Verdict.keep_if(False, short)
        return Verdict.keep_if(long <= self.settings.max_m, long)
