"""`depthface run` at defaults on each driver's style of bag: found + false, and frames missing."""

from benchmarks.inputs import STYLES, bag, score
from benchmarks.measuring import command, heading, row
from support import read_jsonl

SETS = 'bonn_crowd_pictures', 'bonn_walk_video'


def main() -> None:
    heading('Style', *SETS, 'Frames missing')
    for style in STYLES:
        scores = []
        for name in SETS:
            with bag(name, style) as path:
                command('run', path, '--jsonl', out := path.with_name('out.jsonl'))
                scores.append(score(name, read_jsonl(out), style))
        row(style, *(f'{each["found"]} + {each["false"]}' for each in scores),
            sum(each['frames_missing'] for each in scores))
