"""One colour image with its depth, kept as the camera sent them."""

import math
from dataclasses import dataclass, field

import numpy as np

from depthface_ros.arrays import Array
from depthface_ros.boxes import Box
from depthface_ros.errors import FrameError
from depthface_ros.rgbd.camera import Camera, Mount
from depthface_ros.rgbd.color import LAYOUTS, USUAL_ENCODING, bgr_region, image_height
from depthface_ros.rgbd.registration import sample_aligned
from depthface_ros.rgbd.sampling import GridShape, sample_metres

MAX_SIDE = 8192
# Stands in where there is no calibration: a Kinect's 63 degrees across.
TYPICAL_FOCAL_PER_WIDTH = 0.82
# In this time a head moves by under half its width, which the filters can allow for.
FRESH_DEPTH_S = 0.04


def check_size(width: int, height: int) -> None:
    if not (0 < width <= MAX_SIDE and 0 < height <= MAX_SIDE):
        raise FrameError(f'the image is {width} x {height}; each side must be 1 to {MAX_SIDE}')


@dataclass(eq=False)
class Frame:
    """Regions are converted and aligned only when they are asked for.

    `color` is BGR, BGRA or grey unless `encoding` names another ROS encoding. `depth` is uint16
    millimetres or float metres, of any size, and is registered to colour unless `mount` is given.
    """

    color: Array
    depth: Array | None = None
    camera: Camera | None = None
    stamp_ns: int = 0
    encoding: str = ''
    depth_stamp_ns: int | None = None
    mount: Mount | None = None
    bounds: Box = field(init=False)

    def __post_init__(self) -> None:
        self._check_color()
        if self.depth is not None:
            self._check_depth(self.depth)

    def _check_color(self) -> None:
        color = self.color
        if not isinstance(color, np.ndarray) or color.ndim not in (2, 3):
            raise FrameError('color must be an array of height x width, or x channels too')
        channels = color.shape[2] if color.ndim == 3 else 1
        self.encoding = self.encoding or USUAL_ENCODING.get(channels, 'bgr8')
        if self.encoding not in LAYOUTS:
            raise FrameError(f'unknown colour encoding {self.encoding!r}')
        layout = LAYOUTS[self.encoding]
        if channels != layout.channels or color.dtype != layout.dtype:
            raise FrameError(f'{self.encoding} is {layout.channels} x {layout.dtype} a pixel, but '
                             f'color is {channels} x {color.dtype}')
        width, height = color.shape[1], image_height(color, layout)
        check_size(width, height)
        if (width % 2 and (layout.planar or channels == 2)) or (height % 2 and layout.planar):
            raise FrameError(f'{self.encoding} cannot be {width} x {height}: sides must be even')
        self.bounds = Box(0, 0, width, height)

    def _check_depth(self, depth: Array) -> None:
        if isinstance(depth, np.ndarray) and depth.shape[2:] == (1,):
            depth = depth[..., 0]
        if not isinstance(depth, np.ndarray) or depth.ndim != 2:
            raise FrameError('depth must be an array of height x width')
        if depth.dtype != np.uint16 and depth.dtype.kind != 'f':
            raise FrameError(f'depth must be uint16 millimetres or float metres, not {depth.dtype}')
        if self.camera is None:
            raise FrameError('depth needs a camera: pass camera=Camera(fx, fy, cx, cy)')
        check_size(depth.shape[1], depth.shape[0])
        self.depth = depth if depth.dtype == np.uint16 else depth.astype(np.float32, copy=False)

    @property
    def focal_px(self) -> float:
        return self.camera.fy if self.camera else TYPICAL_FOCAL_PER_WIDTH * self.bounds.x1

    @property
    def depth_age_s(self) -> float:
        """How far apart in time depth and colour were taken."""
        if self.depth_stamp_ns is None:
            return 0.0
        return abs(self.stamp_ns - self.depth_stamp_ns) / 1e9

    @property
    def has_stale_depth(self) -> bool:
        """Whether people may have moved between the depth and the colour."""
        return self.depth is not None and self.depth_age_s > FRESH_DEPTH_S

    def bgr(self, box: Box | None = None, size: tuple[int, int] | None = None) -> Array:
        """The part of `box` inside the image as BGR, resized to (width, height). Read-only."""
        box = box.clipped(self.bounds) if box else self.bounds
        x0, y0, x1, y1 = int(box.x0), int(box.y0), math.ceil(box.x1), math.ceil(box.y1)
        return bgr_region(self.color, LAYOUTS[self.encoding], (x0, y0, x1, y1),
                          size or (x1 - x0, y1 - y0))

    def metres(self, box: Box, shape: GridShape) -> Array:
        """Depth on a grid of (rows, columns) over a box of the colour image; NaN where unknown."""
        if self.depth is None or self.camera is None:
            return np.full(shape, np.nan, np.float32)
        if self.mount:
            return sample_aligned(self.depth, self.mount, self.camera, box, shape)
        # By width alone: modes with another aspect ratio add or drop rows at the bottom.
        scale = self.depth.shape[1] / self.bounds.x1
        scaled = Box(box.x0 * scale, box.y0 * scale, box.x1 * scale, box.y1 * scale)
        return sample_metres(self.depth, scaled, shape)
