"""Each detector on all labelled sets, as found + false of 241 faces, and CPU ms a VGA frame."""

from collections import Counter
from statistics import mean
from typing import Any

import cv2

from benchmarks.inputs import VIDEOS, score
from benchmarks.measuring import heading, row, timed
from depthface_ros import Config, Frame, Pipeline, plugins
from support import as_line, frames_of, labelled_sets


def main() -> None:
    cv2.setNumThreads(1)
    sets = {folder.name: frames_of(folder) for folder in labelled_sets()}
    heading('Detector', 'Full, no filters', 'Full, default chain', 'Guided, no filters',
            'Guided, default chain', 'Full (ms)', 'Guided, video (ms)')
    for detector in plugins.installed('detectors'):
        runs = [_run(sets, {'detector': detector, 'search': search, 'filters': chain})
                for search in ('full', 'guided') for chain in ((), Config().pipeline.filters)]
        row(detector, *(faces for faces, _ in runs), runs[1][1], runs[3][1])


def _run(sets: dict[str, list[Frame]], parameters: dict[str, Any]) -> tuple[str, float]:
    total: Counter[str] = Counter()
    video_ms = []
    for name, frames in sets.items():
        results, milliseconds = timed(Pipeline(parameters).process, frames)
        total += score(name, list(map(as_line, results)))
        video_ms += milliseconds if name in VIDEOS else []
    return f'{total["found"]} + {total["false"]}', mean(video_ms)
