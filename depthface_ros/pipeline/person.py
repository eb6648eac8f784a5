"""What the pipeline knows about one track, beside its motion."""

import math
from dataclasses import dataclass, field

import numpy as np

from depthface_ros.arrays import Array
from depthface_ros.candidate import Candidate
from depthface_ros.face import Face, InTarget
from depthface_ros.pipeline import head_position
from depthface_ros.pipeline.chain import ChainResult, FaceState
from depthface_ros.pipeline.head_orientation import head_rotation
from depthface_ros.pipeline.head_position import HeadShape, segment_shape
from depthface_ros.pipeline.search.roll import STEP, roll_between
from depthface_ros.pipeline.tracking.orientation_filter import OrientationFilter
from depthface_ros.pipeline.tracking.track import Measurement, Track
from depthface_ros.pipeline.verdict_history import VerdictHistory
from depthface_ros.rgbd import poses

SHAPE_EVERY_NS = 500_000_000


@dataclass
class Person:
    #: Empty until the face is published.
    id: str = ''
    history: VerdictHistory = field(default_factory=VerdictHistory)
    shape: HeadShape | None = None
    _shape_ns: int = 0
    _roll: float = 0.0
    _orientation: OrientationFilter = field(default_factory=OrientationFilter)

    def measure_shape(self, candidate: Candidate, range_m: float, is_video: bool) -> None:
        time_ns = candidate.frame.tracking_time_ns
        if self.shape is None or not is_video or time_ns - self._shape_ns > SHAPE_EVERY_NS:
            new = segment_shape(candidate, range_m)
            self.shape = self.shape.blended(new) if self.shape and is_video else new
            self._shape_ns = time_ns

    def face(self, measurement: Measurement, track: Track, result: ChainResult,
             camera_pose: Array) -> Face:
        candidate, detection = measurement.candidate, measurement.candidate.detection
        rotation = self._smoothed_rotation(candidate, camera_pose)
        orientation = None if rotation is None else poses.quaternion_of(rotation)
        position = extent = covariance = velocity = target = None
        if measurement.range_m is not None:
            shape = self.shape or head_position.box_shape(candidate, track.position[2])
            position, extent = head_position.position(track, shape), shape.extent
            covariance = head_position.covariance(track, candidate, rotation)
            velocity = track.velocity
        if (pose := candidate.frame.target_pose) is not None:
            target = InTarget(position and poses.moved_point(pose, position),
                              orientation and poses.turned_orientation(pose, orientation),
                              velocity and poses.turned_vector(pose, velocity))
        return Face(detection.box, detection.score, self.id, result.state is FaceState.CHECKED,
                    detection.landmarks, position, extent, covariance, orientation, velocity,
                    target, dict(result.values), math.remainder(detection.roll, math.tau))

    def _smoothed_rotation(self, candidate: Candidate, camera_pose: Array) -> Array | None:
        """It is filtered in the world frame, so that the camera's own turning adds no lag."""
        to_world, time_ns = camera_pose[:3, :3], candidate.frame.tracking_time_ns
        # Landmarks that were read at quite another roll were wrong, and must not be blended in.
        if roll_between(candidate.detection.roll, self._roll) > STEP:
            self._orientation = OrientationFilter()
        self._roll = candidate.detection.roll
        # A carried face has old landmarks. It is measured only if there is nothing else to go by.
        rotation = self._orientation.update(None, time_ns) if (
            candidate.detection.is_carried) else None
        if rotation is None and (measured := head_rotation(candidate)) is not None:
            rotation = self._orientation.update(to_world @ measured, time_ns)
        return None if rotation is None else np.asarray(to_world.T @ rotation)
