"""`depthface`: picks the verb, and turns errors into messages and exit codes."""

import argparse
import signal
import sys

from depthface_ros.cli import demo, evaluate, models, play, run
from depthface_ros.errors import ConfigError, DepthfaceError

VERBS = {'run': run, 'evaluate': evaluate, 'play': play, 'models': models, 'demo': demo}


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog='depthface', description='Find faces in colour and depth, and reject pictures of them.'
    )
    verbs = parser.add_subparsers(dest='verb', required=True)
    for name, verb in VERBS.items():
        verb.add_arguments(verbs.add_parser(name, help=verb.__doc__, description=verb.__doc__))
    arguments = parser.parse_args(argv)
    # So that a terminated run cleans up as an interrupted one does.
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        return int(VERBS[arguments.verb].main(arguments))
    except BrokenPipeError:
        return 141
    except (DepthfaceError, OSError) as error:
        print(f'depthface: error: {error}', file=sys.stderr)
        return 2 if isinstance(error, ConfigError) else 1
    except KeyboardInterrupt:
        print('depthface: interrupted', file=sys.stderr)
        return 130
    finally:
        signal.signal(signal.SIGTERM, previous)
