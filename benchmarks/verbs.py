"""Wall time of every verb and output, as a process, on a small input and a large one."""

import shutil
from collections.abc import Iterable
from itertools import cycle
from pathlib import Path

import cv2
import numpy as np

from benchmarks.inputs import VIDEOS, bag, real_frames, scratch
from benchmarks.measuring import command, heading, row
from depthface_ros.names import IMAGE
from depthface_ros.recordings.plain_folder import image_files
from support import (
    SHARED,
    compressed_message,
    encode_rvl,
    encoded,
    labelled_sets,
    shared_tool,
    video_messages,
    write_bag,
)

SMALL, LARGE = 15, 300
RAW, OTHERS = ('xtion', 'kinect2_hd'), ('ros1', 'compressed', 'kinect2_compressed', 'unregistered')
OUTPUTS = {'JSONL': ['--jsonl'], 'bag': ['--bag'], 'bag with images': ['--bag-images', '--bag'],
           'MP4': ['--video']}


def main() -> None:
    heading('Command', f'{SMALL} frames (s)', f'{LARGE} frames (s)', 'Frames a second')
    row('--help', min(command('--help').wall_s for _ in range(3)), '', '')
    with scratch() as folder:
        out = folder / 'out'
        for style in RAW + OTHERS:
            with bag(VIDEOS[0], style, SMALL) as small, bag(VIDEOS[0], style, LARGE) as large:
                for output in OUTPUTS if style in RAW else ['JSONL']:
                    _time(f'run, {style}, {output}', 'run', (small, large), '--force',
                          *OUTPUTS[output], out)
                if style in RAW:
                    _time(f'play, {style}', 'play', (small, large), '--rate', 1000, '--wait', 0)
        _time('run, JPEG and RVL, JSONL', 'run', _rvl_bags(folder), '--force', '--jsonl', out)
        _other_inputs(folder, out)
        evaluate = 'evaluate', '--force', '--json', folder / 'a.json', '--html', folder / 'a.html'
        small_s = command(*evaluate, SHARED / 'rgbd/tum_desk_video').wall_s
        large_s = command(*evaluate, *labelled_sets()).wall_s
        row('evaluate, 30 and 382 frames', small_s, large_s, round(382 / large_s))


def _other_inputs(folder: Path, out: Path) -> None:
    """The same frames as a plain folder of PNG or JPEG, and as the RealSense SDK's bag."""
    cases, source = shared_tool('field_cases'), SHARED / 'rgbd' / VIDEOS[0]
    shots = list(cases.shots(source))
    for suffix in ('png', 'jpg'):
        paths = [folder / f'{suffix}{count}' for count in (SMALL, LARGE)]
        for path, count in zip(paths, (SMALL, LARGE), strict=True):
            for name in ('color', 'depth'):
                (path / name).mkdir(parents=True)
            for index, shot in zip(range(count), cycle(shots + shots[-2:0:-1])):
                cv2.imwrite(str(path / f'color/{index}.{suffix}'), shot.bgr)
                cv2.imwrite(str(path / f'depth/{index}.png'), cases.counts(shot.metres))
            shutil.copyfile(source / 'camera.yaml', path / 'camera.yaml')
        _time(f'run, folder of {suffix.upper()}, JSONL', 'run', paths, '--fps', 30, '--force',
              '--jsonl', out)
    for path in paths:
        _as_tum(path)
        cases.realsense_sdk_bag(path, path.with_suffix('.bag'))
    _time('run, RealSense SDK bag, JSONL', 'run', [path.with_suffix('.bag') for path in paths],
          '--force', '--jsonl', out)


def _as_tum(path: Path) -> None:
    for name, listing in (('color', 'rgb.txt'), ('depth', 'depth.txt')):
        files = image_files(path, name)
        (path / listing).write_text(''.join(f'{1 + index / 30:.6f} {name}/{file.name}\n'
                                            for index, file in enumerate(files)))
    for file in files:
        cv2.imwrite(str(file), np.asarray(cv2.imread(str(file), cv2.IMREAD_UNCHANGED)) * 5)


def _time(label: str, verb: str, bags: Iterable[Path], *options: object) -> None:
    small_s, large_s = (command(verb, path, *options).wall_s for path in bags)
    row(label, small_s, large_s, round(LARGE / large_s))


def _rvl_bags(folder: Path) -> list[Path]:
    frames = real_frames(VIDEOS[0], 'xtion')[:10]
    packed = {}
    for frame in frames:
        assert frame.depth is not None
        packed[frame.color.tobytes()] = 'bgr8; jpeg compressed bgr8', encoded('.jpg', frame.bgr())
        packed[frame.depth.tobytes()] = '16UC1; compressedDepth rvl', bytes(12) + encode_rvl(
            frame.depth)
    return [write_bag(folder / str(count), (
        (topic, at, compressed_message(message.header, *packed[message.data.tobytes()])
         if message.__msgtype__ == IMAGE else message)
        for topic, at, message in video_messages(frames, count))) for count in (SMALL, LARGE)]
