"""Faces found + false at defaults under harder conditions: on the videos after their first 30
frames, and on the stills, where `input.rotation` gives quarter turns. Then the false faces that
are checked."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import cv2
import numpy as np

from benchmarks.measuring import heading, row
from benchmarks.sets import LabelledSet, score
from depthface_ros import Frame, Pipeline
from depthface_ros.arrays import Array
from depthface_ros.demo.scene.rendering import stereo
from depthface_ros.offline.evaluation.labels import ImageLabels
from depthface_ros.pipeline.search.views import View
from depthface_ros.rgbd.frame import crop_to_image

SETTLING_FRAMES = 30
_RANDOM = np.random.default_rng(0)


def _exposed(frame: Frame, bgr: Array) -> Frame:
    # Sensor noise does not dim with the light.
    bgr += _RANDOM.standard_normal(bgr.shape, np.float32)
    return replace(frame, color=np.rint(bgr.clip(0, 255)).astype(np.uint8), encoding='bgr8')


def _lit(light: Callable[[Array], Array]) -> Callable[[LabelledSet], LabelledSet]:
    return lambda each: each.with_frames(
        lambda frame: _exposed(frame, light(frame.bgr().astype(np.float32))))


def _backlit(frame: Frame, labels: ImageLabels | None) -> Frame:
    """Bright areas become white, and the rest dark. A face stays in front of the light."""
    bgr = frame.bgr().astype(np.float32)
    is_bright = cv2.blur(bgr, (61, 61)).mean(axis=2, keepdims=True) > 170
    for box in [*(face.box for face in labels.faces), *labels.pictures] if labels else ():
        x0, y0, x1, y1 = map(round, box.padded(box.longer_side / 10).clipped(frame.bounds))
        is_bright[y0:y1, x0:x1] = False
    return _exposed(frame, np.where(is_bright, np.float32(255), bgr / 5))


def _lamp(bgr: Array) -> Array:
    dim = bgr / 10
    dim[:40, :60] = 255
    return dim


def _with_stereo_noise(frame: Frame) -> Frame:
    metres = frame.metres(frame.bounds, (int(frame.bounds.y1), int(frame.bounds.x1)))
    return replace(frame, depth=stereo(metres, _RANDOM), depth_unit_m=0)


def _rolled(degrees: int, each: LabelledSet) -> LabelledSet:
    view = View.covering(each.frames[0].bounds, 1, -math.radians(degrees))
    return each.warped(cv2.invertAffineTransform(crop_to_image(*view)), view.size,
                       cv2.BORDER_CONSTANT)


CONDITIONS: dict[str, Callable[[LabelledSet], LabelledSet]] = {
    'Plain': lambda each: each,
    'Dim': _lit(lambda bgr: bgr / 10),
    'Hazy': _lit(lambda bgr: bgr / 5 + 170),
    'Backlit': lambda each: each._replace(frames=list(map(_backlit, each.frames, each.labels))),
    'Dim, with a lamp in view': _lit(_lamp),
    'Grey': _lit(lambda bgr: bgr.mean(axis=2, keepdims=True).repeat(3, axis=2)),
    'Stereo noise': lambda each: each.with_frames(_with_stereo_noise),
}


def main(sets: list[LabelledSet]) -> None:
    heading('Condition', 'Videos', 'Stills', 'False and checked')
    for name, change in CONDITIONS.items():
        _measure(name, sets, change, 0)
    for degrees in (55, 90, 135, 180, 270):
        _measure(f'Rolled {degrees}°', [each for each in sets if each.is_video or not degrees % 90],
                 partial(_rolled, degrees), degrees)


def _measure(name: str, sets: list[LabelledSet], change: Callable[[LabelledSet], LabelledSet],
             degrees: int) -> None:
    runs = []
    for each in map(change, sets):
        pipeline = Pipeline({} if each.is_video else {'input.rotation': degrees})
        runs.append((each, [pipeline.process(frame).faces for frame in each.frames]))
    videos, stills = ([run for run in runs if run[0].is_video == kind] for kind in (True, False))
    checked = [(each, [[face for face in faces if face.checked] for faces in found])
               for each, found in runs]
    row(name, score(videos, SETTLING_FRAMES) if videos else '', score(stills) if stills else '',
        score(checked).false)
