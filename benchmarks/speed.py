"""CPU ms a frame of `Pipeline.process` at defaults, beside the peers' conversion and network alone,
and beside `search: full`. Each is the best of three rounds taken in turn. Faces are found + false
on labelled frames, and the mean a frame on rendered ones."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import mean

import cv2

from benchmarks.inputs import rendered_frames
from benchmarks.measuring import heading, row, timed
from benchmarks.peers import peers
from benchmarks.sets import SIZES, LabelledSet, score
from depthface_ros import Face, Frame, Pipeline
from depthface_ros.face import Detection

ROUNDS = 3
# A peer's time does not depend on what the frame shows.
PEER_FRAMES = 6


def main(sets: list[LabelledSet]) -> None:
    cv2.setNumThreads(1)
    heading('Input', 'Ours', 'Faces', '`search: full`', 'Faces', *peers(32, 32))
    for size in SIZES:
        for video in (each for each in sets if each.is_video):
            compare(f'{size} {video.name}', [video.at_size(size)])
        if stills := [each.at_size(size) for each in sets if not each.is_video]:
            compare(f'{size} stills', stills)
        compare(f'{size} rendered video, empty', _unlabelled(rendered_frames(0, size)))
        crowd = rendered_frames(20, size)
        compare(f'{size} rendered video, 20 faces', _unlabelled(crowd))
        compare(f'{size} rendered stills, 20 faces', _unlabelled(
            [replace(frame, stamp_ns=index * 10**10) for index, frame in enumerate(crowd[:10])]))


def _unlabelled(frames: list[Frame]) -> list[LabelledSet]:
    return [LabelledSet(Path(), frames, [])]


def compare(label: str, sets: list[LabelledSet]) -> None:
    sample = sets[0].frames[:PEER_FRAMES]
    others = peers(*map(int, sample[0].bounds[2:]))
    best: dict[str, float] = {}
    faces = {}
    for turn in range(ROUNDS):
        times = {name: timed(peer, sample)[1] for name, peer in others.items()}
        # The full search is slow, and many frames make up for its fewer rounds.
        for search in ('guided', 'full')[:1 + (turn == 0 or not sets[0].labels)]:
            # New frames, because a frame keeps what was computed from it.
            runs = [timed(Pipeline({'search': search}).process, map(replace, each.frames))
                    for each in sets]
            times[search] = [ms for _, milliseconds in runs for ms in milliseconds]
            faces[search] = _faces(sets, [[each.faces for each in results] for results, _ in runs])
        best |= {name: min(mean(each), best.get(name, mean(each))) for name, each in times.items()}
    ours = best.pop('guided')
    cells = {name: f'{ms:.1f} ({ms / ours:.1f}x)' for name, ms in best.items()}
    row(label, ours, faces['guided'], cells.pop('full'), faces['full'], *cells.values())


def _faces(sets: list[LabelledSet],
           found: Sequence[Sequence[Sequence[Face | Detection]]]) -> object:
    if not sets[0].labels:
        return f'{mean(map(len, found[0])):.1f}'
    return score(zip(sets, found, strict=True))
