"""Publish a bag or a folder of images on ROS topics."""

import argparse
import json
from contextlib import closing
from typing import TYPE_CHECKING

from depthface_ros.cli import options
from depthface_ros.errors import RecordingError
from depthface_ros.ros.environment import require_ros, use_large_image_profile

if TYPE_CHECKING:
    from depthface_ros.recordings.base import Recording


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument('input', type=options.absolute, metavar='BAG')
    parser.add_argument('--rate', type=options.number_from(0.001), default=1.0,
                        help='times the recorded speed')
    parser.add_argument('--loop', action='store_true', help='start again at the end')
    parser.add_argument('--clock', action='store_true', help='publish /clock, for simulated time')
    parser.add_argument('--wait', type=options.number_from(0), default=5.0, metavar='SECONDS',
                        help='how long to wait for a subscriber before starting')
    parser.add_argument('--describe', action='store_true',
                        help="print the camera's topics and frame id as JSON, and play nothing")
    options.add_selection(parser)
    parser.add_argument('--ros-args', nargs=argparse.REMAINDER, default=[],
                        help='remappings and other ROS arguments')


def main(arguments: argparse.Namespace) -> int:
    from depthface_ros.recordings.opening import open_recording

    try:
        with closing(open_recording(arguments.input, arguments.camera, arguments.fps)) as recording:
            (_describe if arguments.describe else _play)(recording, arguments)
    except RecordingError as error:
        raise RecordingError(f'{arguments.input}: {error}') from None
    except KeyboardInterrupt:
        pass
    return 0


def _describe(recording: 'Recording', arguments: argparse.Namespace) -> None:
    from depthface_ros.names import frame_name
    from depthface_ros.recordings.topics import find_topics

    topics = find_topics(recording, options.selection_from(arguments).topics)
    first = next(recording.opening_messages(topics.color), None)
    print(json.dumps({'topics': vars(topics),
                      'frame_id': frame_name(first.header.frame_id) if first else ''}))


def _play(recording: 'Recording', arguments: argparse.Namespace) -> None:
    require_ros('depthface play')
    use_large_image_profile()
    from depthface_ros.ros.context import ros_context
    from depthface_ros.ros.player import Player

    with ros_context(['--ros-args', *arguments.ros_args]):
        player = Player(recording, options.selection_from(arguments), arguments.clock)
        player.wait_for_subscribers(arguments.wait)
        player.play(arguments.rate)
        while arguments.loop:
            player.play(arguments.rate)
