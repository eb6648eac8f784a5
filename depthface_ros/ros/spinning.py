"""Running the node's executor, which sleeps until a service is called or the node is to stop."""

import threading
from collections.abc import Callable

from rclpy.executors import SingleThreadedExecutor
from rclpy.impl.implementation_singleton import rclpy_implementation

from depthface_ros.ros.context import ros_context
from depthface_ros.ros.node import DepthfaceNode


def run_node(until: Callable[[], object]) -> bool:
    """Run until that call returns. False if the node could not start."""
    with ros_context():
        node = DepthfaceNode()
        try:
            if not node.start():
                return False
            _spin(node, until)
            return True
        finally:
            node.stop()
            node.destroy_node()


def _spin(node: DepthfaceNode, until: Callable[[], object]) -> None:
    executor, stopped = SingleThreadedExecutor(), threading.Event()
    wake = node.create_guard_condition(lambda: None)
    executor.add_node(node)

    def stop_when_due() -> None:
        until()
        stopped.set()
        wake.trigger()

    threading.Thread(target=stop_when_due, daemon=True).start()
    while not stopped.is_set():
        try:
            executor.spin_once()
        # rclpy raises when it is asked for a transition that the state does not allow.
        except rclpy_implementation.RCLError as error:
            node.get_logger().error(str(error))
