"""One colour image with its depth, kept as the camera sent them."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

import cv2
import numpy as np

from depthface_ros.arrays import Array
from depthface_ros.boxes import Box
from depthface_ros.errors import FrameError
from depthface_ros.face import FACE_HEIGHT_M
from depthface_ros.rgbd import overview
from depthface_ros.rgbd.camera import Camera, Mount
from depthface_ros.rgbd.color import LAYOUTS, USUAL_ENCODING, bgr_region, image_height
from depthface_ros.rgbd.contrast import white_level
from depthface_ros.rgbd.overview import Overview
from depthface_ros.rgbd.poses import is_rigid
from depthface_ros.rgbd.registration import sample_aligned
from depthface_ros.rgbd.sampling import GridShape, sample_metres, usual_unit_m

MAX_SIDE = 8192
GREY = 115
# Stands in where there is no calibration: a Kinect's 63 degrees across.
TYPICAL_FOCAL_PER_WIDTH = 0.82
# In this time a head moves by under half its width, which the filters can allow for.
FRESH_DEPTH_S = 0.04
_UNDO_TURNS = {1: cv2.ROTATE_90_CLOCKWISE, 2: cv2.ROTATE_180, 3: cv2.ROTATE_90_COUNTERCLOCKWISE}


def crop_to_image(center: tuple[float, float], scale: float, size: tuple[int, int],
                  roll: float) -> Array:
    """The 2 x 3 matrix from a crop's box coordinates to the image's."""
    sin, cos = math.sin(roll) / scale, math.cos(roll) / scale
    return np.array([[cos, sin, center[0] - (cos * size[0] + sin * size[1]) / 2],
                     [-sin, cos, center[1] - (cos * size[1] - sin * size[0]) / 2]])


def _checked_pose(name: str, pose: Array | None) -> Array | None:
    if pose is None:
        return None
    with suppress(TypeError, ValueError):
        if is_rigid(matrix := np.array(pose, float)):
            return matrix
    raise FrameError(f'{name} must be a finite 4 x 4 matrix of a rotation and a translation')


def check_size(width: int, height: int) -> None:
    if not (0 < width <= MAX_SIDE and 0 < height <= MAX_SIDE):
        raise FrameError(f'the image is {width} x {height}; each side must be 1 to {MAX_SIDE}')


@dataclass(eq=False)
class Frame:
    """Regions are converted and aligned only when they are asked for.

    `color` is BGR, BGRA or grey unless `encoding` names another ROS encoding. `depth` is uint16
    millimetres or float metres, of any size, and is registered to colour unless `mount` is given.

    `camera_pose` is the 4 x 4 pose of the optical frame in a fixed frame, at the colour's stamp.
    `target_pose` is the same in the frame that `Face.target` is wanted in.
    """

    color: Array
    depth: Array | None = None
    camera: Camera | None = None
    stamp_ns: int = 0
    encoding: str = ''
    depth_stamp_ns: int | None = None
    mount: Mount | None = None
    camera_pose: Array | None = None
    target_pose: Array | None = None
    #: False if `camera_pose` would stay the same however the camera moved.
    pose_is_live: bool = True
    #: Tracking goes by this, if the stamps are too coarse.
    time_ns: int | None = None
    #: Metres for each unit of `depth`, if it is not millimetres or metres.
    depth_unit_m: float = 0.0
    #: Whether the frame that the image names has x forward and z up, and so is not the optical one.
    is_x_forward: bool = False
    bounds: Box = field(init=False)

    def __post_init__(self) -> None:
        self._check_color()
        if self.depth is not None:
            self._check_depth(self.depth)
        self.camera_pose = _checked_pose('camera_pose', self.camera_pose)
        self.target_pose = _checked_pose('target_pose', self.target_pose)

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
        if not 0 <= self.depth_unit_m < math.inf:
            raise FrameError(f'depth_unit_m must be positive and finite, not {self.depth_unit_m}')
        check_size(depth.shape[1], depth.shape[0])
        self.depth = depth if depth.dtype == np.uint16 else depth.astype(np.float32, copy=False)

    @property
    def unit_m(self) -> float:
        return self.depth_unit_m or (0.0 if self.depth is None else usual_unit_m(self.depth))

    @property
    def focal_px(self) -> float:
        if self.camera:
            return self.camera.fy
        return TYPICAL_FOCAL_PER_WIDTH * self.bounds.longer_side

    @property
    def lens(self) -> Camera:
        """The camera or, with no calibration, a typical one."""
        return self.camera or Camera(self.focal_px, self.focal_px, *self.bounds.center)

    def range_of(self, box: Box, size_m: float = FACE_HEIGHT_M) -> float:
        """How far away a thing of this size is, if it fills the box."""
        return size_m * self.focal_px / box.longer_side

    @property
    def tracking_time_ns(self) -> int:
        return self.stamp_ns if self.time_ns is None else self.time_ns

    @cached_property
    def overview(self) -> Overview:
        scale = overview.SIDE / self.bounds.longer_side
        return Overview(self.bgr(size=(max(round(self.bounds.x1 * scale), 1),
                                       max(round(self.bounds.y1 * scale), 1))), scale)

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
        return self._bgr((x0, y0, x1, y1), size or (x1 - x0, y1 - y0))

    def crop(self, center: tuple[float, float], scale: float, size: tuple[int, int],
             roll: float = 0.0, adjust: Callable[[Array], Array] = lambda bgr: bgr,
             outside: int = GREY) -> Array:
        """BGR of (width, height) around a point, turned so that a face with this roll is upright.

        What lies outside the image is the grey `outside`. `adjust` is applied to the rest.
        The result is read-only.
        """
        sin, cos = math.sin(roll) / scale, math.cos(roll) / scale
        half_x = (abs(cos) * size[0] + abs(sin) * size[1]) / 2
        half_y = (abs(sin) * size[0] + abs(cos) * size[1]) / 2
        x0, y0 = max(int(center[0] - half_x), 0), max(int(center[1] - half_y), 0)
        x1 = min(math.ceil(center[0] + half_x), int(self.bounds.x1))
        y1 = min(math.ceil(center[1] + half_y), int(self.bounds.y1))
        if x1 <= x0 or y1 <= y0:
            return np.full((size[1], size[0], 3), outside, np.uint8)
        # Shrinking comes first, so that only the pixels that are needed are converted.
        shrink = min(scale, 1)
        width, height = max(round((x1 - x0) * shrink), 1), max(round((y1 - y0) * shrink), 1)
        region = adjust(self._bgr((x0, y0, x1, y1), (width, height)))
        turns = roll / (math.pi / 2)
        upright = (height, width) if int(turns) % 2 else (width, height)
        if turns.is_integer() and scale <= 1 and upright == size:
            return cv2.rotate(region, _UNDO_TURNS[int(turns) % 4]) if int(turns) % 4 else region
        per_x, per_y = width / (x1 - x0), height / (y1 - y0)
        # OpenCV puts the centre of the first pixel at 0, and boxes put it at 0.5.
        u, v = (1 - size[0]) / 2, (1 - size[1]) / 2
        to_region = np.array([
            [cos * per_x, sin * per_x, (center[0] + cos * u + sin * v - x0) * per_x - 0.5],
            [-sin * per_y, cos * per_y, (center[1] - sin * u + cos * v - y0) * per_y - 0.5]])
        return cv2.warpAffine(region, to_region, size, borderValue=(outside,) * 3,
                              flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)

    def _bgr(self, bounds: tuple[int, int, int, int], size: tuple[int, int]) -> Array:
        return bgr_region(self.color, LAYOUTS[self.encoding], bounds, size, self._white)

    @cached_property
    def _white(self) -> int:
        if self.color.dtype == np.uint8:
            return 255
        return white_level(self.color[..., :3] if self.color.ndim == 3 else self.color)

    def metres(self, box: Box, shape: GridShape) -> Array:
        """Depth on a grid of (rows, columns) over a box of the colour image; NaN where unknown."""
        if self.depth is None or self.camera is None:
            return np.full(shape, np.nan, np.float32)
        if self.mount:
            return sample_aligned(self.depth, self.unit_m, self.mount, self.camera, box, shape)
        # By width alone: modes with another aspect ratio add or drop rows at the bottom.
        scale = self.depth.shape[1] / self.bounds.x1
        scaled = Box(box.x0 * scale, box.y0 * scale, box.x1 * scale, box.y1 * scale)
        return sample_metres(self.depth, self.unit_m, scaled, shape)
