"""What the filters have said along one track."""

import cv2

from depthface_ros.arrays import Array
from depthface_ros.candidate import Candidate
from depthface_ros.pipeline.chain import ChainResult, FaceState
from depthface_ros.pipeline.head_position import HeadShape, segment_shape

# A person in front of a picture is at least this much nearer than it.
SAME_RANGE_M = 0.06
# After this many like verdicts, a single unlike one is taken for noise.
SETTLED = 3
# How long a rejection outlives its depth.
MEMORY_NS = 1_000_000_000
# Relative to its box, a head's shape changes slowly.
SHAPE_LIFE_NS = 500_000_000
THUMBNAIL = 12, 12
MIN_CORRELATION = 0.85


class VerdictHistory:
    def __init__(self) -> None:
        self._shape: HeadShape | None = None
        self._shape_ns = 0
        self._result = ChainResult(FaceState.UNCHECKED)
        self._streak = 0
        self._stamp_ns = 0
        self._range_m: float | None = None
        self._thumbnail: Array | None = None

    def cached_pass(self, candidate: Candidate, max_age_s: float) -> ChainResult | None:
        """A recent pass that needs no new check. Rejections are always checked again."""
        recent = 0 < candidate.frame.stamp_ns - self._stamp_ns < max_age_s * 1e9
        settled = self._result.state is FaceState.CHECKED and self._streak > 1
        return self._result if recent and settled and self._at_same_range(candidate) else None

    def update(self, result: ChainResult, candidate: Candidate) -> ChainResult:
        """The verdict to act on, given this frame's and the earlier ones."""
        earlier = self._result
        if result.state in (FaceState.UNCHECKED, FaceState.STALE_DEPTH):
            remembered = candidate.frame.stamp_ns - self._stamp_ns <= MEMORY_NS
            same_place = candidate.range_m is None or self._at_same_range(candidate)
            stands = earlier.filter and remembered and same_place
            return earlier if stands and self._looks_the_same(candidate) else result

        same_place = self._at_same_range(candidate)
        agrees = bool(result.filter) == bool(earlier.filter)
        if (not agrees and same_place and self._streak >= SETTLED
                and (earlier.state is FaceState.CHECKED or self._looks_the_same(candidate))):
            self._streak = 0
            return earlier
        self._streak = self._streak + 1 if agrees else 1
        self._result, self._range_m = result, candidate.range_m
        self._stamp_ns = candidate.frame.stamp_ns
        self._thumbnail = _thumbnail(candidate) if result.filter else None
        return result

    def shape_of(self, candidate: Candidate, range_m: float) -> HeadShape:
        if self._shape is None or candidate.frame.stamp_ns - self._shape_ns > SHAPE_LIFE_NS:
            self._shape = segment_shape(candidate, range_m)
            self._shape_ns = candidate.frame.stamp_ns
        return self._shape

    def forget_shape(self) -> None:
        self._shape = None

    def _at_same_range(self, candidate: Candidate) -> bool:
        if candidate.range_m is None or self._range_m is None:
            return False
        slack = SAME_RANGE_M + candidate.noise.sigma(self._range_m)
        return abs(candidate.range_m - self._range_m) < slack

    def _looks_the_same(self, candidate: Candidate) -> bool:
        if self._thumbnail is None:
            return False
        match = cv2.matchTemplate(_thumbnail(candidate), self._thumbnail, cv2.TM_CCOEFF_NORMED)
        return bool(match.item() > MIN_CORRELATION)


def _thumbnail(candidate: Candidate) -> Array:
    # With its surroundings, which differ between a poster and a person more than faces do.
    crop = candidate.frame.bgr(candidate.window_box, (4 * THUMBNAIL[0], 4 * THUMBNAIL[1]))
    return cv2.resize(crop, THUMBNAIL, interpolation=cv2.INTER_AREA)
