"""A size gate that is not misled by background, occluders or the frame's edge."""

from dataclasses import dataclass

from depthface_ros.candidate import Candidate
from depthface_ros.filters.base import ABSTAIN, Filter, Verdict
from depthface_ros.settings import require_order, setting

# With less, the face itself may be the hole, and the depth that of what lies around it.
MIN_COVERAGE = 0.6


@dataclass(frozen=True)
class HeadSizeSettings:
    min_m: float = setting(0.09, "The least size of a face box's longer side.", 0, 10)
    max_m: float = setting(0.36, "The greatest size of a face box's longer side.", 0, 10)

    def __post_init__(self) -> None:
        require_order(self, 'min_m', 'max_m')


class HeadSize(Filter[HeadSizeSettings]):
    """Measures the box's longer side in metres, at the depth that is most like a face's."""

    Settings = HeadSizeSettings
    limits = ('min_m', 'max_m')
    needs_fresh_depth = True

    def judge(self, candidate: Candidate) -> Verdict:
        if candidate.range_m is None or candidate.coverage < MIN_COVERAGE:
            return ABSTAIN
        size = max(candidate.size_at(candidate.range_m))
        if size < self.settings.min_m and candidate.is_cut:
            return ABSTAIN
        return Verdict.keep_if(self.settings.min_m <= size <= self.settings.max_m, size)
