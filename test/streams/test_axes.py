import numpy as np
import pytest
from rosbags.highlevel import AnyReader

from depthface_ros.names import TRANSFORMS
from depthface_ros.rgbd.poses import OPTICAL_IN_LINK, rigid
from depthface_ros.streams import store
from depthface_ros.streams.axes import FrameAxes
from depthface_ros.streams.transforms import Transforms
from support import START_NS, camera_messages, read_jsonl, write_bag

LEVEL, TILTED = np.eye(4), rigid((0, 0, 0), (0, 0.5, 0, 0.866))


def static(*links):
    return store.new_message(TRANSFORMS, transforms=[store.transform(*link) for link in links])


def axes_with(*links):
    transforms = Transforms()
    transforms.add_static(store.serialize(static(*links)))
    return FrameAxes(transforms), transforms


@pytest.mark.parametrize(('frame', 'links', 'setting', 'expected'), [
    ('camera_link', [], 'auto', True), ('rgbd_camera/link/rgbd_camera', [], 'auto', True),
    ('robot/base_link/eye', [], 'auto', True), ('robot::head::eye', [], 'auto', True),
    ('rgb_camera_link', [], 'auto', False), ('left/depth_camera_link', [], 'auto', False),
    ('camera_link_optical', [], 'auto', False), ('camera', [], 'auto', False),
    ('camera', [], 'x_forward', True), ('camera_link', [], 'optical', False),
    ('eye_optical', [], 'x_forward', False),
    ('camera', [('base_link', 'camera', LEVEL)], 'auto', True),
    ('camera_link', [('base_link', 'camera_link', OPTICAL_IN_LINK)], 'auto', False),
    ('camera', [('camera', 'camera_optical', OPTICAL_IN_LINK)], 'auto', True),
    ('rgb', [('depth', 'rgb', LEVEL)], 'auto', False)])
def test_which_frames_have_x_forward(frame, links, setting, expected):
    assert axes_with(*links)[0].is_x_forward(frame, setting) == expected


def test_what_tf_has_shown_outlasts_a_tilt_of_the_head():
    axes, transforms = axes_with(('base_link', 'camera', LEVEL))
    assert axes.is_x_forward('camera', 'auto')
    transforms.add_static(store.serialize(static(('base_link', 'camera', TILTED))))
    assert axes.is_x_forward('camera', 'auto')


@pytest.mark.parametrize(('target', 'height'), [('', 0.1), ('base_link', 1.3)])
def test_every_3d_output_puts_the_face_ahead(weights, tmp_path, cli, target, height):
    mount = static(('base_link', 'eye', rigid((0, 0, 1.2), (0, 0, 0, 1))))
    bag = write_bag(tmp_path / 'in', [('/tf_static', START_NS, mount),
                                      *camera_messages(2, frame_id='eye')])
    assert cli('run', bag, '--bag', tmp_path / 'out', '--jsonl', tmp_path / 'out.jsonl',
               '--set', f'target_frame="{target}"')[0] == 0
    with AnyReader([tmp_path / 'out']) as out:
        last = {connection.topic.split('/')[-1]: out.deserialize(data, connection.msgtype)
                for connection, _, data in out.messages()}
    face = last['detections_3d'].detections[0]
    for pose in (face.bbox.center, face.results[0].pose.pose, last['markers'].markers[1].pose):
        assert (pose.position.x, pose.position.y, pose.position.z) == pytest.approx(
            (1.5, -0.1, height), abs=0.03)
    # It looks back at the camera, and is upright.
    assert abs(face.results[0].pose.pose.orientation.z) > 0.97
    assert read_jsonl(tmp_path / 'out.jsonl')[0]['faces'][0]['position'][2] > 1.4
