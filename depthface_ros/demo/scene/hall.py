"""The demo's scene: the camera pans after a person who walks past a poster and a standee."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from depthface_ros.boxes import Box
from depthface_ros.demo.scene.meshes import (
    Part,
    block,
    ellipsoid,
    person,
    picture,
    placed,
    pose,
    room,
    standee,
)
from depthface_ros.demo.scene.rendering import face_box, render
from depthface_ros.rgbd.frame import Frame
from depthface_ros.rgbd.poses import inverse

RATE_HZ, FRAMES = 30, 75
WALL_M = 2.5
WOOD, DARK = (70, 115, 160), (50, 45, 45)


class Shot(NamedTuple):
    frame: Frame
    faces: list[Box]
    pictures: list[Box]


def hall_shots(frames: int = FRAMES) -> Iterator[Shot]:
    poster, cut_out = pose((-0.75, -0.3, WALL_M - 0.02)), pose((0.1, -0.22, 2.0))
    fixed = [*room(WALL_M), *_furniture(), *placed(standee(), cut_out),
             *placed([*picture(0.42, 0.38), block((0.48, 0.44, 0.01), (0, 0, 0.01), DARK)], poster)]
    for index in range(frames):
        share = index / (FRAMES - 1)
        walker = pose((-0.75 + 1.35 * share, -0.03 + 0.006 * np.sin(25 * share), 1.4), yaw=-12)
        to_camera = inverse(pose(yaw=-16 + 19 * (1 - np.cos(np.pi * share)) / 2))
        frame = render(placed(fixed + placed(person((60, 70, 170)), walker), to_camera), seed=index)
        yield Shot(frame, [face_box(to_camera @ walker)],
                   [face_box(to_camera @ each) for each in (poster, cut_out)])


def _furniture() -> list[Part]:
    """Without TF, the camera's turning is measured on these."""
    random, z = np.random.default_rng(3), WALL_M - 0.12
    shelves = [(x, y) for x in (-1.85, 1.25) for y in (-0.55, -0.1, 0.35, 0.8)]
    books = [block((0.07, height, 0.18), (x + dx, y - height / 2, z), (blue, green, red))
             for x, y in shelves for dx in np.arange(-0.4, 0.45, 0.1).tolist()
             for height in [random.uniform(0.18, 0.32)]
             for blue, green, red in [random.integers(60, 200, 3).tolist()]]
    return [*(block((1, 0.03, 0.24), (x, y, z), WOOD) for x, y in shelves), *books,
            block((0.8, 0.9, 0.35), (-0.75, 1.05, z - 0.06), WOOD),
            block((0.16, 0.16, 0.16), (-0.95, 0.52, z - 0.06), (90, 110, 200)),
            ellipsoid((0.15, 0.17, 0.12), (-0.95, 0.3, z - 0.06), (70, 140, 70))]
