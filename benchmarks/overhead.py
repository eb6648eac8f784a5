"""The node's CPU ms for each result: beside a peer's node, with a robot's /tf, and with ROS4HRI.
Each pair runs at once on the first video at 30 Hz. Cells are ours / the other's, the median of
three rounds, and the range of the ratio."""

from pathlib import Path

import numpy as np

from benchmarks.measuring import heading, row
from benchmarks.sets import SIZES, LabelledSet, first_video
from benchmarks.side_by_side import FRAMES, Entries, Variant, side_by_side
from support import robot_transforms

ROUNDS = 3


def main(sets: list[LabelledSet]) -> None:
    heading('Input', 'Other node', 'Outside the pipeline', 'Whole node', 'Median delay (ms)',
            f'Results of {FRAMES}')
    for size in SIZES:
        frames = first_video(sets).at_size(size).frames
        others = {'YuNet peer': Variant(program=Path(__file__).with_name('peer_node.py'))}
        if size == 'VGA':
            others['Ours, with /tf at 200 Hz'] = Variant(
                arguments=('-r', '/tf:=tf', '-r', '/tf_static:=tf_static'), extra=_busy_tf)
            others['Ours, with unread ROS4HRI topics'] = Variant(
                arguments=('-p', 'node.publish_humans:=true'))
        for name, other in others.items():
            rounds = np.array([side_by_side(frames, [other, Variant()]) for _ in range(ROUNDS)])
            theirs, ours = np.median(rounds, axis=0).tolist()
            ratios = np.sort(rounds[:, 1, :2] / rounds[:, 0, :2], axis=0).T
            row(size, name, *(f'{b:.1f} / {a:.1f} ({low:.2f} to {high:.2f})' for a, b, (
                low, *_, high) in zip(theirs, ours, ratios, strict=False)),
                f'{ours[2]:.1f} / {theirs[2]:.1f}', f'{ours[3]:.0f} / {theirs[3]:.0f}')


def _busy_tf(namespace: str) -> Entries:
    """20 transforms a message, of which one moves the camera."""
    return [(namespace + topic, at, message)
            for topic, at, message in robot_transforms(FRAMES, 200, 19, speed=0)]
