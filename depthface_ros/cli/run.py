"""Find the faces in bags and TUM folders."""

import argparse
import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from depthface_ros.cli import options
from depthface_ros.errors import ConfigError

if TYPE_CHECKING:
    from depthface_ros.offline.job import Job, Summary

KINDS = 'jsonl', 'bag', 'video'


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument('inputs', nargs='+', type=options.absolute, metavar='INPUT',
                        help='a ROS 2 bag, a .mcap, .db3 or ROS 1 .bag file, or a TUM folder')
    options.add_config(parser)
    parser.add_argument('--no-depth', action='store_true', help='go by colour alone')
    options.add_selection(parser)
    outputs = parser.add_argument_group(
        'outputs', 'With several inputs, each names a folder that gets one output for each input.')
    outputs.add_argument('--jsonl', metavar='FILE', help='a line for each frame; - for stdout')
    outputs.add_argument('--bag', metavar='FOLDER', help="a ROS 2 bag of the node's topics")
    outputs.add_argument('--bag-images', action='store_true', help='add debug_image to the bag')
    outputs.add_argument('--video', metavar='FILE', help='an annotated MP4')
    options.add_force(parser)
    spread = parser.add_mutually_exclusive_group()
    spread.add_argument('--jobs', type=options.number_from(1, int), default=1, metavar='N',
                        help='process this many inputs at once')
    spread.add_argument('--scheduler', default='', metavar='ADDRESS',
                        help='process them on a Dask cluster that sees the same files')


def main(arguments: argparse.Namespace) -> int:
    from depthface_ros.offline.job import Job, run_job
    from depthface_ros.offline.staging import check_targets

    to_stdout = arguments.jsonl == '-'
    targets = {kind: options.absolute(text) for kind in KINDS
               if (text := getattr(arguments, kind)) and not (kind == 'jsonl' and to_stdout)}
    job = Job(arguments.inputs[0], options.config_from(arguments),
              options.selection_from(arguments, not arguments.no_depth), targets, to_stdout,
              arguments.bag_images)
    protected = [*arguments.inputs, *filter(None, [arguments.config, arguments.camera])]
    is_batch = len(arguments.inputs) > 1
    if to_stdout and (is_batch or arguments.scheduler):
        raise ConfigError('--jsonl - takes one input, on this machine; name a folder instead')
    if is_batch or arguments.scheduler:
        summaries = _run_batch(job, arguments, protected, is_batch)
    else:
        check_targets(targets.values(), protected, arguments.force)
        summaries = [_shown(run_job(job, progress=True))]
    for summary in summaries:
        if summary.error:
            print(f'depthface: error: {summary.source}: {summary.error}', file=sys.stderr)
    return int(any(summary.error for summary in summaries))


def _run_batch(template: 'Job', arguments: argparse.Namespace, protected: list[Path],
               into_folders: bool) -> list['Summary']:
    from tqdm import tqdm

    from depthface_ros.offline import batch
    from depthface_ros.offline.job import Summary
    from depthface_ros.offline.staging import check_targets

    jobs, refused = [], []
    for source, name in zip(arguments.inputs, batch.output_names(arguments.inputs), strict=True):
        job = replace(template, source=source, targets={
            kind: path / (name + batch.SUFFIXES[kind]) if into_folders else path
            for kind, path in template.targets.items()})
        if not arguments.force and batch.is_finished(job):
            print(f'{source}: finished earlier, skipped', file=sys.stderr)
            continue
        try:
            check_targets(job.targets.values(), protected, arguments.force)
            jobs.append(job)
        except ConfigError as error:
            refused.append(Summary(source, error=str(error)))
    summaries = batch.run_jobs(jobs, arguments.jobs, arguments.scheduler)
    return refused + [_shown(summary) for summary in tqdm(
        summaries, total=len(jobs), unit='input', leave=False, disable=None)]


def _shown(summary: 'Summary') -> 'Summary':
    from tqdm import tqdm

    if summary.frames:
        tqdm.write(str(summary), file=sys.stderr)
    return summary
