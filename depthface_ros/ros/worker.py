"""The thread that processes frames, so that a slow one never holds up the subscriptions."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Generic, TypeVar

T = TypeVar('T')

# A burst that can be processed this quickly is kept whole.
MAX_BACKLOG_S, MAX_BACKLOG = 0.1, 16
# When a frame takes longer than a camera's period, only the newest is worth the time.
SLOW_S = 0.03


class Worker(Generic[T]):
    def __init__(self, process: Callable[[T], None]) -> None:
        self.dropped = 0
        self._process = process
        self._queue: SimpleQueue[T | None] = SimpleQueue()
        self._seconds_a_frame = MAX_BACKLOG_S / MAX_BACKLOG
        self._thread = threading.Thread(target=self._work, name='worker', daemon=True)
        self._thread.start()

    def submit(self, work: T) -> None:
        seconds = self._seconds_a_frame
        self._drop_to(0 if seconds > SLOW_S else min(int(MAX_BACKLOG_S / seconds), MAX_BACKLOG) - 1)
        self._queue.put(work)

    def stop(self) -> None:
        self._drop_to(0)
        self._queue.put(None)
        self._thread.join()

    def _drop_to(self, length: int) -> None:
        while self._queue.qsize() > length:
            # The worker may just have taken it.
            with suppress(Empty):
                self._queue.get_nowait()
                self.dropped += 1

    def _work(self) -> None:
        for work in iter(self._queue.get, None):
            started = time.perf_counter()
            self._process(work)
            self._seconds_a_frame += 0.2 * (time.perf_counter() - started - self._seconds_a_frame)
