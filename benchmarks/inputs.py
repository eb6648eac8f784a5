"""Frames and bags to measure on: real ones in a driver's style, and rendered ones."""

import os
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from depthface_ros import Camera, Frame
from depthface_ros.demo.scene.meshes import person, placed, pose, room
from depthface_ros.demo.scene.rendering import render
from support import PERIOD_NS, SHARED, START_NS, frames_of, shared_tool

STYLES = shared_tool('make_bag').STYLES
#: The style that has each size.
SIZES = {'VGA': 'xtion', '720p': 'azure', '1080p': 'kinect2_hd'}
VIDEOS = 'bonn_walk_video', 'tum_desk_video'


@contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)


@contextmanager
def bag(name: str, style: str, frames: int = 0) -> Iterator[Path]:
    """A labelled set as a bag. With `frames`, it plays to and fro for that long."""
    with scratch() as folder:
        path = folder / ('input.bag' if style == 'ros1' else 'input')
        shared_tool('make_bag').write_bag(SHARED / 'rgbd' / name, path, STYLES[style], frames)
        # Or a timed run would compete with the bag's own writing.
        os.sync()
        yield path


def real_frames(name: str, style: str) -> list[Frame]:
    with bag(name, style) as path:
        return list(frames_of(path))


def score(name: str, lines: list[dict[str, Any]], style: str = 'xtion') -> Counter[str]:
    return Counter(shared_tool('score').score(SHARED / 'rgbd' / name, lines, STYLES[style]))


def rendered_frames(faces: int, style: str, count: int = 30) -> list[Frame]:
    """Swaying people in front of a wall, at 30 Hz; up to 20, in rows 2 to 2.6 m away."""
    scale, pad = STYLES[style].scale, STYLES[style].pad
    size = round(640 * scale) + 2 * pad, round(480 * scale)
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
