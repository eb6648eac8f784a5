"""Options that several verbs share."""

import argparse
import math
import os
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from depthface_ros.names import NODE_TOPICS

if TYPE_CHECKING:
    from depthface_ros.config.config import Config
    from depthface_ros.recordings.frames import Selection


def number_from(low: float, kind: type = float) -> Callable[[str], float]:
    def number(text: str) -> float:
        value: float = kind(text)
        if not low <= value < 1e9:
            raise argparse.ArgumentTypeError(f'must be {low:g} or more, and finite')
        return value
    return number


def absolute(text: str) -> Path:
    """Workers of a cluster have another working directory."""
    return Path(os.path.abspath(os.path.expanduser(text)))


def camera(text: str) -> Path | tuple[float, ...]:
    """A file, or fx,fy,cx,cy."""
    if os.path.exists(absolute(text)) or not re.fullmatch(r'[-+.,;eE\d\s()\[\]]+', text):
        return absolute(text)
    with suppress(ValueError):
        numbers = tuple(map(float, re.findall(r'[^,;\s()\[\]]+', text)))
        if len(numbers) == 4 and all(0 < number < math.inf for number in numbers):
            return numbers
    raise argparse.ArgumentTypeError(
        f'{text!r} is neither a file nor four positive numbers with decimal points, as in '
        '525,525,319.5,239.5')


def add_folder_options(parser: argparse._ActionsContainer) -> None:
    parser.add_argument('--camera', type=camera, metavar='FILE|FX,FY,CX,CY',
                        help="the colour camera's calibration: a ROS camera.yaml, OpenCV's YAML, "
                        'or four numbers in pixels')
    parser.add_argument('--fps', type=number_from(0.001),
                        help='take a folder with no lists as a video at this rate, not as stills')


def add_config(parser: argparse.ArgumentParser) -> None:
    parser.add_argument('--config', type=Path, metavar='FILE', help="the node's parameter file")
    parser.add_argument('--set', action='append', default=[], metavar='KEY=VALUE',
                        help='one parameter, as in head_size.max_m=0.3 or filters=none; repeatable')


def add_force(parser: argparse.ArgumentParser) -> None:
    parser.add_argument('--force', action='store_true', help='replace outputs that exist')


def config_from(arguments: argparse.Namespace) -> 'Config':
    from depthface_ros.config.config import Config
    from depthface_ros.config.parameter_file import parse_assignment

    config = Config.from_file(arguments.config) if arguments.config else Config()
    return config.updated(dict(map(parse_assignment, arguments.set)))


def add_selection(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group('what to read')
    group.add_argument('--start', type=number_from(0), default=0.0, metavar='SECONDS',
                       help='skip this much of the recording')
    group.add_argument('--duration', type=number_from(1e-9), metavar='SECONDS',
                       help='read this much of it')
    add_folder_options(group)
    for name in NODE_TOPICS:
        group.add_argument(f'--{name.replace("_", "-")}-topic', default='', metavar='TOPIC',
                           help='found automatically unless given')


def selection_from(arguments: argparse.Namespace, use_depth: bool = True) -> 'Selection':
    from depthface_ros.recordings.frames import Selection
    from depthface_ros.recordings.topics import CameraTopics

    topics = CameraTopics(**{role: vars(arguments)[f'{role}_topic'] for role in NODE_TOPICS})
    return Selection(topics, arguments.camera, use_depth, arguments.start, arguments.duration,
                     arguments.fps)
