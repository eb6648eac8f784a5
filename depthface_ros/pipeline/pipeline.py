"""Predict, search, filter, update: a Frame in, a Result out."""

import itertools
import logging
import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import TypeVar

from depthface_ros import plugins
from depthface_ros.candidate import Candidate
from depthface_ros.config.config import Config
from depthface_ros.detectors.base import Detector, DetectorSettings
from depthface_ros.errors import ConfigError, ModelError
from depthface_ros.face import NOISE_RANGE_M, Detection, Face, Rejection, Result
from depthface_ros.filters.base import Filter
from depthface_ros.pipeline.chain import FaceState, PluginLog
from depthface_ros.pipeline.explanation import explanation_of, recorded
from depthface_ros.pipeline.judge import Judge
from depthface_ros.pipeline.person import Person
from depthface_ros.pipeline.search.full import FullSearch
from depthface_ros.pipeline.search.guided import GuidedSearch
from depthface_ros.pipeline.search.roll import CameraRoll
from depthface_ros.pipeline.search.scanner import Scanner
from depthface_ros.pipeline.search.verifier import Verifier
from depthface_ros.pipeline.stale_depth import nearest_plausible_range
from depthface_ros.pipeline.tracking.track import Measurement, Track
from depthface_ros.pipeline.tracking.tracker import Tracker
from depthface_ros.pipeline.unit_check import UnitCheck
from depthface_ros.pipeline.verdict_history import VerdictHistory
from depthface_ros.rgbd.frame import Frame
from depthface_ros.rgbd.noise import NoiseMeter
from depthface_ros.segmenters.base import Segmenter

_LOG = logging.getLogger('depthface_ros')
P = TypeVar('P', bound=plugins.Plugin[object])


