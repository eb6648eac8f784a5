"""The debug image: the frame with its results or, with an explanation, how they came about."""

import math
from functools import cache, lru_cache

import cv2
import numpy as np

from depthface_ros.arrays import Array
from depthface_ros.boxes import Box
from depthface_ros.face import Explanation, Face, Look, Result, Segment
from depthface_ros.outputs.drawing import Mark, draw_marks, draw_text, marks_of, text_width
from depthface_ros.outputs.labels import (
    CHECKED_BGR,
    REJECTED_BGR,
    UNCHECKED_BGR,
    Color,
    near_miss_label,
)
from depthface_ros.rgbd.frame import Frame
from depthface_ros.rgbd.poses import rigid

SCAN_BGR, CLOSE_BGR, MISS_BGR = (255, 150, 40), (255, 240, 120), (255, 140, 230)
WHITE, BAR_BGR = (235, 235, 235), (32, 28, 28)
AXES_BGR = (0, 0, 255), (0, 255, 0), (255, 120, 0)
#: The longer side of each pane, in pixels.
MIN_PANE, MAX_PANE = 640, 960
# The legend wraps by this and not by its text, so that its height stays the same along a video.
LONGEST_KEY_PX = 210
ROW_PX, HATCH_PX = 22, 20


def draw(frame: Frame, result: Result, number: int | None = None) -> Array:
    """A new BGR image. `number` is shown as the frame's, if the result has an explanation."""
    if result.explanation:
        return _explained(frame, result, result.explanation, number)
    image = _own_bgr(frame, None)
    draw_marks(image, marks_of(result))
    return image


def depth_picture(metres: Array, near_m: float, far_m: float) -> Array:
    """Near is bright and far is dark, in even steps of log range. A hole is black."""
    share = np.log(far_m / metres) / np.float32(np.log(far_m / near_m))
    levels = np.fmax(50 + 205 * share.clip(0, 1), 0).astype(np.uint8)
    return cv2.applyColorMap(levels, _bone())


@cache
def _bone() -> Array:
    """OpenCV would build the table anew on each call."""
    return cv2.applyColorMap(np.arange(256, dtype=np.uint8)[:, None], cv2.COLORMAP_BONE)


def _own_bgr(frame: Frame, size: tuple[int, int] | None) -> Array:
    image = frame.bgr(size=size)
    return image.copy() if image.base is not None or image is frame.color else image


