"""A picture continues into its surroundings, and a head does not."""

from dataclasses import dataclass

import cv2
import numpy as np

from depthface_ros.arrays import Array
from depthface_ros.boxes import Box
from depthface_ros.candidate import GRID_X, GRID_Y, Candidate
from depthface_ros.face import FACE_DEPTH_M
from depthface_ros.filters import measures
from depthface_ros.filters.base import ABSTAIN, Answer, Filter, Verdict
from depthface_ros.filters.fitting import PLANE, QUADRIC, curvatures, fit, offsets
from depthface_ros.settings import setting

INNER = (np.maximum(np.abs(GRID_X), np.abs(GRID_Y)) <= 0.8).ravel()
MIN_COVERAGE = 0.5
MIN_CELLS = 24
# Of a face box's shorter side to its longer.
PROFILE_ASPECT, USUAL_ASPECT = 0.7, 0.8


@dataclass(frozen=True)
class SurfaceSettings:
    max_share: float = setting(
        0.8, "The greatest share of 1.5 times the box that may lie on the face's surface.", 0, 1)
    max_tolerance_m: float = setting(
        0.035, 'However noisy the sensor, samples further from the surface are off it.', 0.001, 1)
    max_dome: float = setting(
        measures.MAX_DOME,
        'A surface curved by more in every direction (1/m) is no wall, sheet or shirt.', 0, 50)
    max_bend: float = setting(
        measures.MAX_BEND, 'Nor is one curved by more in any direction (1/m).', 0, 50)


class Surface(Filter[SurfaceSettings]):
    """Measures how much of the window lies on one flat or bent sheet through the face."""

    Settings = SurfaceSettings
    limits = ('max_share',)
    vouches = True

    def judge(self, candidate: Candidate) -> Verdict:
        answer, share = self._on_sheet(candidate)
        if answer is Answer.REJECT:
            # Long hair or a hood lies level with the face, but ends where a person does.
            may_be_hair = (not measures.is_flatter_than_a_face(candidate)
                           and measures.has_a_persons_outline(candidate))
            return Verdict(Answer.ABSTAIN if may_be_hair else answer, share)
        # Off the sheet is not enough: a cut-out is off it too.
        is_proven = answer is Answer.KEEP and measures.rules_out_a_picture(candidate)
        return Verdict(Answer.KEEP if is_proven else Answer.ABSTAIN, share)

    def _on_sheet(self, candidate: Candidate) -> Verdict:
        verdict, box = self._measure(candidate), candidate.box
        least = USUAL_ASPECT * box.longer_side
        is_narrow = min(box.width, box.height) < PROFILE_ASPECT * box.longer_side
        if verdict.answer is Answer.REJECT and is_narrow and not candidate.is_cut:
            # A profile's window can fit within the side of the head, which is nearly flat.
            return self._measure(candidate.with_box(
                Box.around(*box.center, max(box.width, least), max(box.height, least))))
        return verdict

    def _measure(self, candidate: Candidate) -> Verdict:
        range_m = candidate.range_m
        if (range_m is None or candidate.coverage < MIN_COVERAGE
                or candidate.noise.sigma(range_m) > self.settings.max_tolerance_m):
            return ABSTAIN
        depths, tolerance = candidate.window, candidate.noise.tolerance(range_m)
        if tolerance > self.settings.max_tolerance_m:
            depths, tolerance = _smoothed(depths), self.settings.max_tolerance_m
        heights = offsets(depths, range_m)
        cells = INNER & (np.abs(heights) < FACE_DEPTH_M)
        if np.count_nonzero(cells) < MIN_CELLS:
            return ABSTAIN
        # Holes count as off the surface, because a head may have nothing in range behind it. We
        # allow for the face's own share of holes, and for half of what is out of view.
        window = candidate.window_box
        in_view = window.clipped(candidate.frame.bounds).area / window.area
        expected = heights.size * (1 + in_view) / 2 * candidate.coverage
        share = min(self._count(candidate, range_m, heights, cells, tolerance) / expected, 1)
        return Verdict.keep_if(share <= self.settings.max_share, share)

    def _count(self, candidate: Candidate, range_m: float, heights: Array, cells: Array,
               tolerance: float) -> int:
        """The cells on the sheet that grows from the middle of the face."""
        residuals = np.abs(heights - PLANE @ fit(PLANE, heights, cells))
        on_plane = int(np.count_nonzero(residuals < tolerance))
        cells = residuals < 2 * tolerance
        for _ in range(2):
            if np.count_nonzero(cells) < MIN_CELLS:
                return on_plane
            quadric = fit(QUADRIC, heights, cells)
            cells = np.abs(heights - QUADRIC @ quadric) < tolerance
            # Noise alone bends a fit by about this much.
            allowance = candidate.noise.sigma(range_m) / max(candidate.size_at(range_m)) ** 2
            lesser, greater = curvatures(quadric, candidate, range_m)
            if lesser > self.settings.max_dome + allowance:
                # Far away, a head sunk in a pillow is within the whole tolerance of one plane.
                return int(np.count_nonzero(residuals < tolerance / 2))
            if greater > self.settings.max_bend:
                return on_plane
        return max(on_plane, int(np.count_nonzero(cells)))


def _smoothed(depths: Array) -> Array:
    """Each sample averaged with its neighbours, except across an edge."""
    valid = np.isfinite(depths)
    weights = np.maximum(cv2.blur(valid.astype(np.float32), (3, 3)), 1e-6)
    mean = cv2.blur(np.where(valid, depths, np.float32(0)), (3, 3)) / weights
    return np.where(np.abs(mean - depths) < FACE_DEPTH_M, mean, depths)
