"""Stands in for message_filters in the pip environment, which has no build of it.

It covers only the calls that the node makes. Like the real one it matches greedily, drops the
lowest stamp of a full queue, never resets, and leaves its lock held if a callback raises.
"""

import threading
from collections.abc import Callable, Sequence
from typing import Any


class SimpleFilter:
    def __init__(self) -> None:
        self._listeners: list[tuple[Callable[..., None], tuple[Any, ...]]] = []

    def registerCallback(self, callback: Callable[..., None], *extra: Any) -> None:
        self._listeners.append((callback, extra))

    def signalMessage(self, *messages: Any) -> None:
        for callback, extra in self._listeners:
            callback(*messages, *extra)


class ApproximateTimeSynchronizer(SimpleFilter):
    def __init__(self, filters: Sequence[SimpleFilter], queue_size: int, slop: float) -> None:
        super().__init__()
        self._queue_size, self._slop_ns = queue_size, int(slop * 1e9)
        self._lock = threading.Lock()
        first, second = filters
        self._queues: list[dict[int, Any]] = [{}, {}]
        first.registerCallback(self._add, 0)
        second.registerCallback(self._add, 1)

    def _add(self, message: Any, side: int) -> None:
        stamp = message.header.stamp.sec * 10**9 + message.header.stamp.nanosec
        own, other = self._queues[side], self._queues[1 - side]
        self._lock.acquire()
        own[stamp] = message
        if len(own) > self._queue_size:
            del own[min(own)]
        partner = min(other, key=lambda candidate: abs(candidate - stamp), default=None)
        if stamp in own and partner is not None and abs(partner - stamp) < self._slop_ns:
            pair = message, other[partner]
            self.signalMessage(*(pair[::-1] if side else pair))
            del own[stamp], other[partner]
        self._lock.release()
