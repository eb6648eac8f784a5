"""CPU ms a frame of `Pipeline.process` at defaults, beside the peers' conversion and network alone.
Each is the best of three rounds taken in turn. Faces are found + false on labelled frames."""

from collections import Counter
from dataclasses import replace
from statistics import mean
from typing import Any

import cv2

from benchmarks.inputs import SIZES, VIDEOS, real_frames, rendered_frames, score
from benchmarks.measuring import heading, row, timed
from benchmarks.peers import peers
from depthface_ros import Frame, Pipeline
from support import labelled_sets

ROUNDS = 3
# A peer's time does not depend on what the frame shows.
PEER_FRAMES = 6
Sets = dict[str, list[Frame]]


def main() -> None:
    cv2.setNumThreads(1)
    stills = [folder.name for folder in labelled_sets() if folder.name not in VIDEOS]
    heading('Input', 'Ours', 'Faces', *(text for name in peers(32, 32) for text in (name, 'Faces')),
            'Over `search: full`: mean', 'Worst frame')
    for size, style in SIZES.items():
        for name in VIDEOS:
            compare(f'{size} {name}', {name: real_frames(name, style)}, style)
        compare(f'{size} real stills', {name: real_frames(name, style) for name in stills}, style)
        for faces in (0, 1, 20):
            video = rendered_frames(faces, style)
            compare(f'{size} rendered video, {faces} face{"s" * (faces != 1)}', {'': video}, style)
            apart = [replace(frame, stamp_ns=index * 10**10) for index, frame in enumerate(video)]
            compare(f'{size} rendered stills, {faces} face{"s" * (faces != 1)}',
                    {'': apart[:10]}, style)


def compare(label: str, sets: Sets, style: str) -> None:
    longest = max(sets.values(), key=len)[:30]
    sample = longest[:PEER_FRAMES]
    others = peers(*map(int, sample[0].bounds[2:]))
    rounds: dict[str, list[list[float]]] = {name: [] for name in ('ours', *others)}
    for _ in range(ROUNDS):
        ours, times = {}, []
        for name, frames in sets.items():
            results, milliseconds = timed(Pipeline().process, frames)
            ours[name] = [result.faces for result in results]
            times += milliseconds
        rounds['ours'].append(times)
        for name, peer in others.items():
            rounds[name].append(timed(peer.yardstick, sample)[1])

    best = {name: min(map(mean, each)) for name, each in rounds.items()}
    cells: list[object] = [best['ours'], _faces(ours, sets, style)]
    for name, peer in others.items():
        found = {key: list(map(peer.detect, frames)) for key, frames in sets.items()}
        cells += f'{best[name]:.1f} ({best[name] / best["ours"]:.1f}x)', _faces(found, sets, style)
    whole_ms = min(mean(timed(Pipeline({'search': 'full'}).process, longest)[1]) for _ in range(2))
    row(label, *cells, best['ours'] / whole_ms,
        _worst_ratio(list(map(min, zip(*rounds['ours'], strict=True))), sets))


def _worst_ratio(milliseconds: list[float], sets: Sets) -> float:
    """The slowest frame, over what the whole-frame pipeline takes for it."""
    frames = [frame for each in sets.values() for frame in each]
    worst = frames[milliseconds.index(max(milliseconds))]
    _, whole = timed(Pipeline({'search': 'full'}).process, [worst] * (ROUNDS + 1))
    return max(milliseconds) / min(whole)


def _faces(found: dict[str, list[list[Any]]], sets: Sets, style: str) -> str:
    if '' in found:
        return f'{mean(map(len, found[""])):.1f}'
    total: Counter[str] = Counter()
    for name, frames in sets.items():
        total += score(name, [
            {'stamp_ns': frame.stamp_ns,
             'faces': [{'box': face.box, 'score': face.score} for face in faces]}
            for frame, faces in zip(frames, found[name], strict=True)], style)
    return f'{total["found"]} + {total["false"]}'
