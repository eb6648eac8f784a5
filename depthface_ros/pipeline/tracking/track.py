"""One person: a Kalman filter in the world frame, and how well a detection fits it."""

import math
from typing import NamedTuple

import numpy as np

from depthface_ros.arrays import Array
from depthface_ros.boxes import Box
from depthface_ros.candidate import Candidate
from depthface_ros.face import FACE_HEIGHT_M, WALKING_M_PER_S, Detection, Vector
from depthface_ros.pipeline.tracking.appearance import MAX_DIFFERENCE, appearance, difference
from depthface_ros.pipeline.tracking.kalman import KalmanFilter
from depthface_ros.rgbd.frame import Frame

#: Chi-square with three degrees of freedom, at 99.7%.
GATE = 14.0
# What it costs, on that scale, to take the depth in a box for an occluder's. For a face that was
# hidden on the last frame, that is less of a surprise.
OCCLUDED, STILL_OCCLUDED = 9.0, 4.0
# How much a box's centre moves on a still face, as a share of its side. More if the edge cuts it.
BOX_JITTER, CUT_BOX_JITTER = 0.04, 0.15
# How well a box's size gives its range: for a face that depth has measured, and for any face.
SIZE_ERROR, UNKNOWN_SIZE_ERROR = 0.1, 0.25
# The gate also allows for what the filter cannot foresee: a start or stop, or an unmeasured turn.
MANOEUVRE_M, MANOEUVRE_RAD, MANOEUVRE_M_PER_S = 0.04, 0.02, 0.25
# A start or a stop takes at least this long.
MANOEUVRE_S = 0.1
# A person who is not seen is carried on for this long, and then expected to be there.
COAST_S = 0.6
VELOCITY_AFTER_S = 0.15
APPEARANCE_EVERY_S = 0.5
_EYE = np.eye(3)


class Measurement:
    """A detection's direction, and its range from depth if it has one. In the optical frame."""

    def __init__(self, candidate: Candidate, range_m: float | None) -> None:
        self.candidate, self.range_m = candidate, range_m
        self._range_per_size = candidate.frame.range_of(candidate.box, 1)
        self._jitter_rad = (CUT_BOX_JITTER if candidate.is_cut else BOX_JITTER) / self.range_of(1)

    def range_of(self, size_m: float) -> float:
        return size_m * self._range_per_size

    def across_sigma(self, range_m: float) -> float:
        return self._jitter_rad * range_m

    def depth_sigma(self, range_m: float) -> float:
        return math.hypot(self.candidate.noise.sigma(range_m), self.across_sigma(range_m),
                          WALKING_M_PER_S / 2 * self.candidate.frame.depth_age_s)


class Fit(NamedTuple):
    #: The squared Mahalanobis distance, and the log of the gate's volume.
    distance: float
    spread: float
    #: The range that was used, and its standard deviation.
    range_m: float
    range_sigma: float
    uses_depth: bool


