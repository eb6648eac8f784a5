"""A depthface_ros filter that rejects faces beyond a range."""

from dataclasses import dataclass

from depthface_ros.candidate import Candidate
from depthface_ros.filters.base import ABSTAIN, Filter, Verdict
from depthface_ros.settings import setting


@dataclass(frozen=True)
class WithinSettings:
    max_m: float = setting(2.0, 'Faces further away are rejected.', 0, 20)


class Within(Filter[WithinSettings]):
    Settings = WithinSettings

    def judge(self, candidate: Candidate) -> Verdict:
        if candidate.range_m is None:
            return ABSTAIN
        return Verdict.keep_if(candidate.range_m <= self.settings.max_m, candidate.range_m)
