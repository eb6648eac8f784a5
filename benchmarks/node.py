"""The node as a process over DDS, on the first video. Delay is from publishing to result."""

import time
from itertools import islice
from typing import Any

import numpy as np
import psutil

from benchmarks.measuring import heading, row
from benchmarks.sets import SIZES, LabelledSet, first_video
from depthface_ros import Frame
from live import LiveNode, parameters
from support import PERIOD_NS, START_NS, person_frame, video_messages, wait_until

SOAK, WARM_UP, SOAK_SPEED = 10_000, 2000, 4
VISITORS, VISITORS_A_ROUND = 1200, 200
OUTPUTS = {'markers': ('markers',), 'cloud': ('cloud',), 'debug_image': ('debug_image',),
           'rviz2': ('markers', 'cloud', 'debug_image')}


def main(sets: list[LabelledSet]) -> None:
    vga, hd = (first_video(sets).at_size(size).frames for size in SIZES)
    explain = parameters({'explain': 'true'})
    heading('At 30 Hz', 'Results', 'Median delay (ms)', '95th percentile', '% of a core')
    for size, frames in zip(SIZES, (vga, hd), strict=True):
        stream(size, frames, 300)
        stream(f'{size}, explain unread', frames, 300, *explain)
        for name, topics in OUTPUTS.items():
            stream(f'{size}, {name}', frames, 300, outputs=('detections', *topics))
        stream(f'{size}, rviz2 with explain', frames, 300, *explain,
               outputs=('detections', *OUTPUTS['rviz2']))
    stream('VGA, best effort', vga, 300, reliable=False)
    stream('VGA, detector slowed to 200 ms', vga, 300,
           *parameters({'detector': 'slow', 'search': 'full'}))
    heading('Measure', 'Value')
    start_and_idle(vga)
    soak(vga)
    visitors()


def stream(label: str, frames: list[Frame], count: int, *arguments: str, reliable: bool = True,
           **options: Any) -> None:
    with LiveNode(*arguments, **options) as node:
        entries = list(video_messages(frames, count, node.namespace))
        node.ready().advertise(entries, reliable)
        process = psutil.Process(node.process.pid)
        process.cpu_percent()
        node.play(entries)
        load = process.cpu_percent()
        row(label, f'{len(node.settled(count))}/{count}',
            *(1000 * np.percentile(node.delays_s, (50, 95))).tolist(), load)


def start_and_idle(frames: list[Frame]) -> None:
    with LiveNode() as node:
        process = psutil.Process(node.process.pid)
        started_s = time.monotonic()
        entries = video_messages(frames, 3000, node.namespace)
        node.advertise(list(islice(entries, 3)), wait=False)
        while not node.heard['detections']:
            node.play(islice(entries, 3))
            wait_until(lambda: node.heard['detections'], 1 / 30)
        row('From start to first result (s)', time.monotonic() - started_s)
        node.transition('deactivate')
        process.cpu_percent()
        node.play(islice(entries, 300))
        row('CPU while inactive, camera running (% of a core)', process.cpu_percent())


def soak(frames: list[Frame]) -> None:
    with LiveNode(outputs=('detections', 'markers', '/diagnostics')) as node:
        node.ready().advertise(list(video_messages(frames, 1, node.namespace)))
        entries = ((topic, at // SOAK_SPEED, message)
                   for topic, at, message in video_messages(frames, SOAK, node.namespace))
        resident, results = [], 0
        for _ in range(SOAK // WARM_UP):
            node.play(islice(entries, 3 * WARM_UP))
            resident.append(psutil.Process(node.process.pid).memory_info().rss / 2**20)
            results += len(node.heard['detections'])
            for messages in node.heard.values():
                messages.clear()
        row(f'Results from a soak of {SOAK} frames at {30 * SOAK_SPEED} Hz', results)
        row(f'Resident MB after the first {WARM_UP}, least and most',
            f'{min(resident):.0f}, {max(resident):.0f}')


def visitors() -> None:
    """Stamps jump after every third frame, which makes a new face of the same person."""
    with LiveNode(*parameters({'node.publish_humans': 'true'}),
                  outputs=('detections', '/humans/faces/tracked')) as node:
        node.ready().advertise(node.messages(1))
        resident, publishers, names = [], [], set()
        for first in range(0, VISITORS, VISITORS_A_ROUND):
            node.play((topic, (3 * number * PERIOD_NS + at - start_ns) // 2, message)
                      for number in range(first, first + VISITORS_A_ROUND)
                      for start_ns in [START_NS + number * 2 * 10**9]
                      for topic, at, message in node.messages(3, person_frame(), start_ns))
            time.sleep(0.5)
            resident.append(psutil.Process(node.process.pid).memory_info().rss / 2**20)
            publishers.append(len(node.probe.get_publisher_names_and_types_by_node(
                'depthface', node.namespace)))
            names |= {name for ids in node.heard['/humans/faces/tracked'] for name in ids.ids}
        row(f'Resident MB with ROS4HRI, after {VISITORS_A_ROUND} faces and after {len(names)}',
            f'{resident[0]:.0f}, {resident[-1]:.0f}')
        row('Publishers at the same two times', f'{publishers[0]}, {publishers[-1]}')
