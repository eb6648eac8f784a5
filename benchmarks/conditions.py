"""Faces found + false at defaults under harder conditions: on the videos after their first second,
and on the stills, where `input.rotation` gives quarter turns. Then what becomes of the pictures."""

from collections import Counter
from typing import Any

import cv2
import numpy as np

from benchmarks.inputs import VIDEOS, scratch
from benchmarks.measuring import heading, row
from depthface_ros import Pipeline
from depthface_ros.arrays import Array
from support import as_line, frames_of, labelled_sets, shared_tool


def _backlit(bgr: Array, _: object) -> Array:
    is_bright = cv2.blur(bgr, (61, 61)).mean(axis=2, keepdims=True) > 170
    return np.asarray(np.where(is_bright, 255, 0.2 * bgr))


def _lamp(bgr: Array, _: object) -> Array:
    dim = 0.1 * bgr
    dim[:40, :60] = 255
    return dim


OURS: dict[str, dict[str, Any]] = {'backlit': {'colour': _backlit}, 'lamp': {'colour': _lamp},
                                   'roll_135': {'roll': 135}, 'roll_330': {'roll': 330}}


def main() -> None:
    heading('Condition', 'Videos', 'Stills', 'Pictures published', 'Pictures checked')
    for name, condition in (shared_tool('conditions').CONDITIONS | OURS).items():
        _measure(name, condition)


def _measure(name: str, condition: dict[str, Any]) -> None:
    score, roll = shared_tool('score').score, condition.get('roll', 0)
    totals: dict[str, Counter[str]] = {key: Counter() for key in ('videos', 'stills', 'checked')}
    for source in labelled_sets():
        is_video = source.name in VIDEOS
        if roll % 90 and not is_video:
            continue
        with scratch() as folder:
            shared_tool('conditions').write_condition(source, folder, **condition)
            pipeline = Pipeline({} if is_video else {'input.rotation': roll})
            frames = frames_of(folder)
            results = list(map(pipeline.process, frames))
            assert all(frame.depth is not None for frame in frames), f'{name} is declined'
            assert not any(result.depth_problem for result in results), f'{name} is declined'
            lines = list(map(as_line, results))
            totals['videos' if is_video else 'stills'] += score(folder, lines[30 * is_video:])
            totals['checked'] += score(folder, [
                line | {'faces': [face for face in line['faces'] if face['checked']]}
                for line in lines])
    pictures = [sum(count for key, count in totals[kind].items() if key.startswith('false:'))
                for kind in ('stills', 'checked')]
    found = [f'{totals[kind]["found"]} + {totals[kind]["false"]}' for kind in ('videos', 'stills')]
    row(name, *(found[:1] + [''] * 3 if roll % 90 else [*found, *pictures]))
