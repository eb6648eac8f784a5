"""What the default filters make of rendered people and pictures from 0.5 to 6 m, given their true
boxes, with each kind of noise measured from the frame."""

from collections import Counter

import numpy as np

import scenes
from benchmarks.measuring import heading, row
from depthface_ros.demo.scene.rendering import render, stereo, structured_light, time_of_flight
from depthface_ros.pipeline.chain import FaceState
from support import judged

SHOTS = 12


def main(_: object) -> None:
    random = np.random.default_rng(1)
    heading('Sensor', 'People', 'Rejected', 'Furthest checked (m)', 'Pictures', 'Checked',
            'Standees within 3 m', 'Rejected')
    for sensor in (structured_light, time_of_flight, stereo):
        counts: Counter[tuple[str, FaceState]] = Counter()
        furthest_m = 0.0
        for name, scene in (scenes.PEOPLE | scenes.PICTURES | scenes.HARD_PICTURES).items():
            for z in random.uniform(0.5, 6, SHOTS * (3 if 'standee' in name else 1)).tolist():
                parts, box = scene(z)
                state = judged(render(parts, sensor, seed=int(1e6 * z)), box).state
                kind = 'person' if name in scenes.PEOPLE else 'picture'
                counts[kind, state] += 1
                counts['standee', state] += 'standee' in name and z < 3
                if kind == 'person' and state is FaceState.CHECKED:
                    furthest_m = max(furthest_m, z)
        totals = {kind: sum(counts[kind, state] for state in FaceState) for kind, _ in counts}
        row(sensor.__name__.replace('_', ' ').capitalize(), totals['person'],
            counts['person', FaceState.REJECTED], furthest_m, totals['picture'],
            counts['picture', FaceState.CHECKED], totals['standee'],
            counts['standee', FaceState.REJECTED])
