"""`depthface_node`: runs the node until it is interrupted or terminated."""

import signal
import sys

from depthface_ros.errors import DepthfaceError
from depthface_ros.ros.environment import require_ros, use_large_image_profile

SIGNAL_CHECK_S = 0.2


def main() -> int:
    signals: list[int] = []
    # Before the slow imports, so that an early Ctrl-C is as clean as a late one.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda received, _: signals.append(received))
    try:
        require_ros('depthface_node')
        use_large_image_profile()
        _spin_until(signals)
    except DepthfaceError as error:
        print(f'depthface_node: error: {error}', file=sys.stderr)
        return 1
    finally:
        # Python restores the default handlers as it exits, and launch signals twice.
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, signal.SIG_IGN)
    return 0


def _spin_until(signals: list[int]) -> None:
    from rclpy.executors import SingleThreadedExecutor

    from depthface_ros.ros.context import ros_context
    from depthface_ros.ros.node import DepthfaceNode

    with ros_context():
        node = DepthfaceNode()
        try:
            node.start()
            executor = SingleThreadedExecutor()
            executor.add_node(node)
            while not signals:
                executor.spin_once(SIGNAL_CHECK_S)
        finally:
            node.stop()
            node.destroy_node()


if __name__ == '__main__':
    raise SystemExit(main())
