"""Clocks and tables."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeVar

from depthface_ros.offline.evaluation.figures import Score

T = TypeVar('T')
R = TypeVar('R')


class Usage(NamedTuple):
    wall_s: float
    cpu_s: float
    peak_mb: float


def timed(work: Callable[[T], R], items: Iterable[T]) -> tuple[list[R], list[float]]:
    """Each item's answer, and its CPU milliseconds over all threads."""
    answers, milliseconds = [], []
    for item in items:
        started = time.process_time()
        answers.append(work(item))
        milliseconds.append(1000 * (time.process_time() - started))
    return answers, milliseconds


def command(*arguments: object) -> Usage:
    """Run `depthface` as a process."""
    # A child's peak memory starts from its parent's, so a small process starts it.
    launcher = ('import os, sys; pid = os.posix_spawn(sys.executable, sys.argv[1:], os.environ); '
                '_, status, used = os.wait4(pid, 0); '
                'print("\\n", used.ru_utime + used.ru_stime, used.ru_maxrss); sys.exit(status > 0)')
    started = time.monotonic()
    done = subprocess.run(
        [sys.executable, '-S', '-c', launcher, sys.executable, '-m', 'depthface_ros',
         *map(str, arguments)], capture_output=True, text=True, env=os.environ, check=False)
    if done.returncode:
        raise RuntimeError(done.stderr)
    cpu_s, peak_kb = map(float, done.stdout.split()[-2:])
    return Usage(time.monotonic() - started, cpu_s, peak_kb / 1024)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    print('|---' * len(cells) + '|')


def row(*cells: object) -> None:
    print(f'| {" | ".join(map(_text, cells))} |', flush=True)


def _text(cell: object) -> str:
    if isinstance(cell, Score):
        return f'{cell.found} + {cell.false}'
    return f'{cell:.{2 if cell < 10 else 1}f}' if isinstance(cell, float) else str(cell)
