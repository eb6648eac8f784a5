"""Predict every track, give detections to tracks by Hungarian assignment, and update them."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment

from depthface_ros.boxes import Box
from depthface_ros.face import Detection
from depthface_ros.pipeline.tracking.camera_motion import CameraMotion
from depthface_ros.pipeline.tracking.track import COAST_S, Measurement, Track
from depthface_ros.rgbd.frame import Frame

# After a longer silence, the frames are unrelated.
MAX_FRAME_GAP_NS = 1_000_000_000
MAX_OUT_OF_VIEW_S, TENTATIVE_S = 10.0, 0.3
# Frames with no stamps never age, so misses are counted too.
MAX_MISSED_WITHOUT_STAMPS = 30
# Under this, the place alone says who it is.
CONTINUOUS_S = 0.15
_UNMATCHABLE = 1e6


class Tracker:
    def __init__(self) -> None:
        self.tracks: list[Track] = []
        self.camera = CameraMotion()
        self._time_ns, self._bounds = 0, Box(0, 0, 0, 0)

    def predict(self, frame: Frame, max_gap_s: float) -> float:
        """Gives the seconds since the last frame: 0 if that is unrelated, or has the same time."""
        gap_ns = frame.tracking_time_ns - self._time_ns
        if frame.bounds != self._bounds or not 0 <= gap_ns <= MAX_FRAME_GAP_NS:
            self.tracks, gap_ns = [], 0
        self._time_ns, self._bounds = frame.tracking_time_ns, frame.bounds
        seconds = gap_ns / 1e9
        self.camera.advance(frame, seconds, [track.detection._replace(box=track.box).body
                                             for track in self.tracks if track.box])
        for track in self.tracks:
            track.predict(frame, seconds, self.camera.pose)
        self.tracks = [track for track in self.tracks if not _has_ended(track, max_gap_s)]
        return seconds

    def expected(self) -> dict[Box, Detection]:
        """Where to look for each known face, by its last box. A missed one has the score 0."""
        near = [track for track in self.tracks if track.unseen_s - track.out_of_view_s < COAST_S]
        return {track.detection.box: Detection(
            track.box, track.detection.score if track.missed == 1 else 0, roll=track.detection.roll)
            for track in near if track.box and track.box.clipped(self._bounds).area}

    def associate(self, measurements: Sequence[Measurement],
                  is_picture: Callable[[Track], bool] = lambda _: False,
                  after_cut: bool = False) -> list[Track | None]:
        """Each measurement's track, or None for a newcomer."""
        matches: list[Track | None] = [None] * len(measurements)
        if self.tracks and measurements:
            costs = [[_cost(track, each, is_picture(track), after_cut) for track in self.tracks]
                     for each in measurements]
            # A poor match counts little more than none, so no good one is broken up for two poor.
            capped = np.minimum(costs, np.divide(costs, _UNMATCHABLE))
            for row, column in zip(*linear_sum_assignment(capped), strict=True):
                if costs[row][column] < _UNMATCHABLE:
                    matches[row] = self.tracks[column]
        return matches

    def update(self, track: Track | None, measurement: Measurement) -> Track:
        if track is None:
            track = Track(measurement, self.camera.pose)
            self.tracks.append(track)
        else:
            track.update(measurement)
            # Not for a newcomer, because most stills have no next frame to need it.
            track.note_appearance(measurement)
        return track


def _has_ended(track: Track, max_gap_s: float) -> bool:
    if track.missed == 1:
        return False
    # With one sighting there is no velocity, so its gate would soon hold the whole room.
    if track.sightings == 1 and track.unseen_s > TENTATIVE_S:
        return True
    return (track.unseen_s - track.out_of_view_s > max_gap_s
            or track.out_of_view_s > MAX_OUT_OF_VIEW_S
            or (not track.unseen_s and track.missed > MAX_MISSED_WITHOUT_STAMPS))


def _cost(track: Track, measurement: Measurement, is_picture: bool, after_cut: bool) -> float:
    """Twice the negative log-likelihood, so that a track does not win by having a wide gate."""
    fit = track.fit(measurement)
    if fit is None:
        return _UNMATCHABLE
    z = measurement.range_m
    is_occluded = z is not None and track.has_range and not fit.uses_depth
    # What stands in front of a picture is somebody else.
    if is_occluded and is_picture:
        return _UNMATCHABLE
    if is_occluded and track.is_occluded(measurement):
        measurement = Measurement(measurement.candidate, fit.range_m)
    # Someone who is just coming out from behind another shows too little to compare.
    gap_s = COAST_S if is_occluded else CONTINUOUS_S
    is_continuous = not after_cut and (track.missed == 1 or track.unseen_s < gap_s)
    # Soon after, and still in view, it is most likely the same person in other light.
    is_in_view = track.box and measurement.candidate.frame.bounds.contains(*track.box.center)
    leniency = 2 if track.unseen_s < COAST_S and is_in_view else 1
    if not is_continuous and not track.looks_like(measurement, leniency):
        return _UNMATCHABLE
    return fit.distance + fit.spread + (track.occlusion_cost(z) if z and is_occluded else 0)
