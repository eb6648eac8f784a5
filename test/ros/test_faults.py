"""After each fault, at least 90% of the following good frames give a result."""

import math
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import cv2
import numpy as np
import pytest
from sensor_msgs.msg import Image

from depthface_ros import Config
from depthface_ros.streams import store
from live import LiveNode, parameters, stamp_of
from support import START_NS, person_frame, wait_until

GOOD = 20


@pytest.fixture(scope='module')
def shared_node(weights):
    with LiveNode(*parameters({'use_sim_time': 'true'}),
                  outputs=('detections', '/diagnostics')) as started:
        yield started.ready()


@pytest.fixture
def node(shared_node):
    """Each test leaves the parameters as it found them, even if it fails."""
    yield shared_node
    assert shared_node.set({'filters': list(Config().pipeline.filters)}).successful


def located(arrays):
    return sum(not math.isnan(face.results[0].pose.pose.position.z)
               for array in arrays for face in array.detections)


def assert_recovers(node, entries=None, **options):
    assert located(node.results_of(entries or node.messages(GOOD), **options)) >= 0.9 * GOOD


def without(entries, ending):
    return [entry for entry in entries if not entry[0].endswith(ending)]


def changed(entries, ending, **fields):
    return [(topic, at, replace(message, **fields) if topic.endswith(ending) else message)
            for topic, at, message in entries]


def restart(node):
    """Forget the calibration."""
    assert node.transition('deactivate')
    node.unplug_camera()
    assert node.transition('activate')


def test_a_bag_that_loops_with_unmatched_late_frames(node):
    assert_recovers(node, node.messages(GOOD, start_ns=START_NS))
    late = without(node.messages(8), 'depth/image_raw') + without(node.messages(8), 'rgb/image_raw')
    node.results_of(late)
    assert_recovers(node, node.messages(GOOD, start_ns=START_NS))


def test_a_paused_clock(node):
    clock = [('/clock', 0, store.new_message('rosgraph_msgs/msg/Clock',
                                             clock=store.header(5 * START_NS, '').stamp))]
    node.advertise(clock)
    node.play(clock)
    assert_recovers(node)
    assert node.status()[1]['results'] > 0


def test_a_camera_that_restarts_best_effort_at_another_resolution(node):
    assert_recovers(node)
    node.unplug_camera()
    frame = person_frame()
    larger = replace(frame, color=cv2.resize(frame.color, (960, 720)),
                     depth=cv2.resize(frame.depth, (960, 720), interpolation=cv2.INTER_NEAREST),
                     camera=frame.camera.scaled(1.5))
    assert_recovers(node, node.messages(GOOD, larger), reliable=False)
    place = node.heard['detections'][-1].detections[0].results[0].pose.pose.position
    assert (place.x, place.y, place.z) == pytest.approx((0.1, -0.1, 1.5), abs=0.04)
    node.unplug_camera()
    assert_recovers(node)


def test_camera_info_that_is_all_zero_then_comes_late_and_once(node):
    restart(node)
    zeros = node.results_of(changed(node.messages(6), 'camera_info', k=np.zeros(9), p=np.zeros(12)))
    assert {len(array.detections) for array in zeros} == {1}
    assert not located(zeros)
    node.status('only zeros')
    entries = node.messages(GOOD)
    assert_recovers(node, entries[:1] + without(entries, 'camera_info'))


@pytest.mark.parametrize(('fields', 'cause'), [
    ({'d': np.full(5, np.nan)}, 'NaN'), ({'width': 1280, 'height': 720}, 'aspect ratio'),
    ({'k': np.eye(3).ravel(), 'p': np.zeros(12)}, 'placeholder'),
    ({'width': 1280, 'height': 960}, 'principal point')])
def test_a_calibration_that_cannot_belong_to_the_image_is_declined(node, fields, cause):
    declined = node.results_of(changed(node.messages(6), 'camera_info', **fields))[1:]
    assert {len(array.detections) for array in declined} == {1}
    assert not located(declined)
    node.status(cause)
    assert_recovers(node)


