"""List or download model files."""

import argparse

from depthface_ros.detectors import models
from depthface_ros.errors import ConfigError

DEFAULT = 'retinaface_mnet025.onnx'
PROPOSER = 'yunet_s_dynamic.onnx'


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument('action', nargs='?', choices=('list', 'download'), default='list')
    parser.add_argument('names', nargs='*', metavar='NAME',
                        help='files, detectors or "all" to download; by default retinaface')
    parser.epilog = f'Files go into the folder that {models.FOLDER_VARIABLE} names, or a cache.'


def main(arguments: argparse.Namespace) -> int:
    if arguments.action == 'download':
        for file in [file for name in arguments.names or ['retinaface']
                     for file in _files(name)]:
            print(models.download(file))
        return 0
    print(f'Folder: {models.folder()}')
    for name, model in models.MODELS.items():
        absent = 'damaged' if (models.folder() / name).exists() else 'missing'
        state = 'present' if models.is_intact(name) else absent
        print(f'{model.detector:11}{state:9}{name:25}{models.address(name)}')
    return 0


def _files(wanted: str) -> list[str]:
    if wanted == 'retinaface':
        return [DEFAULT, PROPOSER]
    files = [name for name, model in models.MODELS.items()
             if wanted in (name, model.detector, 'all')]
    if not files:
        detectors = dict.fromkeys(model.detector for model in models.MODELS.values())
        raise ConfigError(f'unknown model {wanted}. '
                          f'Valid: all, {", ".join([*detectors, *models.MODELS])}')
    return files
