from contextlib import ExitStack

import pytest

pytest.importorskip('rclpy', reason='needs ROS 2')


@pytest.fixture
def start_node(weights):
    from live import LiveNode

    with ExitStack() as nodes:
        yield lambda *arguments, **options: nodes.enter_context(LiveNode(*arguments, **options))
