"""Every threshold and combination of filters, from one whole-frame pass of the detector."""

from collections.abc import Iterable

from depthface_ros.face import Detection
from depthface_ros.filters.base import ABSTAIN, Answer, Verdict
from depthface_ros.offline.evaluation.figures import Figures, FilterEffect, Score
from depthface_ros.offline.evaluation.labels import ImageLabels
from depthface_ros.offline.evaluation.matching import Matches, match
from depthface_ros.pipeline.chain import PluginLog, ask, rejects
from depthface_ros.pipeline.pipeline import Pipeline
from depthface_ros.rgbd.frame import Frame

THRESHOLDS = 0.02, 0.2, 0.5, 0.9, 0.98
# Each combination starts this list, so that its first rejection settles a detection for all.
PAPER_FILTERS = 'size', 'sectors', 'flatness', 'segment_share', 'ellipse'
UNFILTERED, CONFIGURED = 'No filter', 'Configured filters'
COMBINATIONS = {UNFILTERED: (), 'SIZE': ('size',), 'SIZE + SEC': ('size', 'sectors'),
                'All five': PAPER_FILTERS}


class Sweep:
    def __init__(self, configured: Pipeline, figures: Figures) -> None:
        self._configured, self._figures = configured, figures
        self._paper = Pipeline(configured.config.updated(
            {'filters': PAPER_FILTERS, 'segmenter': 'mean_shift'}), replacing=configured)
        self._threshold: float = configured.detector.settings.threshold
        self._thresholds = sorted({*THRESHOLDS, self._threshold})
        figures.sweep = {str(threshold): {name: Score() for name in (*COMBINATIONS, CONFIGURED)}
                         for threshold in self._thresholds}
        figures.filters = {
            name: FilterEffect(limits={f'{name}.{key}': value
                                       for key, value in plugin.limit_values().items()})
            for name, plugin in (self._paper.filters | configured.filters).items()}

    def add(self, frame: Frame, labels: ImageLabels) -> None:
        found = self._configured.detector.detect(frame.bgr(), self._thresholds[0])
        detections = [c.detection for c in self._configured.candidates(frame, found)]
        # A filter that is in both is measured as configured, with the configured segmenter.
        paper = self._verdicts(self._paper, frame, found, record=set(self._figures.filters)
                               - set(self._configured.filters))
        configured = self._verdicts(self._configured, frame, found, set(self._configured.filters))

        def matches(threshold: float, verdicts: Iterable[list[Verdict]]) -> Matches:
            rejected = {i for row in verdicts for i, each in enumerate(row)
                        if each.answer is Answer.REJECT}
            return match([d for i, d in enumerate(detections)
                          if d.score >= threshold and i not in rejected], labels)

        for threshold in self._thresholds:
            row = self._figures.sweep[str(threshold)]
            row[CONFIGURED].add(matches(threshold, configured.values()))
            for name, filters in COMBINATIONS.items():
                row[name].add(matches(threshold, (paper[each] for each in filters)))
        unfiltered = matches(self._threshold, [])
        for name, verdicts in (paper | configured).items():
            alone, effect = matches(self._threshold, [verdicts]), self._figures.filters[name]
            effect.false_removed += len(unfiltered.false) - len(alone.false)
            effect.faces_lost += unfiltered.found - alone.found
            for detection, (_, value) in zip(detections, verdicts, strict=True):
                if value is not None:
                    effect.on_faces += [round(value, 4)] * (detection in unfiltered.true)
                    effect.on_false += [round(value, 4)] * (detection in unfiltered.false)

    def _verdicts(self, pipeline: Pipeline, frame: Frame, found: list[Detection],
                  record: set[str]) -> dict[str, list[Verdict]]:
        """Each filter's verdict for each detection; time and abstentions go to `record`'s."""
        verdicts: dict[str, list[Verdict]] = {name: [] for name in pipeline.filters}
        for candidate in pipeline.candidates(frame, found):
            log, verdict = PluginLog(), ABSTAIN
            is_counted = candidate.detection.score >= self._threshold
            for name, plugin in pipeline.filters.items():
                if is_counted or verdict.answer is not Answer.REJECT:
                    verdict = ask(name, plugin, candidate, log)
                    if verdict.answer is Answer.REJECT and not rejects(plugin, verdict, candidate):
                        verdict = ABSTAIN
                verdicts[name].append(verdict)
                if name in record and is_counted:
                    effect = self._figures.filters[name]
                    effect.candidates += 1
                    effect.abstained += verdict.answer is Answer.ABSTAIN
                    effect.seconds += log.seconds[name]
        return verdicts
