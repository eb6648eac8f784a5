"""The example node, against ours, on real frames from a head that pans."""

import subprocess
import sys

import pytest
from geometry_msgs.msg import PointStamped
from std_msgs.msg import String

from depthface_ros.recordings.opening import open_recording
from live import parameters, remapped
from support import ROOT, shared_tool, wait_until


@pytest.mark.parametrize(('name', 'motion', 'frame', 'greetings'), [
    ('tum_desk_video', 'glance', 25, 1), ('tum_desk_pictures', 'sway', 10, 0)])
def test_it_greets_a_person_once_and_no_picture(start_node, shared, tmp_path, name, motion, frame,
                                                greetings):
    shared_tool('moving_head').write_moving(shared / 'rgbd' / name, tmp_path / 'bag', motion, frame)
    bag, style = open_recording(tmp_path / 'bag'), shared_tool('make_bag').STYLES['xtion']
    entries = [(each.topic, each.time_ns, bag.message(each)) for each in bag.records(bag.topics)]
    node = start_node(*parameters({'target_frame': 'base_link'}), *remapped(
        color=style.colour_topic, depth=style.depth_topic, color_info=style.info_topic),
        outputs=('detections', 'rejected')).ready()
    said, points = [], []
    node.probe.create_subscription(String, 'say', said.append, 10)
    node.probe.create_subscription(PointStamped, 'look_at', points.append, 200)
    with subprocess.Popen([sys.executable, ROOT / 'examples/greeter/greeter.py', '--ros-args',
                           '-r', f'__ns:={node.namespace}']) as greeter:
        try:
            assert wait_until(lambda: node.probe.count_subscribers('depthface/detections_3d'))
            node.results_of(entries)
            wait_until(lambda: len(said) > greetings, 0.5)
        finally:
            # How a plain rclpy program ends is not under test, and it can hang on SIGTERM.
            greeter.kill()
    assert len(said) == greetings
    if greetings:
        # The man is still, so he is in one place in base_link before and after the glance.
        first, last = (each.point for each in (points[3], points[-1]))
        assert (last.x, last.y, last.z) == pytest.approx((first.x, first.y, first.z), abs=0.03)
        assert last.x == pytest.approx(2.1, abs=0.15)
    else:
        assert not points
        assert sum(len(array.detections) for array in node.heard['rejected']) > 50
