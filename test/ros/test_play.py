import json
import signal
import subprocess
import sys

import pytest

from live import remapped, stamp_of
from realsense_files import realsense_db3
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


def test_a_realsense_recording_plays_into_the_node_in_millimetres(start_node, tmp_path):
    path = realsense_db3(tmp_path / 'a.db3', is_new=True)
    command = [sys.executable, '-m', 'depthface_ros', 'play', path]
    topics = json.loads(subprocess.check_output([*command, '--describe']))['topics']
    node = start_node(*remapped(**topics)).ready()

    def checked():
        return [face.results[0].pose.pose.position.z for array in node.heard['detections']
                for face in array.detections if len(face.results) == 1]

    with subprocess.Popen([*command, '--loop']) as player:
        wait_until(checked, 60)
        player.terminate()
    assert checked()[0] == pytest.approx(1.5, abs=0.03)
