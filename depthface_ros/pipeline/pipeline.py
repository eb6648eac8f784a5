"""Search, detect, filter, track: a Frame in, a Result out."""

from collections.abc import Mapping
from typing import TypeVar

from depthface_ros import plugins
from depthface_ros.candidate import Candidate
from depthface_ros.config.config import Config
from depthface_ros.detectors.base import Detector, DetectorSettings
from depthface_ros.errors import ConfigError
from depthface_ros.face import Detection, Face, Rejection, Result
from depthface_ros.filters.base import Filter
from depthface_ros.pipeline import head_position
from depthface_ros.pipeline.chain import ChainResult, FaceState, PluginLog, run_chain
from depthface_ros.pipeline.head_orientation import orientation
from depthface_ros.pipeline.search.guided import GuidedSearch
from depthface_ros.pipeline.stale_depth import nearest_plausible_range
from depthface_ros.pipeline.tracking import Track, Tracker
from depthface_ros.rgbd.frame import Frame
from depthface_ros.segmenters.base import Segmenter

P = TypeVar('P', bound=plugins.Plugin[object])


class Pipeline:
    """Keeps tracks between frames, so use one for each camera, from one thread at a time.

    `parameters` is a Config, or a mapping such as {'filters': ['size'], 'size.max_m': 0.4}.
    """

    def __init__(self, parameters: Mapping[str, object] | None = None, *,
                 replacing: 'Pipeline | None' = None) -> None:
        """`replacing` hands over its tracks, and the plugins whose settings have not changed."""
        self.config: Config = parameters if isinstance(parameters, Config) else Config(parameters)
        chosen = self.config.pipeline
        self._plugins: dict[str, object] = {}
        self.detector: Detector[DetectorSettings] = self._plugin(
            Detector, 'detectors', chosen.detector, replacing)
        self.segmenter: Segmenter[object] = self._plugin(
            Segmenter, 'segmenters', chosen.segmenter, replacing)
        self.filters: dict[str, Filter[object]] = {
            name: self._plugin(Filter, 'filters', name, replacing) for name in chosen.filters}
        self._search = GuidedSearch(self.detector, chosen.max_range_m)
        self._tracker: Tracker = replacing._tracker if replacing else Tracker()
        self._inherited_evidence = replacing is not None

    def _plugin(self, base: type[P], kind: str, name: str, replacing: 'Pipeline | None') -> P:
        settings = self.config.settings(name)
        plugin = replacing._plugins.get(name) if replacing else None
        if not isinstance(plugin, base) or plugin.settings != settings:
            plugin = plugins.installed(kind)[name](settings)
        if not isinstance(plugin, base):
            raise ConfigError(f'the plugin {name} is registered with the {kind}, but is no '
                              f'{base.__name__}')
        self._plugins[name] = plugin
        return plugin

    def process(self, frame: Frame) -> Result:
        elapsed_s = self._tracker.advance(frame, self.config.tracking.max_gap_s)
        if self._inherited_evidence:
            # Verdicts reached under other settings no longer hold.
            self._tracker.forget_evidence()
            self._inherited_evidence = False
        if self.config.pipeline.search == 'full' or self.detector.settings.wants_whole_frames:
            detections = self.detector.detect(frame.bgr(), self.detector.settings.threshold)
        else:
            detections = self._search.find(frame, self._tracker.tracks, elapsed_s)

        candidates = self.candidates(frame, detections)
        log = PluginLog()
        faces, rejected = [], []
        for candidate, track in zip(candidates, self._tracker.match(candidates), strict=True):
            result = self._judge(candidate, track, log, is_video=bool(elapsed_s))
            if result.state is FaceState.REJECTED:
                rejected.append(_rejection(candidate, result.filter, result.value))
            elif result.state is FaceState.CHECKED or self.config.pipeline.publish_unchecked:
                faces.append(self._face(candidate, track, result, log))
            else:
                rejected.append(_rejection(candidate, 'unchecked', None))
        return Result(frame.stamp_ns, faces, rejected, dict(log.seconds), log.errors)

    def candidates(self, frame: Frame, detections: list[Detection]) -> list[Candidate]:
        """The detections that are in view, cut to the frame, best first."""
        clipped = [d._replace(box=d.box.clipped(frame.bounds)) for d in detections]
        return [Candidate(detection, frame, self.config.sensor, self.segmenter)
                for detection in sorted(clipped, key=lambda d: -d.score)
                if min(detection.box.width, detection.box.height) >= 1]

    def _judge(self, candidate: Candidate, track: Track, log: PluginLog,
               is_video: bool) -> ChainResult:
        remembers = is_video and self.config.tracking.use_evidence
        evidence = track.evidence
        if remembers and (passed := evidence.cached_pass(candidate,
                                                           self.config.tracking.recheck_s)):
            return passed
        if not remembers:
            evidence.forget_shape()
        result = run_chain(self.filters, candidate, log)
        settled = evidence.update(result, candidate)
        return settled if remembers else result

    def _face(self, candidate: Candidate, track: Track, result: ChainResult,
              log: PluginLog) -> Face:
        box, score, landmarks = candidate.detection
        known = box, score, self._tracker.name(track), result.state is FaceState.CHECKED, landmarks
        is_stale = result.state is FaceState.STALE_DEPTH
        range_m = nearest_plausible_range(candidate) if is_stale else candidate.range_m
        if range_m is None:
            return Face(*known, orientation=orientation(candidate))
        shape = head_position.box_shape(candidate, range_m)
        try:
            shape = shape if is_stale else track.evidence.shape_of(candidate, range_m)
        except Exception as error:
            log.errors[self.config.pipeline.segmenter] = repr(error)
        position = head_position.position(candidate, range_m, shape)
        return Face(*known, position, shape.extent, head_position.covariance(candidate, position),
                    orientation(candidate))


def _rejection(candidate: Candidate, reason: str, value: float | None) -> Rejection:
    range_m = candidate.range_m
    position = None if range_m is None else head_position.position(
        candidate, range_m, head_position.box_shape(candidate, range_m))
    return Rejection(candidate.box, candidate.detection.score, reason, value, position)
