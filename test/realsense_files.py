"""A .db3 in the form that the RealSense SDK 2.58 and 2.59 write."""

import sqlite3
from contextlib import closing

import cv2
import numpy as np

from depthface_ros import Camera
from depthface_ros.demo.scene.meshes import person, placed, pose, room
from depthface_ros.demo.scene.rendering import render
from depthface_ros.recordings.bag import zstd
from depthface_ros.rgbd.poses import inverse
from depthface_ros.streams import store
from support import PERIOD_NS, compressed_message, encoded, person_frame

DEPTH, COLOR = '/device_0/sensor_0/Depth_0', '/device_0/sensor_1/Color_0'
#: Far larger than a real camera's, so that a wrong direction misses the head.
TO_COLOR = pose((0.1, 0, 0), yaw=8)


def entries(is_new, depth_clock_ns):
    seen = render(placed(placed(person(), pose((0.1, -0.1, 1.5))) + room(3), inverse(TO_COLOR)),
                  camera=Camera(390, 390, 331, 242)).depth * np.uint16(10)
    color = person_frame().color

    def text(topic, words):
        return topic, 0, store.new_message('std_msgs/msg/String', data=words)

    yield text('/device_0/sensor_0/option/Depth_Units/value', '0.000100')
    for stream, lens, at in ((DEPTH, 'fx=390;ppx=331;fy=390;ppy=242', np.eye(4)),
                             (COLOR, 'fx=525;ppx=319.5;fy=525;ppy=239.5', TO_COLOR)):
        yield text(f'{stream}/camera_info',
                   f'width=640;height=480;{lens};model=Brown Conrady;coeffs=0,0,0,0,0')
        yield text(f'{stream}/tf/ref_1', f'rotation={",".join(map(str, at[:3, :3].T.ravel()))};'
                                         f'translation={",".join(map(str, at[:3, 3]))}')
    for time_ns in range(4000, 4 * PERIOD_NS, PERIOD_NS):
        depth_header, header = (store.header(time_ns + lead, '0') for lead in (depth_clock_ns, 0))
        if is_new:
            yield f'{DEPTH}/image/data/compressedDepth', time_ns, compressed_message(
                depth_header, '16UC1; compressedDepth png', bytes(12) + encoded('.png', seen))
            yield f'{COLOR}/image/data/compressed', time_ns, compressed_message(
                header, 'rgb8; png compressed bgr8', encoded('.png', color))
        else:
            yield f'{DEPTH}/image/data', time_ns, store.image(depth_header, seen, 'mono16')
            yield f'{COLOR}/image/data', time_ns, store.image(header, color[..., ::-1], 'rgb8')
            yield '/device_0/sensor_0/Infrared_1/image/data', time_ns, store.image(
                depth_header, cv2.cvtColor(color, cv2.COLOR_BGR2GRAY), '8UC1')


def realsense_db3(path, is_new, depth_clock_ns=0):
    with closing(sqlite3.connect(path)) as database, database:
        database.executescript(
            'CREATE TABLE topics(id INTEGER PRIMARY KEY, name UNIQUE, type, serialization_format, '
            'offered_qos_profiles); CREATE TABLE messages(id INTEGER PRIMARY KEY, topic_id, '
            'timestamp, data)')
        for topic, time_ns, message in entries(is_new, depth_clock_ns):
            data = store.serialize(message)
            database.execute("INSERT OR IGNORE INTO topics VALUES (NULL, ?, ?, 'cdr', '')",
                             (topic, message.__msgtype__))
            database.execute(
                'INSERT INTO messages SELECT NULL, id, ?, ? FROM topics WHERE name = ?',
                (time_ns, data if is_new else zstd.compress(data), topic))
    return path
