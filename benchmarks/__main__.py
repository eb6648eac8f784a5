"""Prints each benchmark's tables in Markdown."""

import argparse
import importlib
import os
from pathlib import Path

from benchmarks.inputs import scratch
from benchmarks.sets import default_folders, read_set
from depthface_ros import DepthfaceError
from depthface_ros.detectors.models import FOLDER_VARIABLE
from depthface_ros.ros.environment import confine_to_loopback, has_ros, use_large_image_profile
from support import SHARED

WITH_ROS = 'node', 'overhead', 'interfaces'
NAMES = ('speed', *WITH_ROS, 'verbs', 'memory', 'detectors', 'conditions', 'tracking', 'rendered',
         'verdicts')

parser = argparse.ArgumentParser(prog='python -m benchmarks', description=__doc__)
parser.add_argument('names', nargs='*', metavar='NAME', help=f'{", ".join(NAMES)}; by default all')
parser.add_argument('--sets', nargs='+', type=Path, metavar='FOLDER',
                    help='labelled folders, as `depthface evaluate` takes them. By default those '
                    'in ../shared/rgbd, or else rendered ones')
arguments = parser.parse_args()
if unknown := set(arguments.names) - set(NAMES):
    parser.error(f'unknown: {", ".join(unknown)}. Valid: {", ".join(NAMES)}')
if (SHARED / 'models').is_dir():
    os.environ.setdefault(FOLDER_VARIABLE, str(SHARED / 'models'))
confine_to_loopback()
use_large_image_profile()
try:
    with scratch() as folder:
        sets = list(map(read_set, arguments.sets or default_folders(folder)))
        print(f'Sets: {", ".join(each.name for each in sets)}')
        for name in arguments.names or NAMES:
            if name in WITH_ROS and not has_ros():
                print(f'\n## {name}\n\nSkipped: it needs ROS 2.')
                continue
            module = importlib.import_module(f'benchmarks.{name}')
            print(f'\n## {name}\n\n{module.__doc__}\n', flush=True)
            module.main(sets)
except DepthfaceError as error:
    parser.exit(1, f'{parser.prog}: error: {error}\n')
