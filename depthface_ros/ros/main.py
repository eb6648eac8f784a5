"""`depthface_node`: runs the node until it is interrupted or terminated."""

import signal
import socket
import sys

from depthface_ros.errors import DepthfaceError
from depthface_ros.ros.environment import require_ros, use_large_image_profile

SIGNALS = signal.SIGINT, signal.SIGTERM


def main() -> int:
    # Each signal writes a byte here. It is set up before the slow imports, so that an early
    # Ctrl-C is as clean as a late one.
    signalled, writer = socket.socketpair()
    writer.setblocking(False)
    signal.set_wakeup_fd(writer.fileno())
    for number in SIGNALS:
        signal.signal(number, lambda *_: None)
    try:
        require_ros('depthface_node')
        use_large_image_profile()
        from depthface_ros.ros.spinning import run_node

        return 0 if run_node(until=lambda: signalled.recv(1)) else 1
    except DepthfaceError as error:
        print(f'depthface_node: error: {error}', file=sys.stderr)
        return 1
    finally:
        # Python restores the default handlers as it exits, and launch signals twice.
        for number in SIGNALS:
            signal.signal(number, signal.SIG_IGN)


if __name__ == '__main__':
    raise SystemExit(main())
