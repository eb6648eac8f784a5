"""`depthface run --jsonl` on a bag, and on one ten times as long."""

from benchmarks.inputs import VIDEOS, bag
from benchmarks.measuring import Usage, command, heading, row


def main() -> None:
    heading('Bag', 'Frames', 'Seconds', 'Less start-up', 'Peak MB')
    for style, short in (('xtion', 200), ('kinect2_hd', 80)):
        start_up_s = _run(style, 1).wall_s
        for frames in (short, 10 * short):
            used = _run(style, frames)
            row(style, frames, used.wall_s, used.wall_s - start_up_s, round(used.peak_mb))


def _run(style: str, frames: int) -> Usage:
    with bag(VIDEOS[0], style, frames) as path:
        return min(command('run', path, '--jsonl', path.with_name('out.jsonl'), '--force')
                   for _ in range(3))
