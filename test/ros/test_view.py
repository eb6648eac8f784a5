"""What rviz2 needs."""

import time

import numpy as np
import pytest

from depthface_ros.rgbd.poses import OPTICAL_IN_LINK, rigid
from depthface_ros.ros.view import TF_WAIT_NS
from live import parameters, stamp_of
from support import PERIOD_NS, person_frame, robot_transforms, wait_until

OUTPUTS = 'detections', 'markers', 'cloud', '/tf_static', '/diagnostics'
OWN_TF = '-r', '/tf:=tf', '-r', '/tf_static:=tf_static'


def view_frames(node):
    return [each for message in node.heard['/tf_static'] for each in message.transforms
            if each.child_frame_id == f'{node.namespace[1:]}/depthface_view']


def head_of(markers):
    (head,) = (each.pose.position for each in markers.markers if each.type == each.SPHERE)
    return head.x, head.y, head.z


def points_of(cloud):
    return np.frombuffer(cloud.data, np.float32).reshape(cloud.width, 4)[:, :3]


def test_the_cloud_and_the_markers_come_in_pairs_with_an_upright_frame(start_node):
    node = start_node(*parameters({'explain': 'true'}), outputs=(*OUTPUTS, 'debug_image')).ready()
    node.results_of(node.messages(5))
    node.heard['markers'].clear()
    node.results_of(node.messages(30))
    time.sleep(0.3)
    clouds = {stamp_of(cloud): cloud for cloud in node.heard['cloud']}
    assert 1 < len(node.heard['markers']) <= len(clouds)
    for markers in node.heard['markers']:
        cloud = clouds[stamp_of(markers.markers[0])]
        assert cloud.header == markers.markers[0].header
        assert (np.linalg.norm(points_of(cloud) - head_of(markers), axis=1) < 0.13).sum() > 200
    (view,) = view_frames(node)
    turn = view.transform.rotation
    assert view.header.frame_id == 'rgb'
    assert rigid((0, 0, 0), (turn.x, turn.y, turn.z, turn.w)) == pytest.approx(OPTICAL_IN_LINK.T)
    assert node.heard['debug_image'][-1].width == 1280


def test_with_nobody_watching_there_is_no_view_frame(start_node):
    node = start_node(outputs=('detections', '/tf_static')).ready()
    assert node.results_of(node.messages(5))
    assert not view_frames(node)


def test_on_a_robot_the_scene_waits_for_tf_and_follows_the_target_frame(start_node):
    node = start_node(*OWN_TF, *parameters({'target_frame': 'odom'}), outputs=OUTPUTS).ready()
    tf = [(node.namespace + topic, at, message) for topic, at, message in robot_transforms(20)]
    entries = sorted(tf + node.messages(20), key=lambda entry: entry[1])
    last_ns = stamp_of(node.results_of(entries)[-1])
    assert stamp_of(node.heard['markers'][-1].markers[0]) <= last_ns - TF_WAIT_NS
    assert wait_until(lambda: stamp_of(node.heard['cloud'][-1]) > last_ns - 4 * PERIOD_NS)
    cloud, markers = node.heard['cloud'][-1], node.heard['markers'][-1]
    assert cloud.header.frame_id == markers.markers[0].header.frame_id == 'odom'
    assert head_of(markers)[2] == pytest.approx(1.3, abs=0.05)
    assert np.linalg.norm(points_of(cloud) - head_of(markers), axis=1).min() < 0.1


def test_a_paused_replay_keeps_its_markers_and_one_that_ends_wipes_them(start_node):
    node = start_node(*parameters({'use_sim_time': 'true'}), outputs=OUTPUTS).ready()
    node.results_of(node.messages(6, person_frame()))
    node.status('may be paused')
    assert len(node.heard['markers'][-1].markers) > 1
    node.unplug_camera()
    message, _ = node.status('rgb/image_raw has stopped: the replay has ended')
    assert 'check the driver' not in message
    assert wait_until(lambda: [each.action for each in node.heard['markers'][-1].markers] == [3])
