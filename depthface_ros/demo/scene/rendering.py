"""Raycasting a scene into a Frame, with a depth sensor's noise."""

from collections.abc import Callable

import cv2
import numpy as np
import open3d

from depthface_ros.arrays import Array
from depthface_ros.boxes import Box
from depthface_ros.demo.scene.meshes import (
    FACE_SIZE,
    PORTRAIT_CENTER,
    PORTRAIT_PX_PER_M,
    Part,
    portrait,
)
from depthface_ros.rgbd.camera import Camera
from depthface_ros.rgbd.frame import Frame
from depthface_ros.rgbd.sampling import grid_pixels

Sensor = Callable[[Array, np.random.Generator], Array]

KINECT = Camera(525, 525, 319.5, 239.5)
# A Kinect v1 reports inverse depth in steps of this many 1/m.
DISPARITY_STEP = 0.00285


def perfect(depth: Array, _: np.random.Generator) -> Array:
    return depth


def structured_light(depth: Array, random: np.random.Generator) -> Array:
    """Noise and steps in disparity, so both grow with range squared; edges cast holes."""
    noise = cv2.GaussianBlur(random.standard_normal(depth.shape, np.float32), (0, 0), 1.0)
    steps = np.round(1 / depth / DISPARITY_STEP + noise / noise.std() * 0.4)
    measured: Array = 1 / (np.maximum(steps, 1) * DISPARITY_STEP)
    measured[depth - np.roll(depth, -2, axis=1) > 0.2] = np.nan
    return measured


def time_of_flight(depth: Array, random: np.random.Generator) -> Array:
    """White noise that grows with range, flying pixels at edges, and scattered holes."""
    measured: Array = cv2.GaussianBlur(depth, (3, 3), 0)
    measured += random.standard_normal(depth.shape) * (0.0015 + 0.0015 * depth)
    measured[random.random(depth.shape) < 0.02] = np.nan
    return measured


def stereo(depth: Array, random: np.random.Generator) -> Array:
    """The smooth waves that a small stereo camera lays over plain surfaces."""
    rows, columns = depth.shape
    waves = cv2.resize(random.standard_normal((rows // 10, columns // 10), np.float32),
                       (columns, rows), interpolation=cv2.INTER_CUBIC)
    return np.asarray(depth + waves / waves.std() * 0.008 * depth**2)


def render(parts: list[Part], sensor: Sensor = structured_light, *, seed: int = 0,
           stamp_ns: int = 0, camera: Camera = KINECT, size: tuple[int, int] = (640, 480)) -> Frame:
    scene = open3d.t.geometry.RaycastingScene()
    for part in parts:
        vertices = part.vertices @ part.pose[:3, :3].T + part.pose[:3, 3]
        scene.add_triangles(vertices.astype(np.float32), part.triangles.astype(np.uint32))
    shape = size[::-1]
    rays = np.zeros((*shape, 6), np.float32)
    rays[..., 3:5] = camera.rays(grid_pixels(Box(0, 0, *size), shape)).reshape(*shape, 2)
    rays[..., 5] = 1
    hits = {name: tensor.numpy() for name, tensor in scene.cast_rays(rays).items()}
    depth = np.where(np.isfinite(hits['t_hit']), hits['t_hit'], np.float32(np.nan))

    # A ray that hits nothing has the largest id, and is black.
    ids = np.minimum(hits['geometry_ids'], len(parts))
    palette = np.array([*(part.color or (0, 0, 0) for part in parts), (0, 0, 0)], np.float32)
    light = 0.75 + 0.25 * np.abs(hits['primitive_normals'][..., 2:])
    color = (light * palette.take(ids, axis=0)).astype(np.uint8)
    for index, part in enumerate(parts):
        if part.color is None:
            seen = (ids == index).nonzero()
            color[seen] = _printed(part, rays[seen][:, 3:] * depth[seen][:, None])
    measured = np.nan_to_num(sensor(depth, np.random.default_rng(seed)))
    millimetres = np.rint(np.clip(measured, 0, 65) * 1000).astype(np.uint16)
    return Frame(cv2.GaussianBlur(color, (3, 3), 0.5), millimetres, camera, stamp_ns)


def face_box(where: Array, scale: float = 1.0, camera: Camera = KINECT) -> Box:
    """The true box of a person's or a picture's face that is placed at `where`."""
    turn = np.linspace(0, 2 * np.pi, 33)
    outline = np.column_stack([np.cos(turn), np.sin(turn), 0 * turn]) * (*FACE_SIZE, 0) * scale / 2
    pixels = camera.project(outline @ where[:3, :3].T + where[:3, 3])
    return Box(*pixels.min(axis=0).tolist(), *pixels.max(axis=0).tolist())


def _printed(part: Part, points: Array) -> Array:
    local = (points - part.pose[:3, 3]) @ np.linalg.inv(part.pose[:3, :3]).T
    pixels = np.rint(local[:, :2] * PORTRAIT_PX_PER_M + PORTRAIT_CENTER).astype(int)
    x, y = np.clip(pixels, 0, len(portrait()) - 1).T
    return np.asarray(portrait()[y, x])
