"""Following faces from frame to frame, in the image and in range."""

import itertools
import math
from dataclasses import dataclass, field

from scipy.optimize import linear_sum_assignment

from depthface_ros.boxes import Box
from depthface_ros.candidate import Candidate
from depthface_ros.face import FACE_HEIGHT_M
from depthface_ros.pipeline.verdict_history import VerdictHistory
from depthface_ros.rgbd.frame import Frame

# A longer silence, and the frames are unrelated.
MAX_FRAME_GAP_NS = 1_000_000_000
# How far a face may be from where it was expected: at once, and for each second unseen.
SLACK_M, SLACK_M_PER_S = 0.2, 1.5
# The camera's own turning moves a face that has no measured speed yet, or when it begins.
TURNING_RAD_PER_S, TURNING_S = 1.5, 0.1
SPEED_SMOOTHING_S = 0.07
UNMATCHABLE = 1e6


@dataclass(eq=False)
class Track:
    box: Box
    score: float
    range_m: float | None
    seen_ns: int
    #: Pixels a second in x and y, metres a second in range.
    speed: tuple[float, float, float] | None = None
    missed: int = 0
    id: str = ''
    evidence: VerdictHistory = field(default_factory=VerdictHistory)

    def expected_box(self, stamp_ns: int) -> Box:
        seconds, (vx, vy, _) = (stamp_ns - self.seen_ns) / 1e9, self.speed or (0, 0, 0)
        return self.box.moved(vx * seconds, vy * seconds)

    def distance(self, candidate: Candidate) -> float:
        """Squared, in units of how far the face can have strayed; over 1 is another face."""
        frame, box = candidate.frame, candidate.box
        seconds = (frame.stamp_ns - self.seen_ns) / 1e9
        slack_m = SLACK_M + SLACK_M_PER_S * seconds
        slack_px = (slack_m * self.box.longer_side / FACE_HEIGHT_M
                    + TURNING_RAD_PER_S * min(seconds, TURNING_S) * frame.focal_px)
        across = math.dist(self.expected_box(frame.stamp_ns).center, box.center) / slack_px
        growth = math.log(box.longer_side / self.box.longer_side) / (0.8 + seconds)
        along = 0.0
        if self.range_m is not None and candidate.range_m is not None:
            expected_m = self.range_m + (self.speed or (0, 0, 0))[2] * seconds
            along = (candidate.range_m - expected_m) / (
                slack_m + 2 * candidate.noise.tolerance(self.range_m))
            # Depth may be the background's or an occluder's; the box is then the better witness.
            if abs(along) > 0.7 and self.missed == 0 and self.box.overlap(box) > 0.7:
                along = 0.7
        return across**2 + growth**2 + along**2

    def follow(self, candidate: Candidate) -> None:
        seconds = (candidate.frame.stamp_ns - self.seen_ns) / 1e9
        if seconds > 0:
            (x0, y0), (x1, y1) = self.box.center, candidate.box.center
            dz = candidate.range_m - self.range_m if candidate.range_m and self.range_m else 0.0
            limit = SLACK_M_PER_S * seconds
            step = (x1 - x0, y1 - y0, min(max(dz, -limit), limit))
            gain = seconds / (seconds + SPEED_SMOOTHING_S) if self.speed else 1.0
            vx, vy, vz = (old + gain * (moved / seconds - old)
                          for old, moved in zip(self.speed or (0, 0, 0), step, strict=True))
            self.speed = vx, vy, vz
        self.box, self.score = candidate.box, candidate.detection.score
        self.range_m = candidate.range_m or self.range_m
        self.seen_ns, self.missed = candidate.frame.stamp_ns, 0


class Tracker:
    def __init__(self) -> None:
        self.tracks: list[Track] = []
        self._ids = itertools.count(1)
        self._previous: tuple[int, Box] | None = None

    def advance(self, frame: Frame, max_unseen_s: float) -> float | None:
        """Forget old tracks. Gives the seconds since the last frame, None if it is unrelated."""
        previous, self._previous = self._previous, (frame.stamp_ns, frame.bounds)
        if (previous is None or previous[1] != frame.bounds
                or not 0 <= frame.stamp_ns - previous[0] <= MAX_FRAME_GAP_NS):
            self.tracks = []
            return None
        oldest_ns = frame.stamp_ns - max_unseen_s * 1e9
        # Frames with no stamps never age, so misses are counted too.
        self.tracks = [track for track in self.tracks if not track.missed
                       or (track.seen_ns >= oldest_ns and track.missed <= 100 * max_unseen_s)]
        return (frame.stamp_ns - previous[0]) / 1e9

    def match(self, candidates: list[Candidate]) -> list[Track]:
        """Each candidate's track, old or new."""
        matches: dict[int, Track] = {}
        if self.tracks and candidates:
            costs = [[_cost(track, candidate) for track in self.tracks] for candidate in candidates]
            matches = {row: self.tracks[column]
                       for row, column in zip(*linear_sum_assignment(costs), strict=True)
                       if costs[row][column] < UNMATCHABLE}
        for track in self.tracks:
            track.missed += 1
        for row, candidate in enumerate(candidates):
            if row in matches:
                matches[row].follow(candidate)
            else:
                matches[row] = Track(candidate.box, candidate.detection.score, candidate.range_m,
                                     candidate.frame.stamp_ns)
                self.tracks.append(matches[row])
        return [matches[row] for row in range(len(candidates))]

    def forget_evidence(self) -> None:
        for track in self.tracks:
            track.evidence = VerdictHistory()

    def name(self, track: Track) -> str:
        """Ids go only to tracks that are published, and are never used twice."""
        track.id = track.id or str(next(self._ids))
        return track.id


def _cost(track: Track, candidate: Candidate) -> float:
    distance = track.distance(candidate)
    # A track long unseen has the most slack, and must not win by that alone.
    return distance + 0.03 * min(track.missed, 10) if distance <= 1 else UNMATCHABLE
