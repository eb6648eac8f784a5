"""Labelled boxes on a picture."""

from typing import NamedTuple

import cv2

from depthface_ros.arrays import Array
from depthface_ros.boxes import Box
from depthface_ros.face import Result
from depthface_ros.outputs.labels import (
    REJECTED_BGR,
    Color,
    face_color,
    face_label,
    place_labels,
    rejection_label,
)

FONT, FONT_SCALE = cv2.FONT_HERSHEY_SIMPLEX, 0.45


class Mark(NamedTuple):
    box: Box
    label: list[str]
    color: Color
    is_faint: bool = False


def marks_of(result: Result) -> list[Mark]:
    return [*(Mark(face.box, face_label(face), face_color(face)) for face in result.faces),
            *(Mark(each.box, rejection_label(each), REJECTED_BGR) for each in result.rejected)]


def draw_marks(image: Array, marks: list[Mark], scale: float = 1.0) -> None:
    """`scale` is the image's pixels for each of the frame's."""
    zoom = max(min(image.shape[:2]) / 480, 1)
    pad, line_px = round(3 * zoom), round(16 * zoom)
    boxes = [Box(*(round(scale * value) for value in mark.box)) for mark in marks]
    sizes = [(max(text_width(line, zoom) for line in mark.label) + 2 * pad,
              len(mark.label) * line_px + pad) for mark in marks]
    places = place_labels(boxes, sizes, Box(0, 0, image.shape[1], image.shape[0]))
    for mark, box, place in zip(marks, boxes, places, strict=True):
        x0, y0, x1, y1 = map(round, box)
        cv2.rectangle(image, (x0, y0), (x1, y1), mark.color, round(zoom * (2 - mark.is_faint)))
        x, y = map(round, place.center)
        cv2.line(image, (x, y), (min(max(x, x0), x1), min(max(y, y0), y1)), mark.color, round(zoom))
    for mark, place in zip(marks, places, strict=True):
        x0, y0, x1, y1 = map(round, place)
        fill, ink = ((40, 40, 40), mark.color) if mark.is_faint else (mark.color, (0, 0, 0))
        cv2.rectangle(image, (x0, y0), (x1 - 1, y1 - 1), fill, cv2.FILLED)
        for row, line in enumerate(mark.label, 1):
            draw_text(image, line, (x0 + pad, y0 + row * line_px - pad), ink, zoom)


def text_width(text: str, zoom: float = 1.0) -> int:
    return int(cv2.getTextSize(text, FONT, FONT_SCALE * zoom, round(zoom))[0][0])


def draw_text(image: Array, text: str, at: tuple[int, int], color: Color,
              zoom: float = 1.0) -> None:
    cv2.putText(image, text, at, FONT, FONT_SCALE * zoom, color, round(zoom), cv2.LINE_AA)
