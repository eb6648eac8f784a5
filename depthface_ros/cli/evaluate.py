"""Score the detector and filters on folders of images with COCO labels."""

import argparse
import json
from dataclasses import asdict
from pathlib import Path

from depthface_ros.cli import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument('sets', nargs='+', type=Path, metavar='SET',
                        help='a folder of images with labels.json')
    options.add_folder_options(parser)
    options.add_config(parser)
    parser.add_argument('--json', type=Path, default=Path('evaluation.json'), metavar='FILE',
                        help='the figures (default: %(default)s)')
    parser.add_argument('--html', type=Path, default=Path('evaluation.html'), metavar='FILE',
                        help='the report, which shows crops of faces (default: %(default)s)')
    options.add_force(parser)


def main(arguments: argparse.Namespace) -> int:
    from depthface_ros.offline.evaluation.report import html_report, text_report
    from depthface_ros.offline.evaluation.running import evaluate
    from depthface_ros.offline.sources import files_read
    from depthface_ros.offline.staging import checked_targets, write_files

    config = options.config_from(arguments)
    inputs = files_read(arguments.sets, config, arguments.config, arguments.camera,
                        *(folder / 'labels.json' for folder in arguments.sets))
    html, figures_file = checked_targets([arguments.html, arguments.json], inputs, arguments.force)
    figures, gallery = evaluate(arguments.sets, config, arguments.camera, arguments.fps)
    write_files({html: html_report(figures, gallery).encode(errors='replace'),
                 figures_file: json.dumps(asdict(figures), indent=1).encode()})
    print(f'{text_report(figures)}\n\nWrote {arguments.json} and {arguments.html}')
    return 0
