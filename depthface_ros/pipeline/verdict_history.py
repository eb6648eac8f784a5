"""Evidence along one track, from the filters that tell pictures from faces."""

from collections.abc import Callable

from depthface_ros.pipeline.chain import ChainResult, FaceState

#: Each pass adds one and each rejection takes one away, up to this much either way.
MAX_EVIDENCE = 4
# Evidence lasts for this long in view when depth can no longer tell.
MEMORY_S = 1.0


class VerdictHistory:
    def __init__(self) -> None:
        self._evidence = 0
        self._result = ChainResult(FaceState.UNCHECKED)
        self._age_s = 0.0

    @property
    def is_picture(self) -> bool:
        return self._evidence < 0

    def clear(self) -> None:
        self._evidence = 0

    def advance(self, seconds: float) -> None:
        self._age_s += seconds
        if self._age_s > MEMORY_S:
            self._evidence = 0

    def settled(self, max_age_s: float) -> ChainResult | None:
        """A result that is settled, and new enough to need no other check."""
        is_settled = abs(self._evidence) == MAX_EVIDENCE and self._age_s < max_age_s
        return self._result if is_settled else None

    def update(self, result: ChainResult, has_depth: bool,
               looks_the_same: Callable[[], bool]) -> ChainResult:
        """What to act on, given this frame's result and the earlier ones."""
        vote = {FaceState.CHECKED: 1, FaceState.REJECTED: -1}.get(result.state, 0)
        if self._evidence and vote * self._evidence <= 0 and not looks_the_same():
            self._evidence = 0
        self._evidence = min(max(self._evidence + vote, -MAX_EVIDENCE), MAX_EVIDENCE)
        if vote * self._evidence > 0:
            self._result, self._age_s = result, 0.0
        # With no depth, or old depth, a picture stays a picture but no face is checked.
        if self.is_picture or (self._evidence and has_depth
                               and result.state is not FaceState.STALE_DEPTH):
            return self._result._replace(values=result.values)
        return result._replace(state=FaceState.UNCHECKED, filter='') if vote else result
