"""Real frames through the node."""

import math
import subprocess
import sys
from dataclasses import replace
from itertools import takewhile

import pytest
from tf2_msgs.msg import TFMessage

from depthface_ros import Pipeline
from depthface_ros.demo.scene.rendering import KINECT
from depthface_ros.recordings.opening import open_recording
from depthface_ros.recordings.topics import CameraTopics, find_topics
from depthface_ros.streams import store
from live import box_of, parameters, remapped, stamp_of
from support import (
    PERIOD_NS,
    START_NS,
    as_line,
    frames_of,
    info_message,
    robot_transforms,
    shared_tool,
    transform_message,
    video_messages,
    wait_until,
    with_coarse_stamps,
)


def played(start_node, folder, style_name, count=None, slowed=1):
    make_bag = shared_tool('make_bag')
    style = make_bag.STYLES[style_name]
    node = start_node(*remapped(
        color=style.colour_topic.removesuffix('/compressed'), color_info=style.info_topic,
        depth=style.depth_topic.removesuffix('/compressedDepth'),
        depth_info=style.depth_info_topic))
    frames = frames_of(folder)[:count]
    entries = sorted(takewhile(lambda entry: entry[1] < frames[-1].stamp_ns + PERIOD_NS / 2,
                               make_bag.recording(folder, style, make_bag.Messages(False), 0)),
                     key=lambda entry: entry[1])
    node.ready().advertise(entries)
    node.play((topic, at * slowed, message) for topic, at, message in entries)
    return frames, node.settled(len(frames))


def test_headers_and_boxes_match_the_python_api(start_node, shared):
    frames, arrays = played(start_node, shared / 'rgbd/bonn_walk_video', 'xtion')
    assert len(arrays) >= 0.9 * len(frames)
    by_stamp, pipeline = {frame.stamp_ns: frame for frame in frames}, Pipeline()
    for array in arrays:
        faces = pipeline.process(by_stamp[stamp_of(array)]).faces
        assert array.header.frame_id == 'camera_rgb_optical_frame'
        assert [each.id for each in array.detections] == [face.id for face in faces]
        for detection, face in zip(array.detections, faces, strict=True):
            assert detection.header == array.header
            assert detection.results[0].hypothesis.class_id == 'face'
            assert box_of(detection) == pytest.approx(face.box, abs=0.01)


@pytest.mark.parametrize('style', ['compressed', 'unregistered', 'kinect1'])
def test_a_drivers_style_scores_like_the_plain_one(start_node, shared, style):
    folder, score = shared / 'rgbd/bonn_walk_video', shared_tool('score').score
    # Slowly, so that a busy machine drops none: results with no stamp are known by their order.
    frames, arrays = played(start_node, folder, style, count=20, slowed=2)
    live = score(folder, [
        {'stamp_ns': frame.stamp_ns,
         'faces': [{'box': box_of(each), 'score': each.results[0].hypothesis.score}
                   for each in array.detections]}
        for frame, array in zip(frames, arrays, strict=True)])
    pipeline = Pipeline()
    plain = score(folder, [as_line(pipeline.process(frame)) for frame in frames])
    assert (live['found'], live['false']) == pytest.approx((plain['found'], plain['false']), abs=2)
    assert not any(math.isnan(array.detections[0].results[0].pose.pose.position.z)
                   for array in arrays[1:] if array.detections)


@pytest.mark.parametrize('index', [0, 1])
def test_a_real_bag_played_into_the_node_gives_its_face_a_position(start_node, shared, index):
    bag = sorted(shared.glob('bags/*.bag'))[index]
    node = start_node(*remapped(**vars(find_topics(open_recording(bag), CameraTopics())))).ready()
    subprocess.run([sys.executable, '-m', 'depthface_ros', 'play', bag], check=True, timeout=60)
    (array,) = node.settled(1)
    assert 1.6 < array.detections[0].results[0].pose.pose.position.z < 2.2


@pytest.mark.parametrize('tick_ns', [10**9, 10**12])
def test_repeated_stamps_find_the_faces_that_exact_ones_do(start_node, shared, tick_ns):
    folder, node = shared / 'rgbd/bonn_walk_video', start_node().ready()
    frames = frames_of(folder)
    entries = with_coarse_stamps(video_messages(frames, len(frames), node.namespace), tick_ns)
    arrays = node.results_of([(topic, 2 * at, message) for topic, at, message in entries])
    lines = [{'stamp_ns': frame.stamp_ns, 'faces': [
        {'box': box_of(each), 'score': 1} for each in array.detections
        if each.results[0].pose.pose.position.z > 0]}
        for frame, array in zip(frames, arrays, strict=True)]
    assert shared_tool('score').score(folder, lines)['found'] >= 0.95 * 73


@pytest.mark.parametrize('source', ['latched beside volatile', 'volatile', '/tf'])
def test_the_depth_cameras_pose_comes_from_any_tf(start_node, source):
    node = start_node()
    mount = transform_message('rgb', 'ir', (0, 0, 0.5))
    other = transform_message('a', 'b', (0, 0, 0))
    volatile = node.probe.create_publisher(TFMessage, '/tf_static', 1)
    if source == 'latched beside volatile':
        node.advertise([('/tf_static', 0, mount)], wait=False)
        node.play([('/tf_static', 0, mount)])
    node.ready()
    assert wait_until(volatile.get_subscription_count)
    entries = [(topic, at, replace(message, header=store.header(at, 'ir')) if 'depth' in topic
                else message) for topic, at, message in node.messages(12)]
    info = info_message(camera=replace(KINECT, fx=535, fy=535))
    entries.insert(0, (f'{node.namespace}/depth/camera_info', entries[0][1], info))
    if source == '/tf':
        entries.insert(0, ('/tf', entries[0][1], mount))
    node.advertise(entries)
    volatile.publish(store.serialize(mount if source == 'volatile' else other))
    (face,) = node.results_of(entries)[-1].detections
    assert face.results[0].pose.pose.position.z == pytest.approx(2, abs=0.05)


def test_results_follow_tf_into_the_target_frame_and_go_on_when_it_stops(start_node):
    node = start_node(*parameters({'target_frame': 'odom'}),
                      outputs=('detections', 'detections_3d', '/diagnostics')).ready()
    entries = sorted(node.messages(45) + robot_transforms(15), key=lambda entry: entry[1])
    assert len(node.results_of(entries)) >= 40
    assert wait_until(lambda: stamp_of(node.heard['detections_3d'][-1]) == entries[-1][1])
    by_stamp = {stamp_of(array): array for array in node.heard['detections_3d']}
    early, late = by_stamp[START_NS + 12 * PERIOD_NS], by_stamp[entries[-1][1]]
    place = early.detections[0].bbox.center.position
    assert (early.header.frame_id, late.header.frame_id) == ('odom', 'rgb')
    assert (place.x, place.y, place.z) == pytest.approx((1.7, -0.1, 1.3), abs=0.03)
    assert early.detections[0].id == late.detections[0].id
    node.status("target_frame 'odom'")
