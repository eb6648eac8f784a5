"""python -m benchmarks [NAME...]: prints each benchmark's tables in Markdown."""

import argparse
import importlib
import os

from depthface_ros.detectors.models import FOLDER_VARIABLE
from depthface_ros.ros.environment import confine_to_loopback, use_large_image_profile
from support import SHARED

NAMES = ('speed', 'interfaces', 'verbs', 'memory', 'node', 'overhead', 'detectors', 'styles',
         'rendered', 'tracking', 'conditions', 'verdicts')

parser = argparse.ArgumentParser(prog='python -m benchmarks', description=__doc__)
parser.add_argument('names', nargs='*', metavar='NAME', help=f'{", ".join(NAMES)}; by default all')
names = parser.parse_args().names or NAMES
if unknown := set(names) - set(NAMES):
    parser.error(f'unknown: {", ".join(unknown)}. Valid: {", ".join(NAMES)}')
if not SHARED.is_dir():
    parser.error(f'needs the labelled frames and models in {SHARED}')
os.environ.setdefault(FOLDER_VARIABLE, str(SHARED / 'models'))
confine_to_loopback()
use_large_image_profile()
for name in names:
    module = importlib.import_module(f'benchmarks.{name}')
    print(f'\n## {name}\n\n{module.__doc__}\n', flush=True)
    module.main()
