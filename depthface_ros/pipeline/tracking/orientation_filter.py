"""An alpha-beta filter on a head's rotation: it smooths jitter, and follows a steady turn."""

import math

import cv2
import numpy as np

from depthface_ros.arrays import Array

# A measurement loses its weight over this long.
SMOOTHING_S = 0.16
# A measurement further off than this counts as this far (Huber), because landmarks can be wild.
MAX_RESIDUAL = math.radians(20)
# After this long with no frame, the head may face anywhere.
FORGET_S = 0.45


class OrientationFilter:
    def __init__(self) -> None:
        self._rotation: Array | None = None
        self._rad_per_s: Array = np.zeros(3)
        #: How far the last measurement still is from the estimate, as a rotation vector.
        self._residual: Array = np.zeros(3)
        self._time_ns = 0

    def update(self, measured: Array | None, time_ns: int) -> Array | None:
        """With no new measurement, the estimate goes on towards the last one."""
        seconds, self._time_ns = (time_ns - self._time_ns) / 1e9, time_ns
        if self._rotation is None or not 0 < seconds < FORGET_S:
            self._rotation, self._rad_per_s, self._residual = measured, np.zeros(3), np.zeros(3)
            return measured
        step = self._rad_per_s * seconds
        if measured is not None:
            residual = cv2.Rodrigues(measured @ self._rotation.T)[0].ravel() - step
            size = math.hypot(*residual.tolist())
            self._residual = residual / max(size / MAX_RESIDUAL, 1)
            # Or chasing a far-off measurement would build up a spin that overshoots it.
            if size > 2 * MAX_RESIDUAL:
                self._rad_per_s = step = np.zeros(3)
        alpha = 1 - math.exp(-seconds / SMOOTHING_S)
        # The Benedict-Bordner choice of beta.
        self._rad_per_s = self._rad_per_s + alpha * alpha / (2 - alpha) / seconds * self._residual
        self._rotation = cv2.Rodrigues(step + alpha * self._residual)[0] @ self._rotation
        self._residual = (1 - alpha) * self._residual
        return self._rotation
