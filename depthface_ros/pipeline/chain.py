"""Running the filters over one candidate."""

import math
import time
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from types import MappingProxyType
from typing import NamedTuple

from depthface_ros.candidate import Candidate
from depthface_ros.filters.base import ABSTAIN, Answer, Filter, Verdict
from depthface_ros.pipeline.stale_depth import could_have_moved_in


class FaceState(Enum):
    #: A filter that can tell a picture from a face has kept it.
    CHECKED = auto()
    #: No filter rejected it, but none could rule out a picture.
    UNCHECKED = auto()
    #: A filter would reject it, but the depth is old and may not show the person.
    STALE_DEPTH = auto()
    REJECTED = auto()


class ChainResult(NamedTuple):
    state: FaceState
    #: For a rejection, the filter and the value that it measured.
    filter: str = ''
    value: float | None = None
    #: What each filter that was asked measured.
    values: Mapping[str, float | None] = MappingProxyType({})
    #: For a rejection, the limit that the value broke.
    limit: float | None = None


@dataclass
class PluginLog:
    """Time and failures of the plugins over one frame."""

    seconds: dict[str, float] = field(default_factory=lambda: defaultdict(float))
    errors: dict[str, str] = field(default_factory=dict)


def run_chain(filters: Mapping[str, Filter[object]], candidate: Candidate,
              log: PluginLog) -> ChainResult:
    state = FaceState.UNCHECKED
    values: dict[str, float | None] = {}
    for name, plugin in filters.items():
        verdict = ask(name, plugin, candidate, log)
        values[name] = verdict.value
        if rejects(plugin, verdict, candidate):
            return ChainResult(FaceState.REJECTED, name, verdict.value, values,
                               _limit(name, plugin, verdict.value, candidate, log))
        if verdict.answer is Answer.REJECT:
            state = FaceState.STALE_DEPTH
        elif plugin.vouches and verdict.answer is Answer.KEEP and state is FaceState.UNCHECKED:
            state = FaceState.CHECKED
    return ChainResult(state, values=values)


def ask(name: str, plugin: Filter[object], candidate: Candidate, log: PluginLog) -> Verdict:
    """One filter's verdict. A filter that raises abstains."""
    started = time.perf_counter()
    try:
        answer, value = plugin.judge(candidate)
        finite = value is not None and math.isfinite(value)
        return Verdict(Answer(answer), float(value) if value is not None and finite else None)
    except Exception as error:
        log.errors[name] = repr(error)
        return ABSTAIN
    finally:
        log.seconds[name] += time.perf_counter() - started


def _limit(name: str, plugin: Filter[object], value: float | None, candidate: Candidate,
           log: PluginLog) -> float | None:
    try:
        limit = None if value is None else plugin.limit_for(value, candidate.detection.score)
        return float(limit) if limit is not None and math.isfinite(limit) else None
    except Exception as error:
        log.errors[name] = repr(error)
        return None


def rejects(plugin: Filter[object], verdict: Verdict, candidate: Candidate) -> bool:
    """A rejection on stale depth counts only if nobody could have moved into the box since."""
    return verdict.answer is Answer.REJECT and (
        not (candidate.frame.has_stale_depth and (plugin.vouches or plugin.needs_fresh_depth))
        or not could_have_moved_in(candidate))
