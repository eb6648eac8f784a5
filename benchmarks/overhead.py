"""The node's CPU ms a frame outside the pipeline, beside version 0.1.0's from git.
Both nodes run at once on bonn_walk_video at 30 Hz, half a frame apart."""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.inputs import SIZES, VIDEOS, real_frames, scratch
from benchmarks.measuring import heading, row
from benchmarks.side_by_side import FRAMES, Variant, side_by_side
from support import ROOT

FIRST_RELEASE = 'ef446ab'


def main() -> None:
    heading('Input', 'Version', 'Outside the pipeline', 'Whole node', 'Median delay (ms)',
            f'Results of {FRAMES}')
    with first_release() as old:
        for size in ('VGA', '1080p'):
            frames = real_frames(VIDEOS[0], SIZES[size])
            costs = side_by_side(frames, [Variant(source=old), Variant()])
            for version, cost in zip(('0.1.0', 'This'), costs, strict=True):
                row(size, version, *cost)


@contextmanager
def first_release() -> Iterator[Path]:
    with scratch() as folder:
        archive = subprocess.check_output(['git', 'archive', FIRST_RELEASE], cwd=ROOT)
        subprocess.run(['tar', '-x', '-C', folder], input=archive, check=True)
        yield folder