def test_depth_in_a_wrong_unit_is_declined_until_the_unit_is_set(start_node):
    node = start_node(outputs=('detections', '/diagnostics')).ready()
    frame = replace(person_frame(), depth=person_frame().depth * np.uint16(10))
    declined = node.results_of(node.messages(6, frame))
    assert {len(array.detections) for array in declined} == {1}
    assert not located(declined)
    node.status('input.depth_unit_m')
    assert 'times too far' in node.log
    assert node.set({'input.depth_unit_m': 0.0001}).successful
    assert_recovers(node, node.messages(GOOD, frame))
    place = node.heard['detections'][-1].detections[0].results[0].pose.pose.position
    assert place.z == pytest.approx(1.5, abs=0.03)


@pytest.mark.parametrize('topic', ['rgb/image_raw', 'depth/image_raw'])
@pytest.mark.parametrize(('fault', 'says'), [({'data': np.zeros(100, np.uint8)}, '100 bytes'),
                                             ({'encoding': 'rainbow9'}, 'rainbow9')])
def test_a_malformed_image(node, topic, fault, says):
    entries = changed(node.messages(4), topic, **fault)
    node.advertise(entries)
    node.play(entries)
    node.status(says)
    assert_recovers(node)


def test_a_plugin_that_raises_abstains_and_is_named(node):
    assert node.set({'filters': ['raising', 'head_size']}).successful
    assert_recovers(node)
    node.status('the plugin raising raised ZeroDivisionError')
    assert node.log.count('the plugin raising') == 1


def test_when_depth_stops_results_go_on_unchecked(node):
    assert_recovers(node)
    arrays = node.results_of(without(node.messages(45), 'depth/image_raw'))
    assert len(arrays) >= 0.9 * 45
    assert arrays[-1].detections[0].results[1].hypothesis.class_id == 'unchecked'
    assert_recovers(node)


def test_stamps_far_apart_are_reported_with_the_parameter_to_change(node):
    entries = node.messages(40)
    shifted = [(topic, at, replace(message, header=store.header(at - 7 * 10**9, 'rgb'))
                if 'depth' in topic else message) for topic, at, message in entries]
    arrays = node.results_of(shifted)[-15:]
    assert (sum(len(array.detections) for array in arrays), located(arrays)) == (15, 0)
    message, _ = node.status('s apart')
    assert 'input.slop_s' in message
    assert_recovers(node)


def test_a_slow_detector_drops_and_counts_frames_and_takes_the_newest(start_node):
    node = start_node(*parameters({'detector': 'slow', 'search': 'full'}),
                      outputs=('detections', '/diagnostics')).ready()
    entries = node.messages(40)
    arrays = node.results_of(entries)
    assert len(arrays) < 15
    assert stamp_of(arrays[-1]) == entries[-1][1]
    assert node.status()[1]['dropped'] == 40 - len(arrays)


def test_frames_and_diagnostics_go_on_while_a_plugin_loads(node, tmp_path):
    with ThreadPoolExecutor(1) as pool:
        change = pool.submit(node.set, {'filters': ['loading'], 'loading.folder': str(tmp_path)})
        assert wait_until((tmp_path / 'begun').exists)
        try:
            assert_recovers(node)
            node.status()
            assert not change.done()
        finally:
            (tmp_path / 'done').touch()
        assert change.result().successful


def test_silence_names_the_missing_input_and_similar_topics(start_node):
    node = start_node(outputs=['/diagnostics']).ready()
    node.probe.create_publisher(Image, 'color/image_raw', 1)
    message, _ = node.status('nobody publishes', seconds=5)
    assert f'nobody publishes {node.namespace}/rgb/image_raw' in message
    assert f'{node.namespace}/color/image_raw' in message
    assert 'Similar topics' in node.log

    # A camera that starts late is not blamed at once.
    started_s = time.monotonic()
    node.probe.create_publisher(Image, 'rgb/image_raw', 1)
    node.status('though it has a publisher')
    assert time.monotonic() - started_s > 2


@pytest.mark.parametrize('number', [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_a_working_node_cleanly(start_node, number):
    node = start_node().ready()
    entries = node.messages(5)
    node.advertise(entries)
    node.play(entries)
    node.process.send_signal(number)
    assert wait_until(lambda: node.process.poll() is not None)
    assert node.process.returncode == 0
    assert 'Traceback' not in node.log
