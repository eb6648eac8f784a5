"""Faces found on unrelated rendered frames of one person each, placed at random out to 6 m."""

from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np

import scenes
from benchmarks.measuring import heading, row
from depthface_ros import Pipeline
from depthface_ros.demo.scene.meshes import person
from depthface_ros.demo.scene.rendering import render

CASES = 400


def main(_: object) -> None:
    random = np.random.default_rng(2)
    full, guided, blind = Pipeline({'search': 'full'}), Pipeline(), Pipeline()
    groups: dict[str, Counter[str]] = defaultdict(Counter)
    for index in range(CASES):
        z, roll = random.uniform(0.6, 6), random.uniform(-60, 60) * (index % 3 == 0)
        parts, box = scenes.scene(
            person(), z, wall=random.choice([0.25, 0.6, 2]), x=random.uniform(-0.55, 0.55) * z,
            y=random.uniform(-0.4, 0.4) * z, roll=roll, yaw=random.uniform(-25, 25))
        frame = render(parts, seed=index, stamp_ns=index * 10**10)
        holes = replace(frame, depth=np.zeros_like(frame.depth))
        group = groups['Rolled 30 to 60 degrees' if abs(roll) > 30 else
                       'Out to 3.5 m' if z < 3.5 else 'Past 3.5 m']
        group['People'] += 1
        for name, result in (('Full', full.process(frame)), ('Guided', guided.process(frame)),
                             ('Guided, no depth', blind.process(holes))):
            assert not result.depth_problem
            group[name] += any(face.box.iou(box) > 0.3 for face in result.faces)
    heading('Case', *group)
    for label, counts in sorted(groups.items()):
        row(label, *counts.values())
