"""A constant-velocity Kalman filter in three dimensions."""

from functools import lru_cache

import cv2
import numpy as np

from depthface_ros.arrays import Array
from depthface_ros.face import WALKING_M_PER_S

#: A head's velocity wanders by this much in a second, as a random walk.
WANDER_M_PER_S = 0.3
_EYE = np.eye(3)


class KalmanFilter:
    def __init__(self, position: Array, covariance: Array) -> None:
        #: Position, then velocity.
        self.state: Array = np.concatenate([position, np.zeros(3)])
        self.covariance: Array = np.eye(6) * WALKING_M_PER_S**2
        self.covariance[:3, :3] = covariance

    def predict(self, seconds: float) -> None:
        transition, noise = _motion_model(seconds)
        self.state = transition @ self.state
        self.covariance = transition @ self.covariance @ transition.T + noise

    def update(self, position: Array, covariance: Array) -> None:
        cross = self.covariance[:3]
        gain = cv2.solve(cross[:, :3] + covariance, cross, flags=cv2.DECOMP_LU)[1].T
        self.state = self.state + gain @ (position - self.state[:3])
        updated = self.covariance - gain @ cross
        self.covariance = (updated + updated.T) / 2

    def doubt(self, error: Array, seconds: float) -> None:
        """Widen the covariance to hold an error that built up over this time."""
        change = np.concatenate([error, error / seconds])
        self.covariance = self.covariance + np.diag(change * change)


@lru_cache(maxsize=1)
def _motion_model(t: float) -> tuple[Array, Array]:
    transition, noise = np.eye(6), np.eye(6)
    transition[:3, 3:] = t * _EYE
    noise[:3] *= t**3 / 3
    noise[3:] *= t
    noise[:3, 3:] = noise[3:, :3] = t * t / 2 * _EYE
    return transition, noise * WANDER_M_PER_S**2
