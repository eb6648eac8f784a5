"""Deciding on one detection, from the filters and from its track's history."""

from collections.abc import Mapping

from depthface_ros.config.core_settings import TrackingSettings
from depthface_ros.filters.base import Filter
from depthface_ros.pipeline.chain import ChainResult, FaceState, PluginLog, run_chain
from depthface_ros.pipeline.tracking.track import Measurement, Track
from depthface_ros.pipeline.verdict_history import VerdictHistory

# A person in front of a picture, or a picture in front of a person, is at least this much nearer.
SAME_RANGE_M = 0.08


class Judge:
    """Only the filters that vouch have a history. Any other acts on the frame that it is given."""

    def __init__(self, filters: Mapping[str, Filter[object]], settings: TrackingSettings) -> None:
        self._filters, self._settings = filters, settings

    def decide(self, measurement: Measurement, track: Track | None, history: VerdictHistory,
               log: PluginLog) -> ChainResult:
        """`track` is the prediction for this frame. It is None for a newcomer, and on stills."""
        vouching = {name: each for name, each in self._filters.items() if each.vouches}
        others = {name: each for name, each in self._filters.items() if not each.vouches}
        if track and self._settings.use_evidence and _is_at_same_range(measurement, track):
            history.advance(track.unseen_s - (track.out_of_view_s if track.missed > 1 else 0))
        else:
            history.clear()
        has_depth = measurement.range_m is not None
        result = (has_depth and history.settled(self._settings.recheck_s)) or history.update(
            run_chain(vouching, measurement.candidate, log), has_depth,
            lambda: track is None or track.looks_like(measurement))
        other = run_chain(others, measurement.candidate, log)
        if rejections := [each for each in (result, other) if each.state is FaceState.REJECTED]:
            return min(rejections, key=lambda each: list(self._filters).index(each.filter))
        values = {**dict.fromkeys(self._filters), **result.values, **other.values}
        return (other if other.state is FaceState.STALE_DEPTH else result)._replace(values=values)


def _is_at_same_range(measurement: Measurement, track: Track) -> bool:
    z = measurement.range_m
    return z is None or not track.has_range or (
        abs(z - track.position[2]) < SAME_RANGE_M + measurement.depth_sigma(z))
