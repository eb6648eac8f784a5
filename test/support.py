"""Helpers for tests and benchmarks."""

import importlib
import json
import sys
import time
from dataclasses import replace
from functools import cache
from itertools import cycle
from pathlib import Path

import cv2
import numpy as np
from rosbags import rosbag2

from depthface_ros import Config, Pipeline
from depthface_ros.candidate import Candidate
from depthface_ros.demo.scene.meshes import person, placed, pose, room
from depthface_ros.demo.scene.rendering import KINECT, render
from depthface_ros.detectors import models
from depthface_ros.face import Detection
from depthface_ros.names import CAMERA_INFO, COMPRESSED_IMAGE
from depthface_ros.pipeline.chain import PluginLog, run_chain
from depthface_ros.recordings.frames import FrameReader, Selection
from depthface_ros.recordings.opening import open_recording
from depthface_ros.rgbd.noise import NoiseMeter
from depthface_ros.streams import store
from depthface_ros.streams.pairing import Sample

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / 'shared'
PERIOD_NS = 33_333_333
START_NS = 1000 * 10**9


def wait_until(condition, seconds=20.0):
    """The condition's value, as soon as it is true or the time is up."""
    deadline_s = time.monotonic() + seconds
    while not (value := condition()) and time.monotonic() < deadline_s:
        time.sleep(0.01)
    return value


def shared_tool(name):
    if str(SHARED / 'tools') not in sys.path:
        sys.path.append(str(SHARED / 'tools'))
    return importlib.import_module(name)


def labelled_sets():
    return sorted(path.parent for path in SHARED.glob('rgbd/*/labels.json'))


def frames_of(path):
    return [frame for frame, _ in FrameReader(open_recording(path), Selection(), Config().input)]


