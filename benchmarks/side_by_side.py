"""Several nodes at once on one video, so that the machine's noise is the same for all."""

import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import psutil

from depthface_ros import Frame
from live import LiveNode
from support import PERIOD_NS, video_messages

FRAMES = 600
Entries = Iterable[tuple[str, int, Any]]


class Variant(NamedTuple):
    #: Prints its seconds in the pipeline as it ends.
    program: Path = Path(__file__).with_name('timed_node.py')
    arguments: tuple[str, ...] = ()
    #: Gives further messages to send beside the camera's.
    extra: Callable[[str], Entries] = lambda namespace: ()


class Cost(NamedTuple):
    outside_pipeline_ms: float
    whole_ms: float
    median_delay_ms: float
    results: int


def side_by_side(frames: list[Frame], variants: list[Variant]) -> list[Cost]:
    with ExitStack() as stack:
        nodes = [stack.enter_context(LiveNode(*each.arguments, program=[each.program]))
                 for each in variants]
        streams = [sorted([*video_messages(frames, FRAMES, node.namespace),
                           *each.extra(node.namespace)], key=lambda entry: entry[1])
                   for node, each in zip(nodes, variants, strict=True)]
        for node, entries in zip(nodes, streams, strict=True):
            node.ready().advertise(entries)
        delays_s = [index / len(nodes) * PERIOD_NS / 1e9 for index in range(len(nodes))]
        with ThreadPoolExecutor(len(nodes)) as pool:
            used_s = list(pool.map(_cpu_seconds, nodes, streams, delays_s))
        return list(map(_cost, nodes, used_s))


def _cpu_seconds(node: LiveNode, entries: Entries, delay_s: float) -> float:
    process = psutil.Process(node.process.pid)
    time.sleep(delay_s)
    before_s = sum(process.cpu_times()[:2])
    node.play(entries)
    time.sleep(0.1)
    return float(sum(process.cpu_times()[:2]) - before_s)


def _cost(node: LiveNode, used_s: float) -> Cost:
    node.process.terminate()
    node.process.wait()
    results = len(node.heard['detections'])
    return Cost(1000 * (used_s - float(node.log.split()[-1])) / results, 1000 * used_s / results,
                1000 * float(np.median(node.delays_s)), results)
