import numpy as np
import pytest

from depthface_ros import Camera
from depthface_ros.config.core_settings import InputSettings
from depthface_ros.demo.scene.rendering import KINECT
from depthface_ros.streams import store
from depthface_ros.streams.alignment import View
from depthface_ros.streams.calibration import camera_for, is_rectified
from depthface_ros.streams.pairing import Pair
from depthface_ros.streams.placement import FrameNames
from depthface_ros.streams.rig import Rig
from support import info_message, sample, transform_message

KINECT_DEPTH, OTHER_DEPTH = Camera(587, 587, 320, 240), Camera(380, 380, 320, 240)


def align(color_id, depth_id, depth_camera=None, transforms=(), waited=True, **settings):
    rig = Rig(InputSettings(**settings), {'color': '', 'depth': ''}, FrameNames(),
              is_live=not waited)
    rig.add_info('color', info_message(store.header(1, color_id)))
    if depth_camera:
        rig.add_info('depth', info_message(camera=depth_camera))
    for message in transforms:
        rig.transforms.add_static(store.serialize(message))
    pair = Pair(sample(1), sample(1))
    pair.color.message.header.frame_id, pair.depth.message.header.frame_id = color_id, depth_id
    return rig.calibration(pair).align(View(color_id, 640, 480), KINECT, View(depth_id, 320, 240))


@pytest.mark.parametrize('arguments', [
    ('rgb', '/rgb'), ('rgb', 'rgb', OTHER_DEPTH), ('rgb', 'ir', KINECT), ('', 'ir')])
def test_registered(arguments):
    assert align(*arguments)[:2] == (True, None)


def test_unknown_alignment_leaves_depth_unused_and_says_what_is_missing():
    for alignment, missing in ((align('rgb', 'ir'), 'depth camera_info'),
                               (align('rgb', 'ir', OTHER_DEPTH), '/tf_static')):
        assert not alignment.usable
        assert missing in alignment.remark
    assert not align('', 'ir', waited=False).usable
    assert align('rgb', 'ir', registration='registered').usable


def test_tf_comes_before_parameters_and_those_before_the_nominal_mount():
    quarter_turn = (0, 0, 0.5**0.5, 0.5**0.5)
    chain = [transform_message('/base', 'rgb', (0, 0.1, 1), quarter_turn),
             transform_message('base', 'link', (0, 0, 1), quarter_turn),
             transform_message('link', '/ir', (0.03, 0, 0))]
    for alignment, x in ((align('rgb', 'ir', KINECT_DEPTH, chain, depth_pose=(0.2, 0, 0)), -0.07),
                         (align('rgb', 'ir', KINECT_DEPTH, depth_pose=(0.2, 0, 0)), 0.2),
                         (align('', 'ir', KINECT_DEPTH), -0.025)):
        np.testing.assert_allclose(alignment.mount.to_color[:3], np.c_[np.eye(3), [x, 0, 0]],
                                   atol=1e-9)
        assert alignment.mount.camera.fx == 587 / 2


def test_k_only_and_p_only():
    for missing in ({'k': np.zeros(9)}, {'p': np.zeros(12)}):
        for rectified in (True, False):
            assert camera_for(info_message(**missing), 640, 480, rectified) == KINECT


def test_binning_and_roi():
    roi = store.new_message('sensor_msgs/msg/RegionOfInterest', x_offset=100, y_offset=40,
                            width=400, height=300)
    camera = camera_for(info_message(roi=roi, binning_x=2, binning_y=2), 200, 150, False)
    assert camera == Camera(262.5, 262.5, 109.75, 99.75)


def test_a_rectified_image_is_not_undistorted_twice():
    info = info_message(d=np.array([0.1, 0, 0, 0, 0]))
    distortions = [camera_for(info, 640, 480, is_rectified(topic, 'auto')).distortion
                   for topic in ('/kinect2/hd/image_color_rect', '/direct/image_raw')]
    assert distortions == [(), (0.1, 0, 0, 0, 0)]
