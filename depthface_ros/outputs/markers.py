"""What rviz2 shows of a Result, as shapes in the optical frame."""

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from depthface_ros.arrays import Array
from depthface_ros.boxes import Box
from depthface_ros.face import Face, Quaternion, Rejection, Result, Vector
from depthface_ros.outputs.labels import (
    REJECTED_BGR,
    Color,
    face_color,
    face_label,
    place_labels,
    rejection_label,
)
from depthface_ros.rgbd import poses

#: An adult's head with its hair, along the face's own axes.
HEAD_M = 0.22, 0.19, 0.26
# A print that is seen from the side must still show.
PICTURE_M = 0.04, 0.19, 0.24
GAZE_M = 0.35
# Below this speed, an arrow would show only noise.
MIN_M_PER_S = 0.15
VELOCITY_BGR = 255, 200, 60
#: Where depthface.rviz looks from, in the view frame.
EYE = -1.0, 0.0, 0.3
# A line of text at a range of one metre. It grows with range, so that it stays readable.
LINE_M = 0.03
# Of a letter's width to the line's height.
LETTER = 0.55


class Kind(IntEnum):
    """As in visualization_msgs/Marker."""

    ARROW = 0
    CUBE = 1
    SPHERE = 2
    TEXT = 9


class Shape(NamedTuple):
    group: str
    kind: Kind
    position: Vector
    orientation: Quaternion | None
    size: Vector
    color: Color
    alpha: float = 1.0
    text: str = ''


def view_pose(result: Result) -> Array:
    """A frame at the camera, with x ahead and z up at any roll, in the optical frame."""
    sin, cos = np.sin(result.camera_roll), np.cos(result.camera_roll)
    return np.array([[0, -cos, -sin, 0], [0, sin, -cos, 0], [1, 0, 0, 0], [0, 0, 0, 1.0]])


def shapes_of(result: Result) -> list[Shape]:
    view = view_pose(result)
    upright = poses.quaternion_of(view)
    faces = [face for face in result.faces if face.position]
    pictures = [each for each in result.rejected if each.position]
    return [*(shape for face in faces for shape in _head(face, upright)),
            *(Shape('rejected', Kind.CUBE, each.position, upright, PICTURE_M, REJECTED_BGR, 0.5)
              for each in pictures if each.position),
            *_labels(faces, pictures, view)]


def _head(face: Face, upright: Quaternion) -> Iterator[Shape]:
    assert face.position
    color = face_color(face)
    yield Shape('faces', Kind.SPHERE, face.position, face.orientation or upright, HEAD_M, color,
                0.35)
    if face.orientation:
        yield Shape('faces', Kind.ARROW, face.position, face.orientation, (GAZE_M, 0.015, 0.015),
                    color)
    if face.velocity and (speed := float(np.linalg.norm(face.velocity))) > MIN_M_PER_S:
        # The shortest turn from x to the velocity. It ends where the head is in 0.5 s.
        x, y, z = face.velocity
        turn = (0.0, -z, y, speed + x) if speed + x > 1e-6 else (0.0, 0.0, 1.0, 0.0)
        yield Shape('velocity', Kind.ARROW, face.position,
                    poses.quaternion_of(poses.rigid((0, 0, 0), turn)), (speed / 2, 0.02, 0.02),
                    VELOCITY_BGR)


def _labels(faces: list[Face], pictures: list[Rejection], view: Array) -> Iterator[Shape]:
    """They are laid out as the view first sees them, on a plane one metre ahead of its eye."""
    items = [*(('faces', face.position, face_label(face), face_color(face)) for face in faces),
             *(('rejected', each.position, rejection_label(each), REJECTED_BGR)
               for each in pictures)]
    points = [(np.array(position) @ view[:3, :3] - EYE).tolist() for _, position, _, _ in items]
    texts = ['\n'.join(map(_without_spaces, label)) for _, _, label, _ in items]
    places = place_labels(
        [Box.around(-y / x, -z / x, HEAD_M[1] / x, 1.15 * HEAD_M[2] / x) for x, y, z in points],
        [((max(map(len, lines)) + 1) * LETTER * LINE_M, len(lines) * LINE_M)
         for lines in map(str.splitlines, texts)])
    for (group, _, _, color), (x, _, _), text, place in zip(items, points, texts, places,
                                                            strict=True):
        # In front of the wall that a picture hangs on.
        ahead = x - 0.15
        ray = np.array([1, -place.center[0], -place.center[1]])
        x, y, z = (view[:3, :3] @ (ahead * ray + EYE)).tolist()
        # Paler, to stand out from the dimmed cloud.
        blue, green, red = ((2 * value + 255) // 3 for value in color)
        yield Shape(group, Kind.TEXT, (x, y, z), None, (0.0, 0.0, LINE_M * ahead),
                    (blue, green, red), text=text)


def _without_spaces(line: str) -> str:
    """rviz2 before August 2024 makes each space 0.7 m wide."""
    return line.replace(' m', 'm').replace(' ', '\n' if line.startswith('#') else '')
