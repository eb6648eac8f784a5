"""CPU ms a frame through each interface, start-up aside, beside whole-frame RetinaFace.
The command line and the node also read and write messages. Faces are the mean a frame."""

from dataclasses import replace
from statistics import mean

import psutil

from benchmarks.inputs import rendered_frames, scratch
from benchmarks.measuring import command, heading, row, timed
from benchmarks.peers import peers
from benchmarks.sets import SIZES, LabelledSet, first_video
from depthface_ros import Frame, Pipeline
from live import LiveNode
from support import read_jsonl, video_messages, write_bag

FRAMES = 150


def main(sets: list[LabelledSet]) -> None:
    heading('Input', 'RetinaFace', 'Python', 'Faces', 'Command line', 'Faces', 'Node', 'Faces',
            'Node results')
    video = first_video(sets)
    for size in SIZES:
        measure(f'{size} {video.name}', video.at_size(size).frames)
        for faces in (0, 20):
            measure(f'{size} rendered, {faces} faces', rendered_frames(faces, size))


def measure(label: str, frames: list[Frame]) -> None:
    yardstick = peers(32, 32)['RetinaFace']
    results, milliseconds = timed(Pipeline().process, map(replace, frames))
    row(label, min(timed(yardstick, frames[:5])[1]), mean(milliseconds),
        float(mean(len(result.faces) for result in results)), *_command_line(frames),
        *_node(frames))


def _command_line(frames: list[Frame]) -> tuple[float, float]:
    with scratch() as folder:
        start_up_s, whole_s = (
            min(command('run', path, '--force', '--jsonl', folder / 'out.jsonl').cpu_s
                for _ in range(3))
            for path in (write_bag(folder / str(count), video_messages(frames, count))
                         for count in (1, FRAMES + 1)))
        faces = mean(len(line['faces']) for line in read_jsonl(folder / 'out.jsonl'))
    return 1000 * (whole_s - start_up_s) / FRAMES, float(faces)


def _node(frames: list[Frame]) -> tuple[float, float, str]:
    with LiveNode() as node:
        entries = list(video_messages(frames, FRAMES, node.namespace))
        node.ready().advertise(entries)
        process = psutil.Process(node.process.pid)
        before_s = sum(process.cpu_times()[:2])
        arrays = node.results_of(entries)
        return (1000 * (sum(process.cpu_times()[:2]) - before_s) / len(arrays),
                float(mean(len(array.detections) for array in arrays)), f'{len(arrays)}/{FRAMES}')
