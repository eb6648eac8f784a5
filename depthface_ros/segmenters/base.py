"""What a segmenter plugin implements and reads."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from types import ModuleType
from typing import TypeVar

from depthface_ros.arrays import Array
from depthface_ros.plugins import Plugin

S = TypeVar('S', covariant=True)

NOISE = -1
# Open3D's limit is one for the whole process, so two pipelines must not save it at once.
_THREAD_LIMIT_LOCK = threading.Lock()


@dataclass(frozen=True)
class Cloud:
    """The samples of a face box that have depth."""

    #: N x 3, metres.
    points: Array
    #: Gives N x 3 CIELAB colours. Most segmenters never ask.
    lab: Callable[[], Array]
    #: The distance between neighbouring samples on a surface that faces the camera.
    spacing_m: float
    #: The sensor's noise at the face's range.
    sigma_m: float


class Segmenter(Plugin[S], ABC):
    @abstractmethod
    def segment(self, cloud: Cloud) -> Array:
        """A region number from 0 for each point, or NOISE."""


@contextmanager
def one_thread(open3d: ModuleType) -> Iterator[None]:
    """On a few hundred points, Open3D's thread pool costs more than the work."""
    with _THREAD_LIMIT_LOCK:
        before = open3d.utility.get_max_threads()
        open3d.utility.set_max_threads(1)
        try:
            yield
        finally:
            open3d.utility.set_max_threads(before)
