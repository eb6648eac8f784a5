"""`depthface run --jsonl` on a bag, and on one ten times as long."""

from benchmarks.inputs import bag
from benchmarks.measuring import command, heading, row
from benchmarks.sets import LabelledSet, first_video


def main(sets: list[LabelledSet]) -> None:
    heading('Bag', 'Frames', 'Seconds', 'Peak MB')
    for size, short in (('VGA', 200), ('1080p', 40)):
        frames = first_video(sets).at_size(size).frames
        for count in (short, 10 * short):
            with bag(frames, count) as path:
                used = command('run', path, '--jsonl', path.with_name('out.jsonl'))
            row(size, count, used.wall_s, round(used.peak_mb))
