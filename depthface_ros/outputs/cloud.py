"""The depth that the filters see, as thinned and coloured points."""

from functools import lru_cache

import cv2
import numpy as np

from depthface_ros.arrays import Array
from depthface_ros.boxes import Box
from depthface_ros.rgbd.camera import Camera
from depthface_ros.rgbd.frame import Frame
from depthface_ros.rgbd.sampling import GridShape, grid_rays

#: Four float32 for each point. The last holds the bytes of blue, green and red, as in PCL.
FIELDS = 'x', 'y', 'z', 'rgb'
POINTS = 240 * 180


def cloud_points(frame: Frame, pose: Array | None) -> Array:
    """N x 4, in the optical frame or moved by `pose`."""
    thinning = min((POINTS / frame.bounds.area) ** 0.5, 1)
    columns, rows = (max(round(side * thinning), 1) for side in frame.bounds[2:])
    z = frame.metres(frame.bounds, (rows, columns))
    x, y = _rays(frame.lens, frame.bounds, (rows, columns))
    bgra = cv2.cvtColor(frame.bgr(size=(columns, rows)), cv2.COLOR_BGR2BGRA)
    # Full alpha would make many of these floats NaN, which some readers take for a hole.
    rgb = (bgra.view('<u4')[..., 0] & 0xFFFFFF).view(np.float32)
    xyz = [x * z, y * z, z]
    if pose is not None:
        xyz = list(cv2.split(cv2.transform(cv2.merge(xyz), pose[:3])))
    return cv2.merge([*xyz, rgb]).reshape(-1, 4).compress(np.isfinite(z).ravel(), axis=0)


@lru_cache(maxsize=2)
def _rays(camera: Camera, bounds: Box, shape: GridShape) -> list[Array]:
    return [each.astype(np.float32) for each in grid_rays(camera, bounds, shape)]
