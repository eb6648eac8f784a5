"""A camera's calibration, and where one camera sits relative to another."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from depthface_ros.arrays import Array
from depthface_ros.errors import FrameError


@dataclass(frozen=True)
class Camera:
    """Intrinsics in pixels of the image as it arrives. `distortion` is in OpenCV's order."""

    fx: float
    fy: float
    cx: float
    cy: float
    distortion: tuple[float, ...] = ()
    fisheye: bool = False

    def __post_init__(self) -> None:
        numbers = (self.fx, self.fy, self.cx, self.cy, *self.distortion)
        if not all(map(math.isfinite, numbers)) or self.fx <= 0 or self.fy <= 0:
            raise FrameError(f'a calibration needs finite numbers and positive fx and fy: {self}')
        # Numbers taken from a matrix are numpy's, which would spread into every result.
        for name in ('fx', 'fy', 'cx', 'cy'):
            object.__setattr__(self, name, float(vars(self)[name]))
        if len(self.distortion) not in ((4,) if self.fisheye else (0, 4, 5, 8, 12, 14)):
            raise FrameError(f'no lens model has {len(self.distortion)} distortion coefficients')

    @property
    def matrix(self) -> Array:
        return np.array([[self.fx, 0, self.cx], [0, self.fy, self.cy], [0, 0, 1]], float)

    def scaled(self, factor: float) -> 'Camera':
        return replace(self, fx=self.fx * factor, fy=self.fy * factor,
                       cx=self.cx * factor, cy=self.cy * factor)

    def rays(self, pixels: Array) -> Array:
        """For N x 2 box coordinates, x and y of the points at z = 1 that they show."""
        # Calibrations put the centre of the first pixel at 0, and boxes put it at 0.5.
        if not self.distortion:
            return (pixels - (self.cx + 0.5, self.cy + 0.5)) / (self.fx, self.fy)
        undistort = cv2.fisheye.undistortPoints if self.fisheye else cv2.undistortPoints
        rays = undistort(pixels[:, None] - 0.5, self.matrix, np.array(self.distortion, float))
        return rays[:, 0]

    def ray(self, x: float, y: float) -> tuple[float, float]:
        """`rays` for one pixel."""
        if not self.distortion:
            return (x - self.cx - 0.5) / self.fx, (y - self.cy - 0.5) / self.fy
        ray_x, ray_y = self.rays(np.array([[x, y]], float))[0].tolist()
        return ray_x, ray_y

    def pixel(self, point: tuple[float, float, float]) -> tuple[float, float]:
        """`project` for one point."""
        x, y = self.project(np.array([point]))[0].tolist()
        return x, y

    def project(self, points: Array) -> Array:
        """The box coordinates at which N x 3 points appear."""
        if not self.distortion:
            center = self.cx + 0.5, self.cy + 0.5
            return np.asarray(points[:, :2] / points[:, 2:] * (self.fx, self.fy) + center)
        project = cv2.fisheye.projectPoints if self.fisheye else cv2.projectPoints
        pixels = project(points[:, None].astype(float), np.zeros(3), np.zeros(3),
                         self.matrix, np.array(self.distortion, float))[0][:, 0]
        return np.asarray(pixels + 0.5)


@dataclass(frozen=True, eq=False)
class Mount:
    """An unregistered depth camera. The 4 x 4 `to_color` moves its points into the colour frame."""

    camera: Camera
    to_color: Array

    def __post_init__(self) -> None:
        if np.shape(self.to_color) != (4, 4) or not np.isfinite(self.to_color).all():
            raise FrameError('a depth mount needs a finite 4 x 4 transform')
