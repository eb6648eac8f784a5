"""A folder in the TUM RGB-D layout, read as the bag that its camera would have made.

Each image becomes a serialized message. That costs a copy, and lets all recordings share one path.
"""

import heapq
import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from decimal import Decimal
from itertools import groupby
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from depthface_ros.errors import FrameError, RecordingError
from depthface_ros.names import CAMERA_INFO, IMAGE, NODE_TOPICS
from depthface_ros.recordings.base import END_OF_TIME, DamageError, Record, Recording, Topic
from depthface_ros.recordings.camera_file import read_camera_file
from depthface_ros.rgbd.color import LAYOUTS, USUAL_ENCODING
from depthface_ros.streams import store
from depthface_ros.streams.decoding import decode_depth_file, decode_file

COLOR, DEPTH, INFO = (f'/{NODE_TOPICS[role]}' for role in ('color', 'depth', 'color_info'))
FRAME_ID = 'camera_rgb_optical_frame'
UNITS_PER_MM = 5
# The most that a ROS time stamp holds.
MAX_STAMP_S = 2**31 - 1

_LINE = re.compile(r'(\d+\.?\d*(?:[eE][-+]?\d{1,2})?)\s+(.+)')


def is_tum_folder(path: Path) -> bool:
    return (path / 'rgb.txt').exists()


def listed_files(folder: Path) -> list[Path]:
    """The lists and every file that they name, even where a list has faults."""
    lists = [path for path in (folder / 'rgb.txt', folder / 'depth.txt') if path.exists()]
    return lists + [_file(path, match) for path in lists for _, _, match in _lines(path) if match]


def read_list(path: Path) -> list[tuple[int, Path]]:
    """The stamps in nanoseconds and the files of rgb.txt or depth.txt, in order of time."""
    rows = []
    for number, text, match in _lines(path):
        if not match or Decimal(match[1]) > MAX_STAMP_S:
            raise RecordingError(f'{path}, line {number}: expected a time in seconds and a file, '
                                 f'as in "1305031102.175304 rgb/1.png", but got {text!r}')
        if not (file := _file(path, match)).is_file():
            raise RecordingError(f'{path}, line {number}: there is no file {file}')
        rows.append((int(Decimal(match[1]) * 10**9), file))
    return sorted(rows, key=lambda row: row[0])


def _lines(path: Path) -> Iterator[tuple[int, str, re.Match[str] | None]]:
    try:
        lines = path.read_text(encoding='utf-8-sig').splitlines()
    except (OSError, UnicodeError) as error:
        raise RecordingError(f'cannot read {path} as UTF-8 text: {error}') from None
    for number, line in enumerate(lines, 1):
        if text := re.sub(r'(^|\s)#.*', '', line).strip():
            yield number, text, _LINE.fullmatch(text)


def _file(list_path: Path, match: re.Match[str]) -> Path:
    return list_path.parent / match[2].replace('\\', '/')


class TumFolder(Recording):
    def __init__(self, path: Path, camera_file: Path | None = None) -> None:
        self.path = path
        self.color_files = read_list(path / 'rgb.txt')
        if not self.color_files:
            raise RecordingError(f'{path / "rgb.txt"} lists no images')
        self._files = {}
        camera_file = camera_file or path / 'camera.yaml'
        if camera_file.exists():
            self._info = read_camera_file(camera_file)
            self._files[INFO] = self.color_files
        self._files[COLOR] = self.color_files
        if (path / 'depth.txt').exists():
            self._files[DEPTH] = read_list(path / 'depth.txt')
        self.topics = {name: Topic(CAMERA_INFO if name == INFO else IMAGE, len(files))
                       for name, files in self._files.items() if files}
        self.start_ns = min(self._files[name][0][0] for name in self.topics)
        self.end_ns = max(self._files[name][-1][0] for name in self.topics)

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
        data = np.fromfile(file, np.uint8)
        if topic == COLOR:
            pixels = decode_file(data)
            encoding = USUAL_ENCODING[pixels.shape[2] if pixels.ndim == 3 else 1]
            is_deep = pixels.dtype != LAYOUTS[encoding].dtype
            return store.image(header, pixels, f'{encoding[:-1]}16' if is_deep else encoding)
        pixels = decode_depth_file(data)
        if pixels.dtype == np.float32:
            return store.image(header, pixels, '32FC1')
        return store.image(header, cv2.addWeighted(pixels, 1 / UNITS_PER_MM, pixels, 0, 0), '16UC1')
