"""Labelled sets: reading them, changing their frames and labels together, and scoring."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import median
from typing import NamedTuple

import cv2
import numpy as np

from depthface_ros import Camera, Config, Face, Frame
from depthface_ros.arrays import Array
from depthface_ros.boxes import Box
from depthface_ros.demo.recording import write_recording
from depthface_ros.demo.scene.hall import hall_shots
from depthface_ros.face import Detection
from depthface_ros.offline.evaluation.figures import Score
from depthface_ros.offline.evaluation.labels import ImageLabels, LabelledFace
from depthface_ros.offline.evaluation.matching import match
from depthface_ros.offline.evaluation.running import open_set
from depthface_ros.recordings.frames import FrameReader, Selection
from depthface_ros.rgbd.sampling import in_millimetres
from support import labelled_sets

#: Frames are held in memory, so a longer set is cut short.
MAX_FRAMES = 300
MAX_VIDEO_GAP_NS = 200_000_000
#: Width, height and colour encoding, as a Kinect v1 and a Kinect v2 send them.
SIZES = {'VGA': (640, 480, 'rgb8'), '1080p': (1920, 1080, 'bgr8')}


class LabelledSet(NamedTuple):
    folder: Path
    frames: list[Frame]
    #: None for a frame that is not labelled.
    labels: list[ImageLabels | None]

    @property
    def name(self) -> str:
        return self.folder.resolve().name

    @property
    def is_video(self) -> bool:
        gaps = np.diff([frame.stamp_ns for frame in self.frames]).tolist()
        return bool(gaps) and median(gaps) < MAX_VIDEO_GAP_NS

    def with_frames(self, change: Callable[[Frame], Frame]) -> 'LabelledSet':
        return self._replace(frames=list(map(change, self.frames)))

    def warped(self, matrix: Array, size: tuple[int, int], border: int) -> 'LabelledSet':
        """By a 2 x 3 similarity of box coordinates."""
        return LabelledSet(self.folder,
                           [_warped(each, matrix, size, border) for each in self.frames],
                           [each and _moved_labels(each, matrix) for each in self.labels])

    def at_size(self, name: str) -> 'LabelledSet':
        """Scaled to fit, and padded by repeating the edge."""
        width, height, encoding = SIZES[name]
        old = self.frames[0].bounds
        scale = min(width / old.x1, height / old.y1)
        matrix = np.array([[scale, 0, (width - scale * old.x1) / 2],
                           [0, scale, (height - scale * old.y1) / 2]])
        return self.warped(matrix, (width, height), cv2.BORDER_REPLICATE).with_frames(
            lambda frame: frame if encoding == 'bgr8' else replace(
                frame, color=cv2.cvtColor(frame.color, cv2.COLOR_BGR2RGB), encoding=encoding))


def default_folders(scratch: Path) -> list[Path]:
    if found := labelled_sets():
        return list(found)
    shots = list(hall_shots())
    write_recording(scratch / 'rendered_video', shots)
    write_recording(scratch / 'rendered_stills', shots[::3], period_s=10)
    return sorted(scratch.iterdir())


def read_set(path: Path) -> LabelledSet:
    folder, labels = open_set(path, None, None)
    pairs = list(zip(FrameReader(folder, Selection(), Config().input),
                     folder.color_files[:MAX_FRAMES], strict=False))
    return LabelledSet(path, [frame for (frame, _), _ in pairs],
                       [labels.get(file.resolve()) for _, (_, file) in pairs])


def first_video(sets: list[LabelledSet]) -> LabelledSet:
    """With none, the first set's frames are played as one."""
    return next((each for each in sets if each.is_video), sets[0])


def score(runs: Iterable[tuple[LabelledSet, Sequence[Sequence[Face | Detection]]]],
          skip: int = 0) -> Score:
    """Each run is a set and each frame's faces. The first `skip` frames do not count."""
    total = Score()
    for each, found in runs:
        for labels, faces in list(zip(each.labels, found, strict=True))[skip:]:
            if labels:
                total.add(match([Detection(face.box, face.score, face.landmarks) for face in faces],
                                labels))
    return total


def _warped(frame: Frame, matrix: Array, size: tuple[int, int], border: int) -> Frame:
    # OpenCV puts the centre of the first pixel at 0, and boxes put it at 0.5.
    pixels = np.c_[matrix[:, :2], matrix @ (0.5, 0.5, 1) - 0.5]
    lens, scale = frame.lens, float(np.hypot(*matrix[0, :2]))
    metres = frame.metres(frame.bounds, (int(frame.bounds.y1), int(frame.bounds.x1)))
    depth = in_millimetres(metres, 1.0)
    return replace(
        frame, encoding='bgr8', depth_unit_m=0,
        camera=Camera(scale * lens.fx, scale * lens.fy, *(pixels @ (lens.cx, lens.cy, 1)).tolist()),
        color=cv2.warpAffine(frame.bgr(), pixels, size, flags=cv2.INTER_CUBIC, borderMode=border),
        depth=cv2.warpAffine(depth, pixels, size, flags=cv2.INTER_NEAREST))


def _moved_labels(labels: ImageLabels, matrix: Array) -> ImageLabels:
    def point(at: tuple[float, float]) -> tuple[float, float]:
        x, y = (matrix @ (*at, 1)).tolist()
        return x, y

    def box(old: Box) -> Box:
        """Around the oval that fills the old one."""
        width, height = np.hypot(*(matrix[:, :2] * (old.width, old.height)).T).tolist()
        return Box.around(*point(old.center), width, height)

    return ImageLabels([LabelledFace(box(face.box), tuple(map(point, face.eyes)))
                        for face in labels.faces],
                       list(map(box, labels.ignored)), list(map(box, labels.pictures)))
