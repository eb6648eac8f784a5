"""Aligning one region of an unregistered depth image to the colour camera."""

import itertools
import math

import numpy as np

from depthface_ros.arrays import Array
from depthface_ros.boxes import Box
from depthface_ros.rgbd.camera import Camera, Mount
from depthface_ros.rgbd.sampling import MAX_DEPTH_M, GridShape, grid_rays, sample_metres

NEAREST_M = 0.25
# Depth samples for each cell and axis: enough that a slanted surface leaves no cell empty.
OVERSAMPLING = 1.6
MAX_SAMPLES_PER_AXIS = 1024


def sample_aligned(depth: Array, unit_m: float, mount: Mount, color: Camera, box: Box,
                   shape: GridShape) -> Array:
    """Depth as the colour camera sees it, on a grid over `box`. The nearest surface wins."""
    rows, columns = shape
    ray_x, ray_y = grid_rays(color, box, shape)
    # Points are binned on an ideal pinhole raster, where each cell then looks up its own ray.
    pitch_x, pitch_y = box.width / columns / color.fx, box.height / rows / color.fy
    view = Box(float(ray_x.min()) - pitch_x / 2, float(ray_y.min()) - pitch_y / 2,
               float(ray_x.max()) + pitch_x / 2, float(ray_y.max()) + pitch_y / 2)
    pitch_x = max(pitch_x, view.width / MAX_SAMPLES_PER_AXIS)
    pitch_y = max(pitch_y, view.height / MAX_SAMPLES_PER_AXIS)
    width, height = math.ceil(view.width / pitch_x), math.ceil(view.height / pitch_y)

    x, y, z = _points_in_view(depth, unit_m, mount, view, (pitch_x, pitch_y))
    z[z <= 0] = np.nan
    x, y = (x / z - view.x0) / pitch_x, (y / z - view.y0) / pitch_y
    seen = (x >= 0) & (x < width) & (y >= 0) & (y < height)
    cells, z = y[seen].astype(int) * width + x[seen].astype(int), z[seen]
    raster = np.full(width * height, np.nan, np.float32)
    far_to_near = np.argsort(-z)
    raster[cells[far_to_near]] = z[far_to_near]
    return np.asarray(raster[((ray_y - view.y0) / pitch_y).astype(int) * width
                             + ((ray_x - view.x0) / pitch_x).astype(int)])


def _points_in_view(depth: Array, unit_m: float, mount: Mount, view: Box,
                    pitch: tuple[float, float]) -> list[Array]:
    """x, y and z in the colour frame, of the part of the depth image that can fall in `view`."""
    image = Box(0, 0, depth.shape[1], depth.shape[0])
    source = _source_box(mount, view, NEAREST_M).clipped(image)
    if source.area:
        # Parallax is widest for near things, and usually nothing is that near.
        preview = sample_metres(depth, unit_m, source, (24, 48))
        nearest = float(np.fmin.reduce(preview, axis=None, initial=MAX_DEPTH_M))
        source = _source_box(mount, view, max(0.8 * nearest, NEAREST_M)).clipped(image)
    if not source.area:
        return [np.empty(0)] * 3
    lens = mount.camera
    columns, rows = (min(math.ceil(OVERSAMPLING * side / step), MAX_SAMPLES_PER_AXIS)
                     for side, step in ((source.width, pitch[0] * lens.fx),
                                        (source.height, pitch[1] * lens.fy)))
    z = sample_metres(depth, unit_m, source, (rows, columns))
    ray_x, ray_y = (each.astype(np.float32) for each in grid_rays(lens, source, (rows, columns)))
    return [(a * ray_x + (b * ray_y + c)) * z + d for a, b, c, d in mount.to_color[:3].tolist()]


def _source_box(mount: Mount, view: Box, nearest_m: float) -> Box:
    xs, ys = (view.x0, view.center[0], view.x1), (view.y0, view.center[1], view.y1)
    frustum = np.array([(x * z, y * z, z)
                        for x, y, z in itertools.product(xs, ys, (nearest_m, MAX_DEPTH_M))])
    points = (frustum - mount.to_color[:3, 3]) @ mount.to_color[:3, :3]
    points[:, 2] = np.maximum(points[:, 2], 0.01)
    pixels = mount.camera.project(points)
    return Box(*pixels.min(axis=0).tolist(), *pixels.max(axis=0).tolist()).padded(2)
