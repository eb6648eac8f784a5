"""A folder of images, read as the bag that its camera would have made.

Each image becomes a serialized message. That costs a copy, and lets all recordings share one path.
"""

import heapq
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np

from depthface_ros.arrays import Array
from depthface_ros.errors import FrameError, RecordingError
from depthface_ros.names import CAMERA_INFO, IMAGE, NODE_TOPICS
from depthface_ros.recordings.base import END_OF_TIME, DamageError, Record, Recording, Topic
from depthface_ros.recordings.camera_file import CameraSource, read_camera
from depthface_ros.recordings.cut_bag import storage_files
from depthface_ros.recordings.plain_folder import image_files, is_plain_folder, paired_files
from depthface_ros.recordings.tum_lists import TUM_UNIT_M, is_tum_folder, listed_files, read_list
from depthface_ros.rgbd.color import LAYOUTS, USUAL_ENCODING
from depthface_ros.rgbd.frame import check_size
from depthface_ros.rgbd.sampling import MILLIMETRE, in_millimetres
from depthface_ros.streams import store
from depthface_ros.streams.decoding import decode_depth_file, decode_file

COLOR, DEPTH, INFO = (f'/{NODE_TOPICS[role]}' for role in ('color', 'depth', 'color_info'))
FRAME_ID = 'camera_rgb_optical_frame'
# Stills are this far apart, which ends every track. Frames start here too, as 0 means no stamp.
STILL_NS = 2_000_000_000

Files = list[tuple[int, Path]]


def is_folder(path: Path) -> bool:
    return is_tum_folder(path) or (is_plain_folder(path) and not storage_files(path))


def folder_files(path: Path) -> list[Path]:
    """All that reading it would read, even where it has faults."""
    images = listed_files(path) if is_tum_folder(path) else [
        file for stream in ('color', 'depth') for file in image_files(path, stream)]
    return [path / 'camera.yaml', *images]


class Folder(Recording):
    """`fps` is for a folder with no lists, whose frames are otherwise stills."""

    def __init__(self, path: Path, camera: CameraSource | None = None,
                 fps: float | None = None) -> None:
        self.path = path
        self.has_lists = has_lists = is_tum_folder(path)
        self.color_files, depth_files = _listed(path) if has_lists else _unlisted(path, fps)
        self._unit_m, self._floats_are_metres = TUM_UNIT_M if has_lists else MILLIMETRE, True
        self._files = {}
        if camera or (path / 'camera.yaml').exists():
            self._info = read_camera(camera or path / 'camera.yaml')
            self._files[INFO] = self.color_files
        self._files |= {COLOR: self.color_files, DEPTH: depth_files}
        self.topics = {name: Topic(CAMERA_INFO if name == INFO else IMAGE, len(files))
                       for name, files in self._files.items() if files}
        self.start_ns = min(self._files[name][0][0] for name in self.topics)
        self.end_ns = max(self._files[name][-1][0] for name in self.topics)

    def use_depth_unit(self, unit_m: float) -> bool:
        self._unit_m, self._floats_are_metres = unit_m, False
        return True

    def color_file(self, index: int) -> str:
        file = self.color_files[index][1]
        return (file.relative_to(self.path) if file.is_relative_to(self.path) else file).as_posix()

    def count_before(self, topic: str, time_ns: int) -> int:
        return sum(at_ns < time_ns for at_ns, _ in self._files[topic])

    def records(self, topics: Collection[str], start_ns: int = 0,
                stop_ns: int = END_OF_TIME) -> Iterator[Record]:
        # Images that share a stamp take turns, as they came from the camera.
        streams = [[(time_ns, turn, name, file)
                    for time_ns, rows in groupby(files, key=lambda row: row[0])
                    for turn, (_, file) in enumerate(rows) if start_ns <= time_ns < stop_ns]
                   for name, files in self._files.items() if name in topics]
        for time_ns, _, name, file in heapq.merge(*streams, key=lambda row: row[:2]):
            try:
                message = self._message(name, store.header(time_ns, FRAME_ID), file)
            except (OSError, FrameError) as error:
                raise DamageError(f'cannot read {file}: {error}') from None
            yield Record(name, time_ns, store.serialize(message))

    def _message(self, topic: str, header: Any, file: Path) -> Any:
        if topic == INFO:
            return replace(self._info, header=header)
        if topic == COLOR:
            pixels = decode_file(np.fromfile(file, np.uint8))
            encoding = USUAL_ENCODING[pixels.shape[2] if pixels.ndim == 3 else 1]
            is_deep = pixels.dtype != LAYOUTS[encoding].dtype
            return store.image(header, pixels, f'{encoding[:-1]}16' if is_deep else encoding)
        pixels = _read_npy(file) if file.suffix.lower() == '.npy' else decode_depth_file(
            np.fromfile(file, np.uint8))
        if pixels.dtype.kind == 'f' and self._floats_are_metres:
            return store.image(header, pixels.astype(np.float32, copy=False), '32FC1')
        return store.image(header, in_millimetres(pixels, self._unit_m), '16UC1')


def _listed(path: Path) -> tuple[Files, Files]:
    if not (colors := read_list(path / 'rgb.txt')):
        raise RecordingError(f'{path / "rgb.txt"} lists no images')
    return colors, read_list(path / 'depth.txt') if (path / 'depth.txt').exists() else []


def _unlisted(path: Path, fps: float | None) -> tuple[Files, Files]:
    period_ns = 1e9 / fps if fps else STILL_NS
    rows = [(STILL_NS + round(index * period_ns), *pair)
            for index, pair in enumerate(paired_files(path))]
    return ([(time_ns, color) for time_ns, color, _ in rows],
            [(time_ns, depth) for time_ns, _, depth in rows if depth])


def _read_npy(file: Path) -> Array:
    try:
        # Mapped, so that the size that it claims is checked before anything is read.
        pixels = np.lib.format.open_memmap(file, 'r')
    except (ValueError, EOFError) as error:
        raise FrameError(f'it is no .npy array of numbers: {error}') from None
    sides = [side for side in pixels.shape if side != 1]
    if len(sides) != 2 or pixels.dtype.kind not in 'uif' or pixels.dtype.itemsize == 1:
        raise FrameError('depth must be height x width numbers of at least 16 bits, not '
                         f'{pixels.shape} of {pixels.dtype}')
    check_size(*sides[::-1])
    return np.array(pixels, pixels.dtype.newbyteorder('=')).reshape(sides)
