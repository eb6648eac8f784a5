"""Wall time of every verb and output, as a process, on a small input and a large one."""

from pathlib import Path

from benchmarks.inputs import VIDEOS, bag, real_frames, scratch
from benchmarks.measuring import command, heading, row
from depthface_ros.streams.names import IMAGE
from support import (
    SHARED,
    compressed_message,
    encode_rvl,
    encoded,
    labelled_sets,
    video_messages,
    write_bag,
)

SMALL, LARGE = 15, 300
RAW, OTHERS = ('xtion', 'kinect2_hd'), ('ros1', 'compressed', 'kinect2_compressed', 'unregistered')
OUTPUTS = {'JSONL': ['--jsonl'], 'bag': ['--bag'], 'bag with images': ['--bag-images', '--bag'],
           'MP4': ['--video']}


def main() -> None:
    heading('Command', 'Small (s)', 'Large (s)', 'Frames a second, large', 'ms a further frame')
    row('--help', min(command('--help').wall_s for _ in range(3)), '', '', '')
    for style in RAW + OTHERS:
        with bag(VIDEOS[0], style, LARGE) as path:
            for output in OUTPUTS if style in RAW else ['JSONL']:
                _run(f'run, {style}, {output}', path, OUTPUTS[output])
            if style in RAW:
                _time(f'play at full speed, {style}', 'play', path, '--rate', 1000, '--wait', 0)
    with scratch() as folder:
        _run('run, JPEG and RVL, JSONL', _rvl_bag(folder / 'bag'), OUTPUTS['JSONL'])
        evaluate = 'evaluate', '--force', '--json', folder / 'a.json', '--html', folder / 'a.html'
        small = command(*evaluate, SHARED / 'rgbd/tum_desk_video').wall_s
        large = command(*evaluate, *labelled_sets()).wall_s
        row('evaluate, 30 and 382 frames', small, large, 382 / large, 1000 * (large - small) / 352)


def _run(label: str, path: Path, flags: list[str]) -> None:
    with scratch() as folder:
        _time(label, 'run', path, '--force', *flags, folder / 'out')


def _time(label: str, *arguments: object) -> None:
    small = command(*arguments, '--duration', SMALL / 30).wall_s
    large = command(*arguments).wall_s
    row(label, small, large, LARGE / large, 1000 * (large - small) / (LARGE - SMALL))


def _rvl_bag(path: Path) -> Path:
    frames = real_frames(VIDEOS[0], 'xtion')[:10]
    packed = {}
    for frame in frames:
        assert frame.depth is not None
        packed[frame.color.tobytes()] = 'bgr8; jpeg compressed bgr8', encoded('.jpg', frame.bgr())
        packed[frame.depth.tobytes()] = '16UC1; compressedDepth rvl', bytes(12) + encode_rvl(
            frame.depth)
    write_bag(path, (
        (topic, at, compressed_message(message.header, *packed[message.data.tobytes()])
         if message.__msgtype__ == IMAGE else message)
        for topic, at, message in video_messages(frames, LARGE)))
    return path