def read_jsonl(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def as_line(result):
    return {'stamp_ns': result.stamp_ns, 'faces': [vars(face) for face in result.faces]}


@cache
def cached_pipeline(**parameters):
    # Viola-Jones needs no model file, for tests that bring their own boxes.
    return Pipeline({'detector': 'viola_jones', **parameters})


def candidate(frame, box, score=1.0, landmarks=(), **parameters):
    return cached_pipeline(**parameters).candidates(frame, [Detection(box, score, landmarks)])[0]


def judged(frame, box, score=0.99, **parameters):
    """The filters' result for a box, with the noise that this frame alone shows."""
    pipeline, log = cached_pipeline(**parameters), PluginLog()
    noise = NoiseMeter(pipeline.config.sensor).update(frame)
    found = Candidate(Detection(box, score), frame, noise, pipeline.segmenter)
    result = run_chain(pipeline.filters, found, log)
    assert not log.errors
    return result


@cache
def person_frame():
    """One person at 1.5 m. Do not change it."""
    return render(placed(person(), pose((0.1, -0.1, 1.5))) + room(3))


def info_message(header=None, camera=KINECT, size=(640, 480), **fields):
    values = {'k': camera.matrix.ravel(), 'p': np.c_[camera.matrix, np.zeros(3)].ravel(),
              'width': size[0], 'height': size[1], **fields}
    return store.new_message(CAMERA_INFO, header=header or store.header(1, 'rgb'), **values)


def sample(stamp_ns, arrival_ns=0):
    image = store.image(store.header(int(stamp_ns), ''), np.zeros((1, 1), np.uint8), 'mono8')
    return Sample(image, int(arrival_ns))


def compressed_message(header, text, data):
    return store.new_message(COMPRESSED_IMAGE, header=header, format=text,
                             data=np.frombuffer(data, np.uint8))


def encoded(extension, pixels):
    return cv2.imencode(extension, pixels)[1].tobytes()


def transform_message(parent, child, xyz, quaternion=(0, 0, 0, 1), stamp_ns=1):
    stamped = store.new_message('geometry_msgs/msg/TransformStamped',
                                header=store.header(int(stamp_ns), parent), child_frame_id=child)
    move, turn = stamped.transform.translation, stamped.transform.rotation
    (move.x, move.y, move.z), (turn.x, turn.y, turn.z, turn.w) = xyz, quaternion
    return store.new_message('tf2_msgs/msg/TFMessage', transforms=[stamped])


def robot_transforms(frames, rate_hz=50, others=0, speed=0.5):
    """The TF of a base that drives ahead, with the camera 1.2 m up. /tf is 15 ms late."""
    mount = transform_message('base_link', 'rgb', (0, 0, 1.2), (-0.5, 0.5, -0.5, 0.5))
    entries = [('/tf_static', START_NS - 10**8, mount)]
    for at in range(START_NS - 10**8 + 7, START_NS + (frames + 1) * PERIOD_NS, 10**9 // rate_hz):
        x = speed * (at - START_NS) / 1e9
        message = transform_message('odom', 'base_link', (x, 0, 0), stamp_ns=at)
        for joint in range(others):
            message.transforms += transform_message('base_link', f'joint_{joint}', (0, 0, 1),
                                                    stamp_ns=at).transforms
        entries.append(('/tf', at + 15_000_000, message))
    return entries


def camera_messages(count=6, prefix='/camera', frame=None, start_ns=START_NS, frame_id='rgb'):
    """(topic, time, message) of a registered 30 Hz camera."""
    return video_messages([frame or person_frame()], count, prefix, start_ns, frame_id)


def video_messages(frames, count, prefix='/camera', start_ns=START_NS, frame_id='rgb'):
    """The same for a camera that shows these frames to and fro."""
    for index, frame in zip(range(count), cycle(frames + frames[-2:0:-1])):
        time_ns = start_ns + index * PERIOD_NS
        header = store.header(time_ns, frame_id)
        yield f'{prefix}/rgb/camera_info', time_ns, info_message(
            header, frame.camera, frame.color.shape[1::-1])
        yield f'{prefix}/rgb/image_raw', time_ns, store.image(header, frame.color, frame.encoding)
        yield f'{prefix}/depth/image_raw', time_ns, store.image(
            header, frame.depth, '16UC1' if frame.depth.dtype == np.uint16 else '32FC1')


def with_coarse_stamps(entries, tick_ns):
    """As a slow simulation clock or a driver with whole seconds stamps them."""
    return [(topic, at, replace(message, header=store.header(at // tick_ns * tick_ns, 'rgb')))
            for topic, at, message in entries]


def write_bag(path, entries, storage='MCAP', compression='NONE'):
    writer = rosbag2.Writer(path, version=8, storage_plugin=rosbag2.StoragePlugin[storage])
    writer.set_compression(rosbag2.CompressionMode[compression], rosbag2.CompressionFormat.ZSTD)
    connections = {}
    with writer:
        for topic, time_ns, message in entries:
            if topic not in connections:
                connections[topic] = writer.add_connection(topic, message.__msgtype__,
                                                           typestore=store.store())
            writer.write(connections[topic], time_ns, store.serialize(message))
    return path


def opencv_yunet(folder, width, height):
    """OpenCV's own YuNet. It reads only networks of a fixed size, so ours is given one."""
    import onnx

    model = onnx.load(models.locate('yunet_s_dynamic.onnx'))
    sizes = 1, 3, height + -height % 32, width + -width % 32
    for dimension, size in zip(model.graph.input[0].type.tensor_type.shape.dim, sizes, strict=True):
        dimension.dim_value = size
    onnx.save(model, folder / 'yunet.onnx')
    return cv2.FaceDetectorYN.create(str(folder / 'yunet.onnx'), '', (width, height), 0.6, 0.3)


def encode_rvl(image):
    """A plain, slow encoder, to check the vectorised decoder against."""
    nibbles = []

    def put(number):
        while True:
            number, low = divmod(number, 8)
            nibbles.append(low | (8 if number else 0))
            if not number:
                return

    pixels, at, previous = image.ravel().tolist(), 0, 0
    while at < len(pixels):
        for wants_zeros in (True, False):
            start = at
            while at < len(pixels) and (pixels[at] == 0) == wants_zeros:
                at += 1
            put(at - start)
        for value in pixels[start:at]:
            put(2 * (value - previous) if value >= previous else 2 * (previous - value) - 1)
            previous = value
    nibbles += [0] * (-len(nibbles) % 8)
    words = (np.reshape(nibbles, (-1, 8)) << np.arange(28, -1, -4)).sum(axis=1)
    return np.array([*image.shape[::-1], *words], '<u4').tobytes()
