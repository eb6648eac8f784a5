"""How far a depth sensor's readings scatter."""

from dataclasses import dataclass

from depthface_ros.settings import setting


@dataclass(frozen=True)
class SensorNoise:
    """The defaults describe a Kinect v1, and bound time-of-flight sensors from above."""

    noise_m: float = setting(0.003, 'Standard deviation of depth close up.', 0.0001, 0.1)
    noise_growth: float = setting(
        0.0015, 'Added to it for each square metre of range: noise_m + noise_growth x z^2.', 0, 0.1)

    def sigma(self, range_m: float) -> float:
        return self.noise_m + self.noise_growth * range_m * range_m

    def tolerance(self, range_m: float) -> float:
        """How far from a surface nearly all of its samples lie."""
        return 2.7 * self.sigma(range_m)