def _explained(frame: Frame, result: Result, explanation: Explanation,
               number: int | None) -> Array:
    scale = min(max(frame.bounds.longer_side, MIN_PANE), MAX_PANE) / frame.bounds.longer_side
    # Video encoders want even sides.
    width, height = (2 * max(round(side * scale / 2), 1) for side in frame.bounds[2:])
    marks = marks_of(result)

    color = _own_bgr(frame, (width, height))
    _draw_looks(color, explanation.looks, scale)
    metres = frame.metres(frame.bounds, (height // 2, width // 2))
    span_m = _span_m(metres)
    depth = cv2.resize(depth_picture(metres, *span_m), (width, height),
                       interpolation=cv2.INTER_NEAREST)
    _draw_segments(depth, explanation.segments, {mark.box: mark.color for mark in marks}, scale)
    for face in result.faces:
        for point in face.landmarks:
            cv2.circle(color, _pixel(point, scale), 2, WHITE, cv2.FILLED, cv2.LINE_AA)
        _draw_pose(depth, face, scale)
    draw_marks(color, marks + [Mark(miss.box, [near_miss_label(miss)], MISS_BGR, is_faint=True)
                               for miss in explanation.near_misses], scale)

    scans = [look.min_face_px for look in explanation.looks if look.min_face_px]
    title = [f'frame {number}'] * (number is not None) + [
        f'{frame.stamp_ns / 1e9:.3f} s',
        f'scanned for faces from {min(scans):.0f} px' if scans else 'no scan',
        *(['no depth'] if frame.depth is None else ['depth declined'] * bool(result.depth_problem))]
    heading = np.full((ROW_PX, 2 * width, 3), BAR_BGR, np.uint8)
    draw_text(heading, '  |  '.join(title), (8, ROW_PX - 7), WHITE)
    return cv2.vconcat([heading, cv2.hconcat([color, depth]), _legend(2 * width, *span_m)])


def _span_m(metres: Array) -> tuple[float, float]:
    """Powers of two, so that the shades seldom change along a video."""
    valid = np.sort(metres[::8, ::8][metres[::8, ::8] > 0])
    near_m, far_m = valid[[len(valid) // 50, -1 - len(valid) // 50]] if len(valid) else (1, 4)
    return 2.0 ** math.floor(math.log2(near_m)), 2.0 ** (math.floor(math.log2(far_m)) + 1)


def _draw_looks(image: Array, looks: list[Look], scale: float) -> None:
    outlines = [np.rint(np.multiply(look.corners, scale)).astype(np.int32) for look in looks]
    unread = _hatch(*image.shape[:2]).copy()
    for outline in outlines:
        cv2.fillConvexPoly(unread, outline, (0,))
    cv2.copyTo(cv2.convertScaleAbs(image, alpha=0.5, beta=60), unread, image)
    for look, outline in zip(looks, outlines, strict=True):
        cv2.polylines(image, [outline], True, SCAN_BGR if look.min_face_px else CLOSE_BGR,
                      3 if look.min_face_px else 1)


@lru_cache(maxsize=4)
def _hatch(height: int, width: int) -> Array:
    return np.asarray(np.add.outer(np.arange(height), np.arange(width)) % HATCH_PX == 0, np.uint8)


def _draw_segments(image: Array, segments: list[Segment], colors: dict[Box, Color],
                   scale: float) -> None:
    tinted = image.copy()
    for box, cells, cell_px in segments:
        corners = np.rint(np.hstack([cells - cell_px / 2, cells + cell_px / 2]) * scale).astype(int)
        for x0, y0, x1, y1 in corners.tolist():
            cv2.rectangle(tinted, (x0, y0), (x1, y1), colors[box], cv2.FILLED)
    cv2.addWeighted(tinted, 0.4, image, 0.6, 0, image)
    for box, color in colors.items():
        cv2.rectangle(image, _pixel(box[:2], scale), _pixel(box[2:], scale), color)


def _draw_pose(image: Array, face: Face, scale: float) -> None:
    if face.orientation:
        axes = rigid((0, 0, 0), face.orientation)[:2, :3].T * 0.8 * face.box.longer_side
        for axis, color in reversed(list(zip(axes, AXES_BGR, strict=True))):
            cv2.line(image, _pixel(face.box.center, scale),
                     _pixel(tuple(axis + face.box.center), scale), color, 2, cv2.LINE_AA)


def _pixel(point: tuple[float, ...], scale: float) -> tuple[int, int]:
    return round(point[0] * scale), round(point[1] * scale)


@lru_cache(maxsize=16)
def _legend(width: int, near_m: float, far_m: float) -> Array:
    ramp = depth_picture(np.geomspace(near_m, far_m, 48)[None].repeat(12, 0), near_m, far_m)
    hatch = cv2.cvtColor(200 - 110 * _hatch(12, 40), cv2.COLOR_GRAY2BGR)
    keys: dict[str, Array] = {text: np.full((12, 12, 3), color, np.uint8) for text, color in (
        ('checked', CHECKED_BGR), ('unchecked', UNCHECKED_BGR), ('rejected', REJECTED_BGR),
        ('scored too low', MISS_BGR), ('scan', SCAN_BGR), ('close look', CLOSE_BGR))}
    keys |= {'not looked at in this frame': hatch, f'depth, {near_m:g} to {far_m:g} m': ramp}
    rows, x = [np.full((ROW_PX, max(width, MIN_PANE), 3), BAR_BGR, np.uint8)], 8
    for text, key in keys.items():
        key_px = key.shape[1]
        if x + key_px + LONGEST_KEY_PX > rows[0].shape[1]:
            rows, x = [*rows, np.full_like(rows[0], BAR_BGR)], 8
        rows[-1][5:17, x:x + key_px] = key
        draw_text(rows[-1], text, (x + key_px + 6, ROW_PX - 7), WHITE)
        x += key_px + text_width(text) + 26
    return np.ascontiguousarray(np.vstack(rows)[:, :width])
