import math
from dataclasses import replace

import pytest

from depthface_ros.streams.decoding import decode_color
from live import TYPES, LiveNode, parameters, stamp_of
from support import frames_of, person_frame, wait_until

HASHES = {
    'depthface/detections': '214274120007f4a683866481336b70310268cfa107aebe9d594a6acf75bda968',
    '/tf': 'e369d0f05a23ae52508854b66f6aa0437f3449d652e8cbf22d5abe85d020f087',
}


@pytest.fixture(scope='module')
def node(weights):
    with LiveNode(*parameters({'node.publish_tf': 'true'}),
                  outputs=TYPES.keys() - {'cloud'}) as started:
        yield started.ready()


@pytest.fixture(scope='module')
def scene(recording):
    """A person at 1.3 m, a life-size poster and a giant one."""
    return frames_of(recording)[0]


def outputs_for(node, frame):
    """The last message on each topic."""
    first, *_, last = node.results_of(node.messages(9, frame))
    assert wait_until(lambda: [image for image in node.heard['debug_image']
                               if stamp_of(image) >= stamp_of(first)])
    assert wait_until(lambda: node.heard['markers'][-1].markers[0].header == last.header)
    for name in ('rejected', 'detections_3d'):
        assert wait_until(lambda name=name: node.heard[name][-1].header == last.header)
    return {name: messages[-1] for name, messages in node.heard.items() if messages}


@pytest.mark.parametrize('topic', HASHES)
def test_types_hash_as_in_a_ros_installation(node, topic):
    name = node.probe.resolve_topic_name(topic)
    publisher, *_ = wait_until(lambda: node.probe.get_publishers_info_by_topic(name))
    if not hasattr(publisher, 'topic_type_hash'):
        pytest.skip('Humble has no type hashes')
    assert bytes(publisher.topic_type_hash.value).hex() == HASHES[topic]


def test_every_output_shows_the_person_and_the_poster(node, scene):
    heard = outputs_for(node, scene)
    (face,), (head,) = heard['detections'].detections, heard['detections_3d'].detections
    (hypothesis,) = face.results
    place = hypothesis.pose.pose.position
    assert (place.x, place.y, place.z) == pytest.approx((-0.3, -0.15, 1.3), abs=0.04)
    assert (head.id, head.bbox.center.position) == (face.id, place)
    assert 0.1 < head.bbox.size.x < head.bbox.size.y < 0.26
    assert 'surface' in [each.results[0].hypothesis.class_id
                         for each in heard['rejected'].detections]

    wipe, *markers = heard['markers'].markers
    texts = {marker.ns: marker for marker in markers if marker.text}
    assert wipe.action == wipe.DELETEALL
    assert face.id in texts['faces'].text
    assert '1.3' in texts['faces'].text
    assert any('surface' in marker.text for marker in markers)
    assert texts['faces'].color != texts['rejected'].color

    (transform,) = heard['/tf'].transforms
    assert transform.child_frame_id == f'{node.namespace[1:]}/face_{face.id}'
    assert transform.transform.translation.z == place.z
    picture, _ = decode_color(heard['debug_image'])
    assert 0 < (picture != scene.color).mean() < 0.2


def test_an_empty_frame_gives_empty_outputs_and_wipes_the_markers(node, scene):
    heard = outputs_for(node, replace(scene, color=scene.color * 0))
    assert not heard['detections'].detections
    assert [marker.action for marker in heard['markers'].markers] == [3]


def test_a_face_without_depth_is_marked_and_left_out_of_3d(node):
    heard = outputs_for(node, replace(person_frame(), depth=person_frame().depth * 0))
    (face,) = heard['detections'].detections
    assert [result.hypothesis.class_id for result in face.results] == ['face', 'unchecked']
    assert math.isnan(face.results[0].pose.pose.position.z)
    assert not heard['detections_3d'].detections


def test_diagnostics_hold_rates_delay_depth_and_each_filter(node, scene):
    node.results_of(node.messages(65, scene))
    periods = [{value.key: float(value.value) for value in array.status[0].values}
               for array in node.heard['/diagnostics']]
    values = max(periods, key=lambda values: values['color rate (Hz)'])
    assert min(values[f'{name} rate (Hz)'] for name in ('color', 'depth', 'result')) > 0
    assert 0 < values['mean delay (ms)'] <= values['max delay (ms)']
    assert 6 < values['depth noise at 2 m (mm)'] < 11
    assert values['valid depth share'] > 0.8
    assert periods[-1]['rejected by surface'] > 0
    assert {'dropped', 'time in relief (ms a frame)'} <= set(values)


def test_two_cameras_run_side_by_side(node, start_node, scene):
    other = start_node().ready()
    own, others = node.messages(9, scene), other.messages(9)
    node.advertise(own)
    node.heard['detections'].clear()
    assert other.results_of(others)[-1].detections[0].results[0].pose.pose.position.x > 0
    assert not node.heard['detections']
    assert node.results_of(own)[-1].detections[0].results[0].pose.pose.position.x < 0
