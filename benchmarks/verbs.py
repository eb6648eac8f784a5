"""Wall time of every verb and output, as a process, on a small input and a large one."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache, partial
from itertools import cycle
from pathlib import Path

import cv2
import numpy as np

from benchmarks.inputs import Entries, bag, scratch
from benchmarks.measuring import command, heading, row
from benchmarks.sets import SIZES, LabelledSet, first_video
from depthface_ros import Frame
from depthface_ros.names import IMAGE
from depthface_ros.ros.environment import has_ros
from depthface_ros.streams import store
from support import START_NS, compressed_message, encode_rvl, encoded, transform_message

SMALL, LARGE = 15, 300
OUTPUTS = {'JSONL': ['--jsonl'], 'bag': ['--bag'], 'bag with images': ['--bag-images', '--bag'],
           'MP4': ['--video'], 'explaining MP4': ['--set', 'explain=true', '--video']}


def main(sets: list[LabelledSet]) -> None:
    heading('Command', f'{SMALL} frames (s)', f'{LARGE} frames (s)', 'Frames a second')
    for words in ('--help', 'models list'):
        row(words, min(command(*words.split()).wall_s for _ in range(3)), '', '')
    with scratch() as folder:
        out = folder / 'out'
        for size in SIZES:
            frames = first_video(sets).at_size(size).frames
            with bag(frames, SMALL) as small, bag(frames, LARGE) as large:
                for name, options in OUTPUTS.items():
                    _time(f'run, {size} bag, {name}', 'run', (small, large), '--force', *options,
                          out)
                if has_ros():
                    _time(f'play, {size} bag', 'play', (small, large), '--rate', 1000, '--wait', 0)
        _other_inputs(first_video(sets).at_size('VGA').frames, folder)
        row('demo', command('demo', '--out', folder / 'demo').wall_s, '', '')
        evaluate = 'evaluate', '--force', '--json', folder / 'a.json', '--html', folder / 'a.html'
        smallest, count = min(sets, key=lambda each: len(each.frames)), sum(
            len(each.frames) for each in sets)
        large_s = command(*evaluate, *(each.folder for each in sets)).wall_s
        row(f'evaluate, {len(smallest.frames)} and {count} frames',
            command(*evaluate, smallest.folder).wall_s, large_s, round(count / large_s))


def _other_inputs(frames: list[Frame], folder: Path) -> None:
    out = '--force', '--jsonl', folder / 'out'
    changes: dict[str, Callable[[Entries], Entries]] = {
        'JPEG and PNG': partial(_compressed, 'png'), 'JPEG and RVL': partial(_compressed, 'rvl'),
        'unregistered depth': _unregistered}
    for name, change in changes.items():
        with bag(frames, SMALL, change) as small, bag(frames, LARGE, change) as large:
            _time(f'run, bag of {name}, JSONL', 'run', (small, large), *out)
    lens = frames[0].lens
    camera = '--fps', 30, '--camera', f'{lens.fx},{lens.fy},{lens.cx},{lens.cy}'
    for suffix in ('png', 'jpg'):
        paths = [_plain_folder(folder / f'{suffix}{count}', frames, count, suffix)
                 for count in (SMALL, LARGE)]
        _time(f'run, folder of {suffix.upper()}, JSONL', 'run', paths, *camera, *out)
    _time('run, folder of JPG, COCO', 'run', paths, *camera, '--force', '--coco', folder / 'out')


def _time(label: str, verb: str, bags: Iterable[Path], *options: object) -> None:
    small_s, large_s = (command(verb, path, *options).wall_s for path in bags)
    row(label, small_s, large_s, round(LARGE / large_s))


def _plain_folder(path: Path, frames: list[Frame], count: int, suffix: str) -> Path:
    for name in ('color', 'depth'):
        (path / name).mkdir(parents=True)
    for index, frame in zip(range(count), cycle(frames + frames[-2:0:-1])):
        cv2.imwrite(str(path / f'color/{index}.{suffix}'), frame.bgr())
        cv2.imwrite(str(path / f'depth/{index}.png'), np.asarray(frame.depth))
    return path


@cache
def _packed_depth(codec: str, data: bytes, height: int) -> bytes:
    depth = np.frombuffer(data, np.uint16).reshape(height, -1)
    return bytes(12) + bytes(encode_rvl(depth) if codec == 'rvl' else encoded('.png', depth))


def _compressed(codec: str, entries: Entries) -> Entries:
    for topic, at, message in entries:
        if message.__msgtype__ != IMAGE:
            yield topic, at, message
        elif message.encoding == '16UC1':
            yield f'{topic}/compressedDepth', at, compressed_message(
                message.header, f'16UC1; compressedDepth {codec}',
                _packed_depth(codec, message.data.tobytes(), message.height))
        else:
            bgr = message.data.reshape(message.height, -1, 3)[..., ::-1]
            yield f'{topic}/compressed', at, compressed_message(
                message.header, 'rgb8; jpeg compressed bgr8', encoded('.jpg', bgr))


def _unregistered(entries: Entries) -> Entries:
    """The same depth, said to come from a slightly different camera, so that it must be aligned."""
    yield '/tf_static', START_NS, transform_message('rgb', 'depth', (0.005, 0, 0))
    for topic, at, message in entries:
        own = replace(message, header=store.header(at, 'depth'))
        yield topic, at, own if '/depth/' in topic else message
        if message.__msgtype__ != IMAGE:
            yield topic.replace('/rgb/', '/depth/'), at, replace(
                own, k=own.k * (1.04, 1, 1, 1, 1.04, 1, 1, 1, 1), p=0 * own.p)
