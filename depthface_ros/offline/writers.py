"""The output formats of `depthface run`."""

import json
import struct
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any, Final

import cv2
from rosbags import rosbag2

from depthface_ros.config.config import Config
from depthface_ros.errors import DepthfaceError
from depthface_ros.face import Face, Result
from depthface_ros.names import IMAGE, NODE_NAME
from depthface_ros.outputs.messages import TOPIC_TYPES, ResultMessages
from depthface_ros.outputs.pictures import draw
from depthface_ros.recordings.frames import Origin
from depthface_ros.rgbd.frame import Frame
from depthface_ros.streams import store

JSONL_FORMAT = 1
# Humble opens neither MCAP, out of the box, nor version 9.
BAG_VERSION: Final = 8
_BOX = struct.Struct('>I4sQ')


class Writer(ABC):
    @abstractmethod
    def write(self, frame: Frame, origin: Origin, result: Result) -> None: ...

    @abstractmethod
    def close(self) -> None: ...


class InBackground(Writer):
    """Encodes and writes one frame while the pipeline works on the next."""

    def __init__(self, opener: Callable[[], Writer]) -> None:
        # SQLite wants all its calls from one thread.
        self._thread = ThreadPoolExecutor(1)
        self._last: Future[Any] = self._thread.submit(opener)
        self._writer: Writer = self._last.result()

    def write(self, frame: Frame, origin: Origin, result: Result) -> None:
        self._last.result()
        self._last = self._thread.submit(self._writer.write, frame, origin, result)

    def close(self) -> None:
        with self._thread:
            closed = self._thread.submit(self._writer.close)
        self._last.result()
        closed.result()


class JsonlWriter(Writer):
    """With no path, writes to standard output."""

    def __init__(self, path: Path | None, with_target: bool) -> None:
        self._with_target = with_target
        self._file = path.open('w', encoding='utf-8') if path else sys.stdout

    def write(self, frame: Frame, origin: Origin, result: Result) -> None:
        line = {'format': JSONL_FORMAT, 'stamp_ns': result.stamp_ns,
                'frame': origin.number, 'file': origin.file,
                'faces': [self._fields(face) for face in result.faces],
                'rejected': [vars(rejection) for rejection in result.rejected]}
        print(json.dumps(_rounded(line), allow_nan=False), file=self._file)

    def _fields(self, face: Face) -> dict[str, Any]:
        fields = vars(face) | {'target': face.target and vars(face.target)}
        if not self._with_target:
            del fields['target']
        return fields

    def close(self) -> None:
        if self._file is sys.stdout:
            self._file.flush()
        else:
            self._file.close()


def _rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _rounded(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_rounded(item) for item in value]
    return round(value, 6) if isinstance(value, float) else value


class BagWriter(Writer):
    def __init__(self, path: Path, config: Config, with_images: bool) -> None:
        self._messages = ResultMessages(store.new_message, config)
        self._bag = rosbag2.Writer(path, version=BAG_VERSION)
        self._bag.open()
        types = TOPIC_TYPES | ({'debug_image': IMAGE} if with_images else {})
        self._connections = {
            name: self._bag.add_connection(f'/{NODE_NAME}/{name}', kind, typestore=store.store())
            for name, kind in types.items()}

    def write(self, frame: Frame, origin: Origin, result: Result) -> None:
        for name, connection in self._connections.items():
            if name in TOPIC_TYPES:
                message = self._messages.builders[name](result, origin.header)
            else:
                message = store.image(origin.header, draw(frame, result, origin.number), 'bgr8')
            self._bag.write(connection, result.stamp_ns, store.serialize(message))

    def close(self) -> None:
        self._bag.close()


class VideoWriter(Writer):
    """One video frame for each result, all at the first frame's size."""

    def __init__(self, path: Path, rate_hz: float) -> None:
        self._path, self._rate_hz = path, round(min(max(rate_hz, 1), 120), 2)
        # FFmpeg picks the container by the suffix.
        self._mp4 = path.with_name('video.mp4')
        self._video = cv2.VideoWriter()
        self._size = 0, 0

    def write(self, frame: Frame, origin: Origin, result: Result) -> None:
        image = draw(frame, result, origin.number)
        size = image.shape[1], image.shape[0]
        if not self._video.isOpened():
            self._size = size
            codec = int.from_bytes(b'mp4v', 'little')
            if not self._video.open(str(self._mp4), cv2.CAP_FFMPEG, codec, self._rate_hz, size):
                _raise_if_full(self._mp4)
                raise DepthfaceError(f'OpenCV cannot write an MP4 of {size[0]} x {size[1]}')
        self._video.write(image if size == self._size else cv2.resize(image, self._size))

    def close(self) -> None:
        if not self._video.isOpened():
            return
        self._video.release()
        # OpenCV does not report a write that fails.
        if not _is_whole_mp4(self._mp4):
            _raise_if_full(self._mp4)
            raise OSError('the MP4 came out incomplete; the disk may have been full')
        self._mp4.replace(self._path)


def _is_whole_mp4(path: Path) -> bool:
    """An MP4 is a row of boxes, each led by its size. The index, moov, is written last."""
    end, kinds = 0, []
    with path.open('rb') as file:
        while len(head := file.read(_BOX.size)) == _BOX.size:
            size, kind, large_size = _BOX.unpack(head)
            kinds.append(kind)
            end = file.seek(end + max(large_size if size == 1 else size, 8))
    return b'moov' in kinds and end == path.stat().st_size


def _raise_if_full(path: Path) -> None:
    """Write to the broken file, so that the system names the cause."""
    with path.open('ab') as file:
        file.write(bytes(1 << 20))
