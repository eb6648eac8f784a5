"""STD of the published method."""

from dataclasses import dataclass

from depthface_ros.candidate import Candidate
from depthface_ros.filters.base import ABSTAIN, Filter, Verdict
from depthface_ros.settings import require_order, setting


@dataclass(frozen=True)
class FlatnessSettings:
    min_m: float = setting(0.01, 'The least standard deviation of depth.', 0, 10)
    max_m: float = setting(2.0, 'The greatest standard deviation of depth.', 0, 10)

    def __post_init__(self) -> None:
        require_order(self, 'min_m', 'max_m')


class Flatness(Filter[FlatnessSettings]):
    """Measures the standard deviation of depth over the largest region."""

    Settings = FlatnessSettings
    limits = ('min_m', 'max_m')
    vouches = True

    def judge(self, candidate: Candidate) -> Verdict:
        if candidate.largest_region is None:
            return ABSTAIN
        spread = float(candidate.patch[candidate.largest_region].std())
        return Verdict.keep_if(self.settings.min_m <= spread <= self.settings.max_m, spread)
