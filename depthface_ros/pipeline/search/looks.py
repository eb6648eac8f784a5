"""Running the detector on parts of a frame."""

import math
from collections import defaultdict

from depthface_ros.boxes import Box
from depthface_ros.detectors.base import Detector, DetectorSettings
from depthface_ros.face import Detection
from depthface_ros.pipeline.search.tiles import Tile
from depthface_ros.rgbd.frame import Frame

# Inputs come in few sizes, so that they can share a call.
SIZE_STEP = 8
REFERENCE_FOCAL_PX = 550
# Under this share of the size asked for, detectors lose faces, so all detail is used.
SMALL_FACE = 0.45


def look(detector: Detector[DetectorSettings], frame: Frame, tiles: list[Tile],
         threshold: float) -> list[list[Detection]]:
    """What the detector finds in each tile, in the frame's coordinates."""
    by_size = defaultdict(list)
    for index, (box, scale) in enumerate(tiles):
        box = Box(int(box.x0), int(box.y0), math.ceil(box.x1), math.ceil(box.y1))
        size = (SIZE_STEP * max(round(box.width * scale / SIZE_STEP), 1),
                SIZE_STEP * max(round(box.height * scale / SIZE_STEP), 1))
        by_size[size].append((index, box))
    found: list[list[Detection]] = [[] for _ in tiles]
    for size, group in by_size.items():
        answers = detector.detect_each([frame.bgr(box, size) for _, box in group], threshold)
        for (index, box), detections in zip(group, answers, strict=True):
            found[index] = [d.mapped(box.width / size[0], box.height / size[1], box.x0, box.y0)
                            for d in detections]
    return found


def useful_scale(frame: Frame) -> float:
    """A Kinect v1's detail at most: in enlarged clutter, detectors see faces that are not there."""
    return min(REFERENCE_FOCAL_PX / frame.focal_px, 1)


def tile_round(face: Box, frame: Frame, face_px: float, context: float) -> Tile:
    """A square of `context` times the face, slid into the frame, that shows it at `face_px`."""
    detail = min(max(useful_scale(frame), SMALL_FACE * face_px / face.longer_side), 1)
    side = math.ceil(max(face.longer_side, face_px / detail) * context)
    width, height = min(side, frame.bounds.x1), min(side, frame.bounds.y1)
    x = round(min(max(face.center[0] - width / 2, 0), frame.bounds.x1 - width))
    y = round(min(max(face.center[1] - height / 2, 0), frame.bounds.y1 - height))
    return Tile(Box(x, y, x + width, y + height), face_px * context / side)


def is_whole(face: Box, tile: Box, frame: Frame) -> bool:
    """Whether no edge of the tile, other than the frame's own, cuts into the face."""
    visible = face.clipped(frame.bounds)
    return visible.area > 0 and visible.padded(0.03 * face.longer_side).clipped(
        frame.bounds).clipped(tile).area >= visible.area
