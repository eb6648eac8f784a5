"""Rendered frames to measure on, and frames as bags."""

import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.sets import SIZES
from depthface_ros import Camera, Frame
from depthface_ros.demo.scene.meshes import person, placed, pose, room
from depthface_ros.demo.scene.rendering import render
from support import PERIOD_NS, START_NS, video_messages, write_bag

Entries = Iterator[tuple[str, int, Any]]


@contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)


@contextmanager
def bag(frames: list[Frame], count: int,
        change: Callable[[Entries], Entries] = lambda entries: entries) -> Iterator[Path]:
    """It plays the frames to and fro, for `count` frames in all."""
    with scratch() as folder:
        path = write_bag(folder / 'input', change(video_messages(frames, count)))
        # Or a timed run would compete with the bag's own writing.
        os.sync()
        yield path


def rendered_frames(faces: int, size_name: str, count: int = 30) -> list[Frame]:
    """Swaying people in front of a wall, at 30 Hz; up to 20, in rows 2 to 2.6 m away."""
    size = SIZES[size_name][:2]
    scale = size[1] / 480
    camera = Camera(525 * scale, 525 * scale, size[0] / 2, size[1] / 2)
    frames = []
    for index in range(6):
        parts = room(4)
        for number in range(faces):
            row, column = divmod(number, 5)
            z = 2 + 0.2 * row
            at = (0.2 * column - 0.4) * z + 0.01 * index, (0.3 - 0.2 * row) * z, z
            parts += placed(person(), pose(at))
        frames.append(render(parts, seed=index, camera=camera, size=size))
    order = np.resize([0, 1, 2, 3, 4, 5, 4, 3, 2, 1], count)
    return [replace(frames[at], stamp_ns=START_NS + index * PERIOD_NS)
            for index, at in enumerate(order)]
