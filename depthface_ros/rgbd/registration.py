"""Aligning one region of an unregistered depth image to the colour camera."""

import itertools

import numpy as np

from depthface_ros.arrays import Array
from depthface_ros.boxes import Box
from depthface_ros.rgbd.camera import Camera, Mount
from depthface_ros.rgbd.sampling import MAX_DEPTH_M, GridShape, grid_pixels, sample_metres

NEAREST_M = 0.25
# Depth samples for each cell and axis: enough that a slanted surface leaves no cell empty.
OVERSAMPLING = 1.6
MAX_SAMPLES_PER_AXIS = 1024


def sample_aligned(depth: Array, unit_m: float, mount: Mount, color: Camera, box: Box,
                   shape: GridShape) -> Array:
    """Depth as the colour camera sees it, on a grid over `box`. The nearest surface wins."""
    rows, columns = shape
    rays = color.rays(grid_pixels(box, shape))
    # Points are binned on an ideal pinhole raster, where each cell then looks up its own ray.
    pitch = np.array([box.width / columns / color.fx, box.height / rows / color.fy])
    origin = rays.min(axis=0) - pitch / 2
    end = rays.max(axis=0) + pitch / 2
    pitch = np.maximum(pitch, (end - origin) / MAX_SAMPLES_PER_AXIS)
    size = np.ceil((end - origin) / pitch).astype(int)

    points = _points_in_view(depth, unit_m, mount, Box(*origin, *end), pitch)
    cells = np.floor((points[:, :2] / points[:, 2:] - origin) / pitch).astype(int)
    x, y = cells.T
    seen = (x >= 0) & (x < size[0]) & (y >= 0) & (y < size[1])
    raster = np.full(size[0] * size[1], np.nan, np.float32)
    z = points[seen, 2]
    far_to_near = np.argsort(-z)
    raster[(y * size[0] + x)[seen][far_to_near]] = z[far_to_near]

    x, y = ((rays - origin) / pitch).astype(int).T
    return np.asarray(raster[y * size[0] + x].reshape(shape))


def _points_in_view(depth: Array, unit_m: float, mount: Mount, view: Box, pitch: Array) -> Array:
    """Points, in the colour frame, from the part of the depth image that can fall in `view`."""
    image = Box(0, 0, depth.shape[1], depth.shape[0])
    source = _source_box(mount, view, NEAREST_M).clipped(image)
    if source.area:
        # Parallax is widest for near things, and usually nothing is that near.
        preview = sample_metres(depth, unit_m, source, (24, 48))
        nearest = float(np.fmin.reduce(preview, axis=None, initial=MAX_DEPTH_M))
        source = _source_box(mount, view, max(0.8 * nearest, NEAREST_M)).clipped(image)
    if not source.area:
        return np.empty((0, 3))
    step = pitch * (mount.camera.fx, mount.camera.fy) / OVERSAMPLING
    counts = np.ceil(np.array([source.width, source.height]) / step)
    columns, rows = np.minimum(counts, MAX_SAMPLES_PER_AXIS).astype(int).tolist()
    z = sample_metres(depth, unit_m, source, (rows, columns)).reshape(-1, 1)
    points = np.hstack([mount.camera.rays(grid_pixels(source, (rows, columns))) * z, z])
    # einsum, because BLAS would wake its thread pool for this many points.
    points = np.einsum('ij,nj->ni', mount.to_color[:3, :3], points) + mount.to_color[:3, 3]
    return np.asarray(points[points[:, 2] > 0])


def _source_box(mount: Mount, view: Box, nearest_m: float) -> Box:
    xs, ys = (view.x0, view.center[0], view.x1), (view.y0, view.center[1], view.y1)
    frustum = np.array([(x * z, y * z, z)
                        for x, y, z in itertools.product(xs, ys, (nearest_m, MAX_DEPTH_M))])
    points = (frustum - mount.to_color[:3, 3]) @ mount.to_color[:3, :3]
    points[:, 2] = np.maximum(points[:, 2], 0.01)
    pixels = mount.camera.project(points)
    return Box(*pixels.min(axis=0), *pixels.max(axis=0)).padded(2)
