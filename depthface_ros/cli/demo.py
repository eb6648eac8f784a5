"""Render a person who walks past a poster and a standee, and run the node on it."""

import argparse
from pathlib import Path

from depthface_ros.cli import options
from depthface_ros.cli.models import DEFAULT
from depthface_ros.detectors import models
from depthface_ros.errors import ModelError
from depthface_ros.ros.environment import has_ros


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument('--out', type=Path, default=Path('demo_output'), metavar='FOLDER',
                        help='for the recording, picture and video (default: %(default)s)')
    options.add_force(parser)


def main(arguments: argparse.Namespace) -> int:
    import cv2

    from depthface_ros.demo import running
    from depthface_ros.demo.recording import CONTENTS, write_recording
    from depthface_ros.demo.scene.hall import hall_shots
    from depthface_ros.offline import staging

    folder, picture, video = staging.checked_targets(
        [arguments.out / name for name in ('recording', 'demo.png', 'demo.mp4')], [],
        arguments.force, CONTENTS)
    detector = 'retinaface'
    try:
        models.locate(DEFAULT)
    except ModelError as error:
        print(f'RetinaFace is not available: {error}\n'
              'The demo goes on with viola_jones, which needs no download.\n')
        detector = 'viola_jones'

    print('Rendering a synthetic scene: the camera follows a person past a poster and a '
          'standee.', flush=True)
    with staging.staged(folder.path) as path, staging.writing(folder.path):
        write_recording(path, hall_shots())
        recording = staging.publish(path, folder)
    if has_ros():
        print(f'Playing it through the node over DDS, with {detector}.', flush=True)
        observed = running.through_node(recording, detector)
    else:
        print(f'There is no ROS 2 here, so it goes through the Python API, with {detector}.')
        observed = running.through_pipeline(recording, detector)
    staging.write_files({picture: cv2.imencode('.png', observed.picture)[1].tobytes()})
    with staging.staged(video.path) as path, staging.writing(video.path):
        running.write_video(recording, detector, path)
        staging.publish(path, video)
    print(f'\n{running.describe(observed)}\nWrote {picture.path} and {video.path}; the recording '
          f'is in {recording}')
    return 0
