"""How far a depth sensor's readings scatter, and measuring that from its own images."""

import math
from collections import deque
from dataclasses import dataclass, replace

import numpy as np

from depthface_ros.arrays import Array
from depthface_ros.boxes import Box
from depthface_ros.rgbd.frame import Frame
from depthface_ros.rgbd.sampling import sample_metres
from depthface_ros.settings import setting

# Each window has this many samples a side, this far apart. It is a head wide at 2 m.
WINDOW, PITCH_RAD = 6, 0.015
MAX_WINDOWS_A_SIDE = 14
# Nearer than this, a window can show that a sensor is noisy, but not that it is quiet far away.
QUIET_RANGE_M, MIN_FAR_WINDOWS = 1.8, 24
# The flattest windows show the noise. They are also the lucky ones, so they read this much low.
QUANTILE, CORRECTION = 0.15, 1.45
MIN_WINDOWS, MAX_FRAMES, EVERY_NS = 8, 8, 500_000_000
# No sensor is taken to be quieter, because drivers can smooth a wall until it has no noise.
MIN_GROWTH = 0.0004

_PLANE = np.column_stack([np.ones(WINDOW**2), *np.indices((WINDOW, WINDOW)).reshape(2, -1)])
_TO_RESIDUALS = (np.eye(WINDOW**2) - _PLANE @ np.linalg.pinv(_PLANE)).astype(np.float32)


@dataclass(frozen=True)
class SensorNoise:
    """The defaults describe a Kinect v1."""

    noise_m: float = setting(0.003, 'Standard deviation of depth close up.', 0.0001, 0.1)
    noise_growth: float = setting(
        0.0015, 'Added to it for each square metre of range: noise_m + noise_growth x z^2. The '
        'measured value replaces the default, and raises any other.', 0, 0.1)
    measure: bool = setting(True, 'Measure noise_growth from the depth images.')

    def sigma(self, range_m: float) -> float:
        return self.noise_m + self.noise_growth * range_m * range_m

    @property
    def correlation_rad(self) -> float:
        """Errors are alike over this angle. Noisier sensors smooth over more of the image."""
        return min(max(0.19 * math.sqrt(self.noise_growth), 0.007), 0.02)

    def tolerance(self, range_m: float) -> float:
        """How far from a surface nearly all of its samples lie."""
        return 2.7 * self.sigma(range_m)


class NoiseMeter:
    """The lower envelope of plane residuals in small windows, over the last few seconds."""

    def __init__(self, configured: SensorNoise) -> None:
        self.noise = self._configured = configured
        self._growths: deque[Array] = deque(maxlen=MAX_FRAMES)
        self._measured_ns: int | None = None

    def update(self, frame: Frame) -> SensorNoise:
        configured, now_ns = self._configured, frame.tracking_time_ns
        is_recent = self._measured_ns is not None and 0 < now_ns - self._measured_ns < EVERY_NS
        if is_recent or frame.depth is None or not configured.measure:
            return self.noise
        self._measured_ns = now_ns
        if len(new := _growths(frame.depth, frame, configured)) >= MIN_WINDOWS:
            self._growths.append(new)
            growths = np.sort(np.concatenate(self._growths))
            is_default = configured.noise_growth == SensorNoise.noise_growth
            self.noise = replace(configured, noise_growth=max(
                growths.item(int(QUANTILE * len(growths))),
                MIN_GROWTH if is_default else configured.noise_growth))
        return self.noise


def _growths(depth: Array, frame: Frame, configured: SensorNoise) -> Array:
    """For each window that has depth all over, the noise_growth that would explain its scatter."""
    height, width = depth.shape
    focal_px = frame.mount.camera.fy if frame.mount else frame.focal_px * width / frame.bounds.x1
    side = WINDOW * max(PITCH_RAD * focal_px, 1)
    rows, columns = (min(int(pixels / side), MAX_WINDOWS_A_SIDE) for pixels in (height, width))
    if not rows * columns:
        return np.empty(0)
    grid = sample_metres(depth, frame.unit_m,
                         Box.around(width / 2, height / 2, columns * side, rows * side),
                         (rows * WINDOW, columns * WINDOW))
    windows = grid.reshape(rows, WINDOW, columns, WINDOW).swapaxes(1, 2).reshape(rows * columns, -1)
    # A plane is a plane in inverse depth too.
    inverse = 1 / windows[windows.min(axis=1) > 0]
    scatter = np.sqrt(np.square(inverse @ _TO_RESIDUALS).mean(axis=1))
    nearness = inverse.mean(axis=1)
    growths = CORRECTION * scatter - configured.noise_m * nearness**2
    # A window that lies within one of the sensor's steps shows nothing of its noise.
    growths[(inverse == inverse[:, :1]).all(axis=1)] = configured.noise_growth
    is_far = nearness < 1 / QUIET_RANGE_M
    if np.count_nonzero(is_far) >= MIN_FAR_WINDOWS:
        return np.asarray(growths[is_far])
    return np.asarray(np.maximum(growths, configured.noise_growth))
