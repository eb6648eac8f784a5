"""Running the filters over one candidate."""

import math
import time
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from depthface_ros.candidate import Candidate
from depthface_ros.filters.base import ABSTAIN, Answer, Filter, Verdict
from depthface_ros.pipeline.stale_depth import is_bare_plane_nearby


class Judgement(NamedTuple):
    rejected_by: str = ''
    value: float | None = None
    #: A filter that can tell a picture from a face has kept it.
    checked: bool = False
    #: A filter rejected it on stale depth, which may no longer show the person.
    overruled: bool = False


@dataclass
class PluginLog:
    """Time and failures of the plugins over one frame."""

    seconds: dict[str, float] = field(default_factory=lambda: defaultdict(float))
    errors: dict[str, str] = field(default_factory=dict)


def ask(name: str, plugin: Filter[Any], candidate: Candidate, log: PluginLog) -> Verdict:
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


def judge(filters: Mapping[str, Filter[Any]], candidate: Candidate, log: PluginLog) -> Judgement:
    checked = False
    for name, plugin in filters.items():
        verdict = ask(name, plugin, candidate, log)
        if verdict.answer is Answer.REJECT:
            if candidate.frame.has_stale_depth and not is_bare_plane_nearby(candidate):
                return Judgement(overruled=True)
            return Judgement(name, verdict.value)
        checked |= plugin.vouches and verdict.answer is Answer.KEEP
    return Judgement(checked=checked)
