"""The thread that takes the node's messages.

rclpy's executor rebuilds its state for every message, which costs more than finding the faces.
This thread waits on the subscriptions directly, with the calls of `rclpy.wait_for_message`.
"""

import threading
import time
from collections.abc import Callable

from rclpy.impl.implementation_singleton import rclpy_implementation
from rclpy.node import Node

from depthface_ros.ros.subscriptions import Input

TICK_S = 0.1
MAX_SUBSCRIPTIONS = 8


class Receiver:
    """Wakes for the inputs that `urgent` gives, and calls `tick` ten times a second."""

    def __init__(self, node: Node, urgent: Callable[[], list[Input]], tick: Callable[[], None],
                 on_error: Callable[[Exception], None]) -> None:
        self._urgent, self._tick, self._on_error = urgent, tick, on_error
        self._wait_set = rclpy_implementation.WaitSet(MAX_SUBSCRIPTIONS, 0, 0, 0, 0, 0,
                                                      node.context.handle)
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._run, name='receiver', daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._stopped.set()
        self._thread.join()
        self._wait_set.destroy_when_not_in_use()

    def _run(self) -> None:
        while not self._stopped.is_set():
            # Simulated time may be paused, or never start.
            end_s = time.monotonic() + TICK_S
            # One bad message or publisher must not end the thread, or stop the other inputs.
            try:
                self._tick()
            except Exception as error:
                self._on_error(error)
            try:
                self._receive_until(end_s)
            except Exception as error:
                self._on_error(error)
                self._stopped.wait(end_s - time.monotonic())

    def _receive_until(self, end_s: float) -> None:
        wait_set = self._wait_set
        handles = [(handle, each) for each in self._urgent() for handle in each.handles]
        while (seconds := end_s - time.monotonic()) > 0:
            wait_set.clear_entities()
            for handle, _ in handles:
                wait_set.add_subscription(handle)
            wait_set.wait(int(seconds * 1e9))
            ready = wait_set.get_ready_entities('subscription')
            for handle, each in handles:
                if handle.pointer in ready:
                    each.take()
