"""The ROS4HRI topics, as a listener that behaves like libhri hears them."""

import re
from collections import defaultdict
from dataclasses import replace

import cv2
import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import scenes
from depthface_ros import Frame
from depthface_ros.boxes import Box
from depthface_ros.demo.scene.rendering import render
from depthface_ros.ros.context import message_class
from depthface_ros.ros.humans import TOPICS
from live import box_of, parameters, stamp_of
from support import frames_of, person_frame, video_messages, wait_until

pytest.importorskip('hri_msgs', reason='needs the optional ROS package hri_msgs')
ON = parameters({'node.publish_humans': 'true'})
TRACKED = '/humans/faces/tracked'


class Listener:
    """It subscribes to a face's topics when its id appears, and drops them when it goes."""

    def __init__(self, probe):
        self.heard, self.lists = defaultdict(lambda: defaultdict(list)), []
        self._probe, self._subscriptions = probe, {}
        probe.create_subscription(message_class('hri_msgs/msg/IdsList'), TRACKED, self._on_ids, 50)
        assert wait_until(lambda: probe.count_publishers(TRACKED))

    def _on_ids(self, message):
        self.lists.append(list(message.ids))
        for name in set(message.ids) - self._subscriptions.keys():
            self._subscriptions[name] = [self._subscribe(name, topic) for topic in TOPICS]
        for name in self._subscriptions.keys() - set(message.ids):
            for subscription in self._subscriptions.pop(name):
                self._probe.destroy_subscription(subscription)

    def _subscribe(self, name, topic):
        def record(message):
            self.heard[name][topic].append(message)
        return self._probe.create_subscription(message_class(TOPICS[topic]),
                                               f'/humans/faces/{name}/{topic}', record, 10)


def face_topics(node):
    return [name for name, _ in node.probe.get_publisher_names_and_types_by_node(
        'depthface', node.namespace) if name.startswith('/humans/') and name != TRACKED]


def test_each_real_person_gets_all_four_topics_and_both_frames(start_node, shared):
    node = start_node(*ON, outputs=('detections', '/tf')).ready()
    listener, frames = Listener(node.probe), frames_of(shared / 'rgbd/bonn_walk_video')[47:66]
    entries = list(video_messages(frames, 75, node.namespace))
    arrays = {stamp_of(array): array
              for array in node.results_of([(topic, 2 * at, m) for topic, at, m in entries])}
    transforms = {(each.child_frame_id, stamp_of(each)): each.transform
                  for message in node.heard['/tf'] for each in message.transforms}
    assert len(listener.heard) == 2
    colors = {at: Frame(message.data.reshape(480, 640, 3))
              for topic, at, message in entries if topic.endswith('rgb/image_raw')}
    for name, heard in listener.heard.items():
        assert re.fullmatch(r'[a-z]\w+', name)
        assert heard.keys() == TOPICS.keys()
        roi, points = heard['roi'][-2], heard['landmarks'][-2]
        (face,) = (each for each in arrays[stamp_of(roi)].detections
                   if name.endswith(f'_{each.id}'))
        assert (640 * roi.xmin, 480 * roi.ymin, 640 * roi.xmax, 480 * roi.ymax) == pytest.approx(
            box_of(face), abs=0.01)
        assert [at for at, point in enumerate(points.landmarks) if point.c] == [30, 48, 54, 68, 69]
        shown = colors[stamp_of(roi)].bgr(Box(*box_of(face)), (8, 8))
        for topic, least in (('cropped', 0.9), ('aligned', 0.5)):
            (image,) = (each for each in heard[topic] if each.header == roi.header)
            pixels = np.frombuffer(image.data, np.uint8).reshape(128, 128, 3)
            x, y, width, height = cv2.boundingRect(pixels.max(axis=2))
            small = cv2.resize(pixels[y:y + height, x:x + width], (8, 8))
            assert np.corrcoef(small.ravel(), shown.ravel())[0, 1] > least
        head, gaze = (transforms[f'{kind}_{name}', stamp_of(roi)] for kind in ('face', 'gaze'))
        place = face.results[0].pose.pose.position
        assert head.translation == gaze.translation
        assert (head.translation.x, head.translation.y, head.translation.z) == pytest.approx(
            (place.x, place.y - 0.02, place.z), abs=0.07)
        head_axes, gaze_axes = (Rotation.from_quat([q.x, q.y, q.z, q.w]).as_matrix().T
                                for q in (head.rotation, gaze.rotation))
        np.testing.assert_allclose([gaze_axes[2], gaze_axes[1]], [head_axes[0], -head_axes[2]],
                                   atol=1e-6)


def test_a_face_stays_through_a_miss_and_its_publishers_go_with_it(start_node):
    node = start_node(*ON).ready()
    listener = Listener(node.probe)
    poster, empty = render(scenes.PICTURES['on_a_wall'](1.5)[0]), replace(
        person_frame(), color=np.full((480, 640, 3), 200, np.uint8))
    node.results_of(node.messages(10, poster))
    assert wait_until(lambda: listener.lists)
    assert not any(listener.lists)
    node.results_of(node.messages(3))
    assert wait_until(lambda: listener.lists[-1])
    first = len(listener.lists) - 1
    node.results_of(node.messages(2, empty) + node.messages(3))
    assert all(each == listener.lists[first] for each in listener.lists[first:])
    assert wait_until(lambda: len(face_topics(node)) == 4)
    node.results_of(node.messages(12, empty))
    assert wait_until(lambda: not listener.lists[-1] and not face_topics(node), 2)


@pytest.mark.parametrize('end', [
    lambda node: None, lambda node: node.transition('deactivate'),
    lambda node: node.set({'node.publish_humans': False}) and node.results_of(node.messages(1))],
    ids=['the camera stops', 'deactivated', 'turned off'])
def test_no_face_outlives_the_stream(start_node, end):
    node = start_node(*ON).ready()
    listener = Listener(node.probe)
    assert wait_until(lambda: node.results_of(node.messages(3)) and any(listener.lists))
    end(node)
    assert wait_until(lambda: not listener.lists[-1] and not face_topics(node))


def test_two_cameras_never_share_an_id(start_node):
    nodes = [start_node(*ON).ready() for _ in range(2)]
    topics = []
    for node in nodes:
        node.results_of(node.messages(3))
        topics += wait_until(lambda node=node: len(face_topics(node)) == 4 and face_topics(node))
    assert len(set(topics)) == 8


def test_hri_msgs_is_needed_only_when_it_is_on(start_node, tmp_path):
    (tmp_path / 'hri_msgs.py').write_text('raise ModuleNotFoundError(name="hri_msgs")')
    node = start_node(source=tmp_path).ready()
    assert node.results_of(node.messages(2))[-1].detections
    assert 'hri_msgs' in node.set({'node.publish_humans': True}).reason
    failed = start_node(*ON, source=tmp_path)
    assert failed.process.wait(60) == 1
    assert 'needs the ROS package hri_msgs' in failed.log
