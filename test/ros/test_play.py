import signal
import subprocess
import sys

from live import stamp_of
from support import wait_until


def test_a_tum_folder_loops_into_the_node_with_its_clock(start_node, recording):
    node = start_node(outputs=('detections', '/clock')).ready()
    command = [sys.executable, '-m', 'depthface_ros', 'play', recording, '--loop', '--clock',
               '--rate', '0.5', '--ros-args']
    for topic in ('rgb/image_raw', 'rgb/camera_info', 'depth/image_raw'):
        command += ['-r', f'/{topic}:={node.namespace}/{topic}']
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as player:
        heard = node.heard['detections']
        # The player may discover the node seconds before it discovers the listener.
        wait_until(lambda: len(heard) >= 20 and node.heard['/clock'], 60)
        player.send_signal(signal.SIGINT)
        assert 'Traceback' not in player.stderr.read()
    assert player.returncode == 0
    assert len({stamp_of(array) for array in heard}) == 9 < len(heard)
    assert all(len(array.detections) == 1 for array in heard)
    assert {tick.clock.sec for tick in node.heard['/clock']} == {1000}
