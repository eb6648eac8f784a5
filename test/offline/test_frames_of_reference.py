"""tracking.fixed_frame and target_frame, in bags."""

import numpy as np
import pytest
from rosbags.highlevel import AnyReader
from scipy.spatial.transform import Rotation

from support import (
    camera_messages,
    frames_of,
    read_jsonl,
    robot_transforms,
    transform_message,
    write_bag,
)

pytestmark = pytest.mark.usefixtures('weights')


def robot_bag(path, transforms=None):
    entries = list(camera_messages(12))
    return write_bag(path, sorted(entries + (transforms or robot_transforms(12)),
                                  key=lambda entry: entry[1]))


def last_messages(path):
    with AnyReader([path]) as bag:
        return {connection.topic.rpartition('/')[2]: bag.deserialize(data, connection.msgtype)
                for connection, _, data in bag.messages()}


def test_results_come_in_the_target_frame(tmp_path, cli):
    assert cli('run', robot_bag(tmp_path / 'in'), '--set', 'target_frame=base_link',
               '--jsonl', tmp_path / 'a.jsonl', '--bag', tmp_path / 'out')[0] == 0
    (face,) = read_jsonl(tmp_path / 'a.jsonl')[-1]['faces']
    messages = last_messages(tmp_path / 'out')
    # The person stays in front of a robot that drives at 0.5 m/s.
    assert face['velocity'] == pytest.approx((0, 0, 0.5), abs=0.03)
    assert face['target']['velocity'] == pytest.approx((0.5, 0, 0), abs=0.03)
    assert face['target']['position'] == pytest.approx((1.5, -0.1, 1.3), abs=0.03)
    assert Rotation.from_quat(face['target']['orientation']).apply([1, 0, 0])[0] < -0.9

    (head,), sphere = messages['detections_3d'].detections, messages['markers'].markers[1]
    assert [each.header.frame_id for each in (messages['detections'], head, sphere)] == [
        'rgb', 'base_link', 'base_link']
    for point in (head.bbox.center.position, head.results[0].pose.pose.position,
                  sphere.pose.position):
        assert (point.x, point.y, point.z) == pytest.approx(face['target']['position'], abs=1e-5)
    assert head.results[0].pose.covariance[0] == pytest.approx(face['covariance'][2][2], abs=1e-6)


@pytest.mark.parametrize('parameter', ['target_frame', 'tracking.fixed_frame'])
def test_a_frame_that_tf_cannot_reach_is_named_and_never_used(tmp_path, cli, parameter):
    code, said = cli('run', robot_bag(tmp_path / 'in'), '--set', f'{parameter}=mars',
                     '--jsonl', tmp_path / 'a.jsonl', '--bag', tmp_path / 'out')
    assert (code, f"{parameter} 'mars'" in said, '12 faces' in said) == (0, True, True)
    assert read_jsonl(tmp_path / 'a.jsonl')[-1]['faces'][0].get('target') is None
    assert last_messages(tmp_path / 'out')['detections_3d'].header.frame_id == 'rgb'


def test_odom_is_preferred_to_a_map_that_jumps(tmp_path):
    jumping = [('/tf', at, transform_message('map', 'odom', (index, 0, 0), stamp_ns=at))
               for index, (_, at, _) in enumerate(robot_transforms(12))]
    frames = frames_of(robot_bag(tmp_path / 'in', robot_transforms(12) + jumping))
    np.testing.assert_allclose([frame.camera_pose[0, 3] for frame in frames],
                               0.5 * np.arange(12) / 30, atol=1e-4)


def test_a_drivers_own_static_frames_do_not_say_that_the_camera_is_still(tmp_path):
    frame = frames_of(robot_bag(tmp_path / 'in', robot_transforms(12)[:1]))[0]
    assert frame.camera_pose is not None
    assert not frame.pose_is_live
