"""`depthface`: picks the verb, and turns errors into messages and exit codes."""

import argparse
import os
import sys

from depthface_ros.cli import demo, evaluate, models, play, run
from depthface_ros.errors import ConfigError, DepthfaceError
from depthface_ros.offline.signals import interruptible

VERBS = {'run': run, 'evaluate': evaluate, 'play': play, 'models': models, 'demo': demo}


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog='depthface', description='Find faces in colour and depth, and reject pictures of them.'
    )
    verbs = parser.add_subparsers(dest='verb', required=True)
    for name, verb in VERBS.items():
        verb.add_arguments(verbs.add_parser(name, help=verb.__doc__, description=verb.__doc__))
    arguments = parser.parse_args(argv)
    try:
        with interruptible():
            code = int(VERBS[arguments.verb].main(arguments))
        if not code:
            sys.stdout.flush()
        return code
    except BrokenPipeError:
        return 141
    except (DepthfaceError, OSError) as error:
        print(f'depthface: error: {error}', file=sys.stderr)
        return 2 if isinstance(error, ConfigError) else 1
    except KeyboardInterrupt:
        print('depthface: interrupted', file=sys.stderr)
        return 130
    finally:
        _drop_unwritable_output()


def _drop_unwritable_output() -> None:
    """Python flushes standard output again as it exits. If that fails, the exit code is 120."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
