"""`depthface run --jsonl` on a bag, and on one ten times as long."""

from benchmarks.inputs import VIDEOS, bag
from benchmarks.measuring import command, heading, row


def main() -> None:
    heading('Bag', 'Frames', 'Seconds', 'Less start-up', 'Peak MB')
    for style, short in (('xtion', 200), ('kinect2_hd', 60)):
        for frames in (short, 10 * short):
            with bag(VIDEOS[0], style, frames) as path:
                run = 'run', path, '--jsonl', path.with_name('out.jsonl'), '--force'
                start_up_s, used = command(*run, '--duration', 0.01).wall_s, command(*run)
            row(style, frames, used.wall_s, used.wall_s - start_up_s, round(used.peak_mb))
