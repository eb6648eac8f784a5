"""A Result as the messages that the node publishes and an output bag holds."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from depthface_ros.arrays import Array
from depthface_ros.boxes import Box
from depthface_ros.config.config import Config
from depthface_ros.face import Face, Quaternion, Result, Vector
from depthface_ros.names import frame_name
from depthface_ros.outputs.markers import shapes_of, view_pose
from depthface_ros.rgbd import poses

TOPIC_TYPES = {
    'detections': 'vision_msgs/msg/Detection2DArray',
    'rejected': 'vision_msgs/msg/Detection2DArray',
    'detections_3d': 'vision_msgs/msg/Detection3DArray',
    'markers': 'visualization_msgs/msg/MarkerArray',
}
NOWHERE = math.nan, math.nan, math.nan
UNTURNED = 0.0, 0.0, 0.0, 1.0
ORIENTATION_VARIANCE, UNKNOWN_VARIANCE = 0.25**2, 1e6
DELETE_ALL = 3


class ResultMessages:
    """`new(type_name, **fields)` makes one message."""

    def __init__(self, new: Callable[..., Any], config: Config) -> None:
        self._new = new
        self._fallback_frame = config.node.fallback_frame
        self._target_frame = frame_name(config.pipeline.target_frame)
        #: What makes the message for each of TOPIC_TYPES.
        self.builders: dict[str, Callable[[Result, Any], Any]] = {
            'detections': self.detections, 'rejected': self.rejected,
            'detections_3d': self.detections_3d, 'markers': self.markers}

    def detections(self, result: Result, header: Any) -> Any:
        return self._array_2d(header, [(face.box, face.id, self._face_hypotheses(face))
                                       for face in _faces(result, _in_image_frame(result))])

    def rejected(self, result: Result, header: Any) -> Any:
        pose = _in_image_frame(result)
        return self._array_2d(header, [
            (each.box, '', [self._hypothesis(each.filter, each.score, _moved(each.position, pose))])
            for each in result.rejected])

    def detections_3d(self, result: Result, header: Any) -> Any:
        header, pose = self._in_target(header, result)
        # The box keeps the optical axes, along which it was measured.
        axes = None if pose is None else poses.quaternion_of(pose)
        detections = [
            self._new('vision_msgs/msg/Detection3D', header=header, id=face.id,
                      results=self._face_hypotheses(face),
                      bbox=self._new('vision_msgs/msg/BoundingBox3D',
                                     center=self._pose(face.position, axes),
                                     size=self._xyz('Vector3', face.extent)))
            for face in _faces(result, pose) if face.position and face.extent]
        return self._new(TOPIC_TYPES['detections_3d'], header=header, detections=detections)

    def markers(self, result: Result, header: Any) -> Any:
        header, pose = self.in_view(header, result)
        markers = [self._new('visualization_msgs/msg/Marker', header=header, action=DELETE_ALL,
                             pose=self._pose((0.0, 0.0, 0.0)))]
        for shape in shapes_of(result):
            marker = self._new('visualization_msgs/msg/Marker', header=header, ns=shape.group,
                               id=len(markers), type=int(shape.kind), text=shape.text)
            at, turned = shape.position, shape.orientation
            if pose is not None:
                at = poses.moved_point(pose, at)
                turned = poses.turned_orientation(pose, turned or UNTURNED)
            _fill(marker.pose.position, marker.pose.orientation, at, turned)
            scale, color = marker.scale, marker.color
            scale.x, scale.y, scale.z = shape.size
            color.b, color.g, color.r = (value / 255 for value in shape.color)
            # So that none outlives a stream that stops.
            color.a, marker.lifetime.sec = shape.alpha, 1
            markers.append(marker)
        return self._new(TOPIC_TYPES['markers'], markers=markers)

    def in_view(self, header: Any, result: Result) -> tuple[Any, Array | None]:
        """The header of the markers and the cloud, and the optical frame's pose in its frame."""
        return self._in_target(self._framed(header), result)

    def view_frame(self, name: str, result: Result, header: Any) -> Any:
        """A child of the camera's frame, so that it never competes with a driver's tree."""
        pose, in_image = view_pose(result), _in_image_frame(result)
        stamped = self._new('geometry_msgs/msg/TransformStamped', header=self._framed(header),
                            child_frame_id=name)
        _fill(stamped.transform.translation, stamped.transform.rotation, (0.0, 0.0, 0.0),
              poses.quaternion_of(pose if in_image is None else in_image @ pose))
        return self._new('tf2_msgs/msg/TFMessage', transforms=[stamped])

    def transforms(self, frames: dict[str, Face], result: Result, header: Any) -> Any:
        """`frames` has a face for each child frame."""
        header, pose, transforms = self._framed(header), _in_image_frame(result), []
        for name, face in frames.items():
            face = face if pose is None else _moved_face(face, pose)
            if face.position:
                stamped = self._new('geometry_msgs/msg/TransformStamped', header=header,
                                    child_frame_id=name)
                _fill(stamped.transform.translation, stamped.transform.rotation, face.position,
                      face.orientation)
                transforms.append(stamped)
        return self._new('tf2_msgs/msg/TFMessage', transforms=transforms)

    def _in_target(self, header: Any, result: Result) -> tuple[Any, Array | None]:
        """Where TF does not reach the target frame, results keep the camera's, and say so."""
        if not self._target_frame or result.target_pose is None:
            return header, _in_image_frame(result)
        return self._new('std_msgs/msg/Header', stamp=header.stamp,
                         frame_id=self._target_frame), result.target_pose

    def _framed(self, header: Any) -> Any:
        """tf2 and rviz2 refuse an empty frame id, or one that starts with a slash."""
        return self._new('std_msgs/msg/Header', stamp=header.stamp,
                         frame_id=frame_name(header.frame_id) or self._fallback_frame)

    # rclpy builds a default for every field, even one that is given. So these fill the defaults in.
    def _array_2d(self, header: Any, items: list[tuple[Box, str, list[Any]]]) -> Any:
        detections = []
        for box, name, results in items:
            detection = self._new('vision_msgs/msg/Detection2D', header=header, id=name,
                                  results=results)
            bbox = detection.bbox
            bbox.center.position.x, bbox.center.position.y = map(float, box.center)
            bbox.size_x, bbox.size_y = float(box.width), float(box.height)
            detections.append(detection)
        return self._new(TOPIC_TYPES['detections'], header=header, detections=detections)

    def _face_hypotheses(self, face: Face) -> list[Any]:
        names = ['face'] if face.checked else ['face', 'unchecked']
        return [self._hypothesis(name, face.score, face.position, face) for name in names]

    def _hypothesis(self, name: str, score: float, position: Vector | None,
                    face: Face | None = None) -> Any:
        result = self._new('vision_msgs/msg/ObjectHypothesisWithPose')
        result.hypothesis.class_id, result.hypothesis.score = name, float(score)
        turned = face.orientation if face else None
        _fill(result.pose.pose.position, result.pose.pose.orientation, position or NOWHERE, turned)
        covariance = result.pose.covariance
        covariance[::7] = UNKNOWN_VARIANCE
        if face and face.covariance:
            covariance.reshape(6, 6)[:3, :3] = face.covariance
        if turned:
            covariance[21::7] = ORIENTATION_VARIANCE
        return result

    def _pose(self, position: Vector, turned: Quaternion | None = None) -> Any:
        pose = self._new('geometry_msgs/msg/Pose')
        _fill(pose.position, pose.orientation, position, turned)
        return pose

    def _xyz(self, kind: str, vector: Vector) -> Any:
        x, y, z = map(float, vector)
        return self._new(f'geometry_msgs/msg/{kind}', x=x, y=y, z=z)


def _in_image_frame(result: Result) -> Array | None:
    """The optical frame's pose in the frame that the image names, if they differ."""
    return poses.OPTICAL_IN_LINK if result.is_x_forward else None


def _faces(result: Result, pose: Array | None) -> list[Face]:
    return result.faces if pose is None else [_moved_face(face, pose) for face in result.faces]


def _moved_face(face: Face, pose: Array) -> Face:
    covariance = face.covariance
    if covariance:
        x, y, z = map(tuple, (pose[:3, :3] @ covariance @ pose[:3, :3].T).tolist())
        covariance = x, y, z
    orientation = face.orientation and poses.turned_orientation(pose, face.orientation)
    return replace(face, position=_moved(face.position, pose), orientation=orientation,
                   covariance=covariance)


def _moved(point: Vector | None, pose: Array | None) -> Vector | None:
    return point if point is None or pose is None else poses.moved_point(pose, point)


def _fill(point: Any, rotation: Any, position: Vector, turned: Quaternion | None) -> None:
    point.x, point.y, point.z = map(float, position)
    rotation.x, rotation.y, rotation.z, rotation.w = turned or UNTURNED