class Track:
    def __init__(self, measurement: Measurement, camera_pose: Array) -> None:
        #: The last detection, and the frames and seconds since.
        self.detection: Detection = measurement.candidate.detection
        self.missed, self.unseen_s, self.out_of_view_s = 0, 0.0, 0.0
        self.sightings = 1
        #: Where it is expected in this frame; None behind the camera.
        self.box: Box | None = self.detection.box
        self._camera_pose = camera_pose
        self._appearance: Array | None = None
        self._appearance_age_s = math.inf
        self._restart(measurement)

    def _restart(self, measurement: Measurement) -> None:
        #: Whether depth has ever given its range, and whether it gave the last one.
        self.has_range = self.uses_depth = measurement.range_m is not None
        z = measurement.range_m or measurement.range_of(FACE_HEIGHT_M)
        self._size_m = z / measurement.range_of(1)
        self._start_filter(measurement, z,
                           measurement.depth_sigma(z) if self.has_range else SIZE_ERROR * z)

    def _start_filter(self, measurement: Measurement, z: float, sigma: float) -> None:
        self._filter, self._age_s = KalmanFilter(*self._in_world(measurement, z, sigma)), 0.0
        self._place()

    @property
    def velocity(self) -> Vector | None:
        """Over the ground, along the optical axes. None until there are enough frames to tell."""
        x, y, z = (self._filter.state[3:] @ self._camera_pose[:3, :3]).tolist()
        return (x, y, z) if self._age_s >= VELOCITY_AFTER_S else None

    @property
    def covariance(self) -> Array:
        """Of the position, in the optical frame."""
        rotation = self._camera_pose[:3, :3]
        return np.asarray(rotation.T @ self._filter.covariance[:3, :3] @ rotation)

    def predict(self, frame: Frame, seconds: float, camera_pose: Array) -> None:
        if seconds and self.unseen_s < COAST_S:
            self._filter.predict(seconds)
        self._camera_pose = camera_pose
        self.missed += 1
        self.unseen_s += seconds
        self._appearance_age_s += seconds
        self._place()
        x, y, z = self.position
        covariance = self._filter.covariance[:3, :3]
        ray = self._filter.state[:3] - camera_pose[:3, 3]
        along = float(ray @ covariance @ ray) / max(x * x + y * y + z * z, 1e-9)
        self._variances = along, max(float(covariance.trace()) - along, 0) / 2
        speed = math.hypot(*self._filter.state[3:].tolist())
        self._manoeuvre_m = MANOEUVRE_M + (MANOEUVRE_M_PER_S + speed / 2) * min(self.unseen_s,
                                                                                COAST_S)
        self.box = None
        # A lens model folds back on itself far outside the image.
        if z > 0 and math.hypot(x, y) < z * frame.bounds.longer_side / frame.focal_px:
            old = self.detection.box
            scale = self._size_m * frame.focal_px / z / old.longer_side
            self.box = Box.around(*frame.lens.pixel((x, y, z)), old.width * scale,
                                  old.height * scale)
        if self.box is None or self.box.touches_edge_of(frame.bounds, 0):
            self.out_of_view_s += seconds

    def fit(self, measurement: Measurement) -> Fit | None:
        """None outside the gate. Depth may be an occluder's, so the box's size is tried too."""
        z, z_by_size = measurement.range_m, measurement.range_of(self._size_m)
        # Most pairs are too far apart across the line of sight, at either range.
        far = max(z or 0, z_by_size)
        if self._against_ray(measurement)[1] > GATE * self._across_variance(
                measurement, far, self._manoeuvre_m + MANOEUVRE_RAD * far):
            return None
        # Until depth has measured the face, the track's own range is a guess.
        error = SIZE_ERROR if self.has_range else UNKNOWN_SIZE_ERROR
        error *= 2 if measurement.candidate.is_cut else 1
        by_size = self._gated(measurement, z_by_size, z_by_size * error, False)
        if z is None or not self.has_range:
            return by_size
        by_depth = self._gated(measurement, z, measurement.depth_sigma(z), True)
        if by_depth is None or by_size is None:
            return by_depth or by_size
        # After a gap the gate holds both. If the depth is the face's, the size must agree with it,
        # except that a face which the edge cuts may look any amount smaller.
        misfit = 0 if measurement.candidate.is_cut and z < z_by_size else math.log(z / z_by_size)
        is_likelier = (by_size.distance + self.occlusion_cost(z)
                       < by_depth.distance + (misfit / error) ** 2)
        return by_size if is_likelier else by_depth

    def occlusion_cost(self, range_m: float) -> float:
        was_hidden = self.missed > 1 or not self.uses_depth
        return STILL_OCCLUDED if was_hidden and range_m < self.position[2] else OCCLUDED

    def is_occluded(self, measurement: Measurement) -> bool:
        """Whether the depth in the box belongs to something else than this track."""
        z = measurement.range_m
        if z is None or not self.has_range or ((fit := self.fit(measurement)) and fit.uses_depth):
            return False
        # The track itself may have begun on an occluder. The box's size says which is the face.
        usual = measurement.range_of(FACE_HEIGHT_M)
        return (abs(math.log(z / usual)) + SIZE_ERROR
                > abs(math.log(max(self.position[2], 1e-3) / usual)))

    def looks_like(self, measurement: Measurement, leniency: float = 1) -> bool:
        return self._appearance is None or difference(
            self._appearance, appearance(measurement.candidate, measurement.range_m)
        ) < leniency * MAX_DIFFERENCE

    def update(self, measurement: Measurement) -> None:
        fit, seconds = self.fit(measurement), self.unseen_s
        if fit is None or (measurement.range_m is not None and not fit.uses_depth
                           and not (seconds and self.is_occluded(measurement))):
            self._restart(measurement)
        elif not 0 < seconds <= COAST_S:
            # There is no telling how it got here.
            self.uses_depth = fit.uses_depth
            self._start_filter(measurement, fit.range_m, fit.range_sigma)
        else:
            position, covariance = self._in_world(measurement, fit.range_m, fit.range_sigma)
            if self._distance(measurement, fit.range_m, fit.range_sigma, 0, 0)[0] > GATE:
                self._filter.doubt(position - self._filter.state[:3], max(seconds, MANOEUVRE_S))
            self._filter.update(position, covariance)
            self.uses_depth, self._age_s = fit.uses_depth, self._age_s + seconds
            self._place()
            size_m = fit.range_m / measurement.range_of(1)
            # A face that the edge cuts is at least as large as it looks.
            if fit.uses_depth and (size_m > self._size_m or not measurement.candidate.is_cut):
                self._size_m = (self._size_m + size_m) / 2
        self.sightings += 1
        self.detection, self.box = measurement.candidate.detection, measurement.candidate.box
        self.missed, self.unseen_s, self.out_of_view_s = 0, 0.0, 0.0

    def note_appearance(self, measurement: Measurement) -> None:
        if self._appearance_age_s >= APPEARANCE_EVERY_S and self.uses_depth == self.has_range:
            new = appearance(measurement.candidate, measurement.range_m)
            old = new if self._appearance is None else self._appearance
            self._appearance, self._appearance_age_s = _mean(old, new), 0.0

    def _gated(self, measurement: Measurement, z: float, sigma: float,
               uses_depth: bool) -> Fit | None:
        distance, spread = self._distance(measurement, z, sigma, self._manoeuvre_m,
                                          self._manoeuvre_m + MANOEUVRE_RAD * z)
        return Fit(distance, spread, z, sigma, uses_depth) if distance < GATE else None

    def _distance(self, measurement: Measurement, z: float, sigma: float, more_along: float,
                  more_across: float) -> tuple[float, float]:
        """Errors along the line of sight and across it are independent, which keeps this cheap."""
        along, across_squared, length = self._against_ray(measurement)
        along_variance = self._variances[0] + (sigma * length) ** 2 + more_along**2
        across_variance = self._across_variance(measurement, z, more_across)
        return ((z * length - along) ** 2 / along_variance + across_squared / across_variance,
                math.log(along_variance * across_variance**2))

    def _against_ray(self, measurement: Measurement) -> tuple[float, float, float]:
        """The track's distance along the ray, its squared distance off it, and the ray's length."""
        (ray_x, ray_y), (x, y, z) = measurement.candidate.ray, self.position
        length = math.hypot(ray_x, ray_y, 1)
        along = (x * ray_x + y * ray_y + z) / length
        return along, max(x * x + y * y + z * z - along * along, 0), length

    def _across_variance(self, measurement: Measurement, z: float, more: float) -> float:
        return self._variances[1] + measurement.across_sigma(z) ** 2 + more**2

    def _in_world(self, measurement: Measurement, z: float, sigma: float) -> tuple[Array, Array]:
        ray = self._camera_pose[:3, :3] @ (*measurement.candidate.ray, 1.0)
        return (ray * z + self._camera_pose[:3, 3],
                ray[:, None] * (ray * sigma**2) + _EYE * measurement.across_sigma(z) ** 2)

    def _place(self) -> None:
        pose = self._camera_pose
        x, y, z = ((self._filter.state[:3] - pose[:3, 3]) @ pose[:3, :3]).tolist()
        #: In the optical frame.
        self.position = x, y, z


def _mean(a: Array, b: Array) -> Array:
    """Where one is NaN, the other."""
    return np.asarray((np.fmin(a, b) + np.fmax(a, b)) / 2)
