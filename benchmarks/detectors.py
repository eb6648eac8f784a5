"""Each detector on all sets, as faces found + false, and CPU ms a frame on the first video."""

from statistics import mean
from typing import Any

import cv2

from benchmarks.measuring import heading, row, timed
from benchmarks.sets import LabelledSet, first_video, score
from depthface_ros import DepthfaceError, Pipeline, plugins
from depthface_ros.offline.evaluation.figures import Score


def main(sets: list[LabelledSet]) -> None:
    cv2.setNumThreads(1)
    heading('Detector', 'Alone', 'With the defaults', 'Alone (ms)', 'With the defaults (ms)')
    for detector in plugins.installed('detectors'):
        try:
            alone, alone_ms = _run(sets, {'detector': detector, 'search': 'full', 'filters': ()})
        except DepthfaceError as error:
            row(detector, str(error).splitlines()[0], '', '', '')
            continue
        guided, guided_ms = _run(sets, {'detector': detector})
        row(detector, alone, guided, alone_ms, guided_ms)


def _run(sets: list[LabelledSet], parameters: dict[str, Any]) -> tuple[Score, float]:
    runs = [(each, *timed(Pipeline(parameters).process, each.frames)) for each in sets]
    return (score((each, [result.faces for result in results]) for each, results, _ in runs),
            next(mean(times) for each, _, times in runs if each is first_video(sets)))
