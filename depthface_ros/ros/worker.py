"""The thread that processes frames, so that a slow one never holds up the subscriptions."""

import threading
import time
from collections import deque
from collections.abc import Callable

from depthface_ros.streams.pairing import Pair

# A burst that can be worked off this quickly is kept whole.
MAX_BACKLOG_S, MAX_BACKLOG = 0.1, 16
# Slower than a camera, only the newest frame is worth the time.
SLOW_S = 0.03


class Worker:
    def __init__(self, process: Callable[[Pair], None]) -> None:
        self.dropped = 0
        self._process = process
        self._queue: deque[Pair] = deque()
        self._changed = threading.Condition()
        self._running = True
        self._seconds_a_frame = MAX_BACKLOG_S / MAX_BACKLOG
        self._thread = threading.Thread(target=self._work, name='depthface', daemon=True)
        self._thread.start()

    def submit(self, pairs: list[Pair]) -> None:
        if not pairs:
            return
        with self._changed:
            self._queue.extend(pairs)
            self._drop_old()
            self._changed.notify()

    def stop(self) -> None:
        with self._changed:
            self._running = False
            self._changed.notify()
        self._thread.join()

    def _drop_old(self) -> None:
        seconds = self._seconds_a_frame
        room = 1 if seconds > SLOW_S else min(int(MAX_BACKLOG_S / seconds), MAX_BACKLOG)
        while len(self._queue) > room:
            self._queue.popleft()
            self.dropped += 1

    def _work(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._queue or not self._running)
                if not self._running:
                    return
                self._drop_old()
                pair = self._queue.popleft()
            started = time.perf_counter()
            self._process(pair)
            self._seconds_a_frame += 0.2 * (time.perf_counter() - started - self._seconds_a_frame)