class Pipeline:
    """Keeps tracks between frames, so use one for each camera, from one thread at a time.

    `parameters` is a Config, or a mapping such as {'max_range_m': 4, 'head_size.max_m': 0.3}.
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
        is_same_mount = replacing and replacing.config.input.rotation == self.config.input.rotation
        self._roll: CameraRoll = (replacing._roll if replacing and is_same_mount
                                  else CameraRoll(self.config.input.rotation))
        self._search = self._new_search(replacing)
        is_same_sensor = replacing and replacing._sensor() == self._sensor()
        self._noise_meter: NoiseMeter = (replacing._noise_meter if replacing and is_same_sensor
                                         else NoiseMeter(self.config.sensor))
        self._unit_check: UnitCheck = (replacing._unit_check if replacing and is_same_sensor
                                       else UnitCheck())
        self._judge = Judge(self.filters, self.config.tracking)
        self._tracker: Tracker = replacing._tracker if replacing else Tracker()
        self._people: dict[Track, Person] = replacing._people if replacing else {}
        self._ids: Iterator[int] = replacing._ids if replacing else itertools.count(1)
        # Verdicts that were reached under other settings no longer hold.
        self._must_forget_verdicts: bool = replacing is not None and (
            replacing._must_forget_verdicts or replacing._judged_by() != self._judged_by())

    def _new_search(self, replacing: 'Pipeline | None') -> FullSearch | GuidedSearch:
        config, detector, roll = self.config, self.detector, self._roll
        if config.pipeline.search == 'full' or detector.settings.wants_whole_frames:
            return FullSearch(detector, roll)
        proposer = detector
        if config.pipeline.use_proposer and detector.proposer:
            try:
                proposer = self._plugin(Detector, 'detectors', detector.proposer, replacing)
            except ModelError as error:
                _LOG.warning('The search is slower without %s: %s', detector.proposer, error)
        head_size_m = (0.0, math.inf) if 'head_size' not in self.filters else (
            config['head_size.min_m'], config['head_size.max_m'])
        return GuidedSearch(Scanner(proposer, config.pipeline.max_range_m, head_size_m),
                            Verifier(detector, proposer), roll)

    def _judged_by(self) -> object:
        return self.filters, self.segmenter, self._sensor()

    def _sensor(self) -> object:
        return self.config.sensor, self.config.input.depth_unit_m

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

    def process(self, frame: Frame, *, will_draw: bool = True) -> Result:
        """With `will_draw` false, no explanation is made, whatever the `explain` parameter says."""
        tracker, people = self._tracker, self._people
        if self.config.input.depth_unit_m and not frame.depth_unit_m:
            frame = replace(frame, depth_unit_m=self.config.input.depth_unit_m)
        as_given, frame = frame, self._usable(frame)
        elapsed_s = tracker.predict(frame, self.config.tracking.max_gap_s)
        for ended in people.keys() - tracker.tracks:
            del people[ended]
        for person in people.values() if self._must_forget_verdicts else ():
            person.history = VerdictHistory()
        self._must_forget_verdicts = False

        with recorded(will_draw and self.config.pipeline.explain) as readings:
            detections = self._search.find(frame, tracker.expected(), elapsed_s,
                                           tracker.camera.pose)
        if self._unit_check_changes(as_given, detections):
            tracker.tracks, frame = [], self._usable(as_given)
        noise = self._noise_meter.update(frame)
        candidates = self.candidates(frame, detections)
        measurements = [Measurement(candidate, candidate.range_m) for candidate in candidates]
        tracks = tracker.associate(measurements, lambda track: people[track].history.is_picture,
                                   after_cut=self._search.saw_cut)

        log = PluginLog()
        outcomes = [self._follow(measurement, track, bool(elapsed_s), log)
                    for measurement, track in zip(measurements, tracks, strict=True)]
        return Result(frame.stamp_ns, [each for each in outcomes if isinstance(each, Face)],
                      [each for each in outcomes if isinstance(each, Rejection)],
                      dict(log.seconds), log.errors, frame.target_pose,
                      None if frame.depth is None else noise.sigma(NOISE_RANGE_M),
                      '' if as_given.depth is None else self._unit_check.problem,
                      frame.is_x_forward, self._roll.of(frame),
                      None if readings is None else explanation_of(readings, candidates,
                                                                   self.detector))

    def _usable(self, frame: Frame) -> Frame:
        return replace(frame, depth=None) if self._unit_check.problem else frame

    def _unit_check_changes(self, frame: Frame, detections: list[Detection]) -> bool:
        before = self._unit_check.problem
        self._unit_check.update(
            frame, [each for each in detections if each.score >= self.detector.sure_score],
            self.config.sensor, self.segmenter)
        return self._unit_check.problem != before

    def candidates(self, frame: Frame, detections: list[Detection]) -> list[Candidate]:
        """The detections that are in view, cut to the frame, best first."""
        clipped = [d._replace(box=d.box.clipped(frame.bounds)) for d in detections]
        return [Candidate(detection, frame, self._noise_meter.noise, self.segmenter)
                for detection in sorted(clipped, key=lambda d: -d.score)
                if min(detection.box.width, detection.box.height) >= 1]

    def _follow(self, measurement: Measurement, track: Track | None, is_video: bool,
                log: PluginLog) -> Face | Rejection:
        """Filter one detection, and update its track."""
        candidate = measurement.candidate
        person = self._people[track] if track else Person()
        is_occluded = track is not None and track.is_occluded(measurement)
        # Depth that belongs to something else is no evidence about this track.
        history = VerdictHistory() if is_occluded else person.history
        result = self._judge.decide(measurement, track if is_video else None, history, log)
        if is_occluded and history.is_picture:
            track, person = None, Person(history=history)
        if result.state is FaceState.STALE_DEPTH:
            measurement = Measurement(candidate, nearest_plausible_range(candidate))
        track = self._tracker.update(track, measurement)
        self._people[track] = person

        is_checked = result.state is FaceState.CHECKED
        if result.state is FaceState.REJECTED or not (
                is_checked or self.config.pipeline.publish_unchecked):
            return Rejection(candidate.box, candidate.detection.score, result.filter or 'unchecked',
                             result.value, candidate.position, result.limit)
        if track.uses_depth and measurement.range_m and result.state is not FaceState.STALE_DEPTH:
            try:
                person.measure_shape(candidate, measurement.range_m, is_video)
            except Exception as error:
                log.errors[self.config.pipeline.segmenter] = repr(error)
        person.id = person.id or str(next(self._ids))
        return person.face(measurement, track, result, self._tracker.camera.pose)
