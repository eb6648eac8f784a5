"""A face as the messages and frames of ROS4HRI (REP 155)."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from depthface_ros.face import Face, Quaternion, down_of
from depthface_ros.rgbd import poses
from depthface_ros.rgbd.frame import Frame

IDS = 'hri_msgs/msg/IdsList'
ROI = 'hri_msgs/msg/NormalizedRegionOfInterest2D'
LANDMARKS = 'hri_msgs/msg/FacialLandmarks'
# Our five among the REP's 70: the pupils, the nose and the mouth corners, the person's right first.
LANDMARK_INDICES = 68, 69, 30, 48, 54
# With no landmarks, the eyes are taken to be this share of the box above its middle.
EYES_ABOVE = 0.12
_FACING_CAMERA: Quaternion = 0.5, 0.5, -0.5, 0.5


def roi(new: Callable[..., Any], frame: Frame, face: Face, header: Any) -> Any:
    (x0, y0, x1, y1), (_, _, width, height) = face.box, frame.bounds
    return new(ROI, header=header, xmin=x0 / width, ymin=y0 / height, xmax=x1 / width,
               ymax=y1 / height, c=float(face.score))


def landmarks(new: Callable[..., Any], frame: Frame, face: Face, header: Any) -> Any:
    """Those that are unknown or out of view keep a confidence of 0."""
    _, _, width, height = map(int, frame.bounds)
    message = new(LANDMARKS, header=header, width=width, height=height)
    for index, (x, y) in zip(LANDMARK_INDICES, face.landmarks, strict=False):
        if frame.bounds.contains(x, y):
            point = message.landmarks[index]
            point.x, point.y, point.c = x / width, y / height, float(face.score)
    return message


def frames(frame: Frame, face: Face, name: str) -> dict[str, Face]:
    """By TF frame, the face with that frame's pose. A face with no position has none."""
    if face.position is None:
        return {}
    if len(face.landmarks) > 1:
        x, y = ((a + b) / 2 for a, b in zip(*face.landmarks[:2], strict=True))
    else:
        x, y = (middle - EYES_ABOVE * face.box.longer_side * down for middle, down in zip(
            face.box.center, down_of(face.roll), strict=True))
    (ray_x, ray_y), z = frame.lens.ray(x, y), face.position[2]
    head = replace(face, position=(ray_x * z, ray_y * z, z), covariance=None,
                   orientation=(orientation := face.orientation or _FACING_CAMERA))
    gaze = poses.quaternion_of(poses.rigid((0, 0, 0), orientation) @ poses.OPTICAL_IN_LINK)
    return {f'face_{name}': head, f'gaze_{name}': replace(head, orientation=gaze)}
