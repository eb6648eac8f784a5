"""Find the faces in bags and folders of images."""

import argparse
import sys
from contextlib import closing
from typing import TYPE_CHECKING

from depthface_ros.cli import options
from depthface_ros.errors import ConfigError
from depthface_ros.offline.kinds import Kind

if TYPE_CHECKING:
    from depthface_ros.offline.job import Summary
    from depthface_ros.offline.planning import Plan


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument('inputs', nargs='+', type=options.absolute, metavar='INPUT',
                        help='a ROS 2 bag, a .mcap, .db3 or .bag file, or a folder of images')
    options.add_config(parser)
    parser.add_argument('--no-depth', action='store_true', help='go by colour alone')
    options.add_selection(parser)
    outputs = parser.add_argument_group(
        'outputs', 'With several inputs, each names a folder that gets one output for each input.')
    outputs.add_argument('--jsonl', metavar='FILE', help='a line for each frame; - for stdout')
    outputs.add_argument('--bag', metavar='FOLDER', help="a ROS 2 bag of the node's topics")
    outputs.add_argument('--bag-images', action='store_true', help='add debug_image to the bag')
    outputs.add_argument('--video', metavar='FILE', help='an annotated MP4')
    outputs.add_argument('--coco', metavar='FILE', help="a folder's faces, as labels to correct")
    options.add_force(parser)
    spread = parser.add_mutually_exclusive_group()
    spread.add_argument('--jobs', type=options.number_from(1, int), default=1, metavar='N',
                        help='process this many inputs at once')
    spread.add_argument('--scheduler', default='', metavar='ADDRESS',
                        help='process them on a Dask cluster that sees the same files')


def main(arguments: argparse.Namespace) -> int:
    from depthface_ros.offline.job import Job, run_job
    from depthface_ros.offline.planning import plan_batch, plan_one
    from depthface_ros.offline.sources import files_read
    from depthface_ros.offline.targets import TargetCheck

    to_stdout = arguments.jsonl == '-'
    texts = {Kind.JSONL: '' if to_stdout else arguments.jsonl, Kind.BAG: arguments.bag,
             Kind.VIDEO: arguments.video, Kind.COCO: arguments.coco}
    paths = {kind: options.absolute(text) for kind, text in texts.items() if text}
    is_batch = len(arguments.inputs) > 1 or arguments.scheduler
    if to_stdout and is_batch:
        raise ConfigError('--jsonl - takes one input, on this machine; name a folder instead')
    job = Job(arguments.inputs[0], options.config_from(arguments),
              options.selection_from(arguments, not arguments.no_depth), to_stdout=to_stdout,
              bag_images=arguments.bag_images)
    check = TargetCheck(files_read(arguments.inputs, job.config, arguments.config,
                                   arguments.camera), arguments.force)
    if is_batch:
        summaries = _run_batch(plan_batch(job, arguments.inputs, paths, check), arguments)
    else:
        summaries = [_shown(run_job(plan_one(job, paths, check), progress=True))]
    for summary in summaries:
        if summary.error:
            print(f'depthface: error: {summary.source}: {summary.error}', file=sys.stderr)
    return int(any(summary.error for summary in summaries))


def _run_batch(plan: 'Plan', arguments: argparse.Namespace) -> list['Summary']:
    from tqdm import tqdm

    from depthface_ros.offline.batch import run_jobs

    for source in plan.finished:
        print(f'{source}: finished earlier, skipped', file=sys.stderr)
    with closing(run_jobs(plan.jobs, arguments.jobs, arguments.scheduler)) as summaries:
        return plan.refused + [_shown(summary) for summary in tqdm(
            summaries, total=len(plan.jobs), unit='input', leave=False, disable=None)]


def _shown(summary: 'Summary') -> 'Summary':
    from tqdm import tqdm

    if summary.frames:
        tqdm.write(str(summary), file=sys.stderr)
    return summary
