"""How results look: the colours and labels of the debug image, the video and the markers."""

import cv2

from depthface_ros.arrays import Array
from depthface_ros.boxes import Box
from depthface_ros.face import Face, Rejection, Result
from depthface_ros.rgbd.frame import Frame

CHECKED_BGR, UNCHECKED_BGR, REJECTED_BGR = (80, 200, 60), (0, 190, 255), (60, 60, 230)
FONT = cv2.FONT_HERSHEY_SIMPLEX


def face_color(face: Face) -> tuple[int, int, int]:
    return CHECKED_BGR if face.checked else UNCHECKED_BGR


def face_label(face: Face) -> str:
    distance = f' {face.position[2]:.1f} m' if face.position else ''
    return f'#{face.id}{distance}{"" if face.checked else " unchecked"}'


def rejection_label(rejection: Rejection) -> str:
    value = '' if rejection.value is None else f' {rejection.value:.2f}'
    return rejection.filter + value


def annotated(frame: Frame, result: Result) -> Array:
    image = frame.bgr()
    image = image.copy() if image.base is not None or image is frame.color else image
    for rejection in result.rejected:
        _draw(image, rejection.box, rejection_label(rejection), REJECTED_BGR)
    for face in result.faces:
        _draw(image, face.box, face_label(face), face_color(face))
    return image


def _draw(image: Array, box: Box, label: str, color: tuple[int, int, int]) -> None:
    zoom = max(len(image) / 480, 1)
    x0, y0, x1, y1 = map(round, box)
    cv2.rectangle(image, (x0, y0), (x1, y1), color, round(2 * zoom))
    (width, height), below = cv2.getTextSize(label, FONT, 0.5 * zoom, round(zoom))
    x = max(min(x0, image.shape[1] - width), 0)
    y = y0 - below if y0 > height + 2 * below else y1 + height + below
    cv2.rectangle(image, (x - 1, y - height - below), (x + width, y + below), color, cv2.FILLED)
    cv2.putText(image, label, (x, y), FONT, 0.5 * zoom, (0, 0, 0), round(zoom), cv2.LINE_AA)
