"""Id switches and IDF1 of `depthface run` on rendered videos, beside version 0.1.0's from git.
Then the ids that real people get under each motion of a panning head."""

import subprocess
import sys
from pathlib import Path
from typing import Any

from scipy.spatial.transform import Rotation

import walkers
from benchmarks.inputs import VIDEOS, scratch
from benchmarks.measuring import heading, row
from benchmarks.overhead import first_release
from support import (
    ROOT,
    SHARED,
    read_jsonl,
    shared_tool,
    transform_message,
    video_messages,
    write_bag,
)


def main() -> None:
    with first_release() as old:
        heading('Scene', '0.1.0', 'With TF', 'Without TF', 'Truth inside the 95% ellipsoid')
        for name, scene in walkers.SCENES.items():
            _rendered(name, scene(), old)
        heading('Motion', 'People', '0.1.0', 'With TF', 'Without TF')
        for motion in shared_tool('moving_head').MOTIONS:
            _real(motion, old)


def _rendered(name: str, shots: list[walkers.Shot], old: Path) -> None:
    frames = [shot.frame for shot in shots]
    entries = list(video_messages(frames, len(frames)))
    entries += [('/tf', frame.stamp_ns, transform_message(
        'odom', 'rgb', frame.camera_pose[:3, 3],
        Rotation.from_matrix(frame.camera_pose[:3, :3]).as_quat(), frame.stamp_ns))
        for frame in frames]
    with scratch() as folder:
        bag = write_bag(folder / 'bag', sorted(entries, key=lambda entry: entry[1]))
        runs = [walkers.sightings(shots, faces) for faces in _three_ways(bag, old)]
    scores = [walkers.identity_scores([(who, face['id']) for _, who, face in run]) for run in runs]
    row(name.capitalize(), *(f'{switches} / {idf1:.2f}' for switches, idf1 in scores),
        f'{walkers.share_inside_ellipsoid(shots, runs[1]):.0%}')


def _real(motion: str, old: Path) -> None:
    counts = []
    for name, frame in ((VIDEOS[0], None), (VIDEOS[1], None), (VIDEOS[0], 55), (VIDEOS[1], 25)):
        with scratch() as folder:
            # After 4.5 s, `sweep` has turned so far that the warped frame folds back into view.
            shared_tool('moving_head').write_moving(SHARED / 'rgbd' / name, folder / 'bag', motion,
                                                    frame, seconds=4.5)
            counts.append([len({face['id'] for faces in run for face in faces})
                           for run in _three_ways(folder / 'bag', old)])
    row(motion, 6, *map(sum, zip(*counts, strict=True)))


def _three_ways(bag: Path, old: Path) -> list[list[list[Any]]]:
    """Each frame's faces: from 0.1.0, with TF, and without."""
    out, runs = bag.with_name('out.jsonl'), []
    for source, options in ((old, []), (ROOT, []), (ROOT, ['--set', 'tracking.fixed_frame=none'])):
        subprocess.run([sys.executable, '-m', 'depthface_ros', 'run', bag, '--force',
                        '--jsonl', out, *options], cwd=source, check=True, capture_output=True)
        runs.append([line['faces'] for line in read_jsonl(out)])
    return runs
