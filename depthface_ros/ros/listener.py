"""Watching the real node work on a recording, for the demo."""

import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import rclpy

from depthface_ros.errors import DepthfaceError
from depthface_ros.names import IMAGE, NODE_NAME
from depthface_ros.outputs.messages import TOPIC_TYPES
from depthface_ros.ros.context import message_class, ros_context

TYPES = {'detections': TOPIC_TYPES['detections'], 'rejected': TOPIC_TYPES['rejected'],
         'debug_image': IMAGE}
TIMEOUT_S = 60.0
QUIET_S = 0.5


def replay_through_node(recording: Path, detector: str) -> dict[str, list[Any]]:
    """Start the node and `depthface play` as processes, and gather what the node publishes."""
    heard: dict[str, list[Any]] = {name: [] for name in TYPES}
    with ros_context([]), ExitStack() as processes:
        def start(*arguments: str) -> 'subprocess.Popen[bytes]':
            process = processes.enter_context(subprocess.Popen([sys.executable, '-m', *arguments]))
            processes.callback(process.terminate)
            return process

        listener = rclpy.create_node('depthface_demo')
        for name, kind in TYPES.items():
            listener.create_subscription(message_class(kind), f'/{NODE_NAME}/{name}',
                                         heard[name].append, 100)
        node = start('depthface_ros.ros.main', '--ros-args', '-p', f'detector:={detector}',
                     '-p', 'explain:=true')
        player = None
        deadline_s = time.monotonic() + 2 * TIMEOUT_S
        while time.monotonic() < deadline_s and node.poll() is None:
            rclpy.spin_once(listener, timeout_sec=0.05)
            # Discovery can take longer than the recording lasts.
            if not player and listener.count_publishers(f'/{NODE_NAME}/debug_image'):
                player = start('depthface_ros', 'play', str(recording), '--wait', str(TIMEOUT_S))
            if player and player.poll() is not None:
                deadline_s = min(deadline_s, time.monotonic() + QUIET_S)
    if not all(heard.values()):
        raise DepthfaceError('the node published nothing; its log is above')
    return heard
