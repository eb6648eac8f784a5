"""The node's CPU ms for each result: beside version 0.1.0's from git, beside a peer's node, with
a robot's /tf, and with ROS4HRI. Each pair runs at once on bonn_walk_video at 30 Hz.
Cells are ours / the other's, the median of three rounds, and the range of the ratio."""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from benchmarks.inputs import SIZES, VIDEOS, real_frames, scratch
from benchmarks.measuring import heading, row
from benchmarks.side_by_side import FRAMES, Entries, Variant, side_by_side
from support import ROOT, robot_transforms

FIRST_RELEASE = 'ef446ab'
ROUNDS = 3


def main() -> None:
    heading('Input', 'Other node', 'Outside the pipeline', 'Whole node', 'Median delay (ms)',
            f'Results of {FRAMES}')
    peer = Variant(program=Path(__file__).with_name('peer_node.py'))
    with first_release() as old:
        for size in ('VGA', '1080p'):
            frames = real_frames(VIDEOS[0], SIZES[size])
            others = {'0.1.0': Variant(source=old), 'YuNet peer': peer}
            if size == 'VGA':
                others['This, with /tf at 200 Hz'] = Variant(
                    arguments=('-r', '/tf:=tf', '-r', '/tf_static:=tf_static'), extra=_busy_tf)
                others['This, with unread ROS4HRI topics'] = Variant(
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


@contextmanager
def first_release() -> Iterator[Path]:
    with scratch() as folder:
        archive = subprocess.check_output(['git', 'archive', FIRST_RELEASE], cwd=ROOT)
        subprocess.run(['tar', '-x', '-C', folder], input=archive, check=True)
        yield folder
