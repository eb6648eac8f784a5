import numpy as np
import pytest
import yaml

from depthface_ros.errors import RecordingError
from depthface_ros.recordings.opening import open_recording
from depthface_ros.recordings.topics import CameraTopics, find_topics
from depthface_ros.streams import store
from support import ROOT, compressed_message, info_message, write_bag

PRESETS = yaml.safe_load((ROOT / 'config/cameras.yaml').read_text())


def found(tmp_path, streams, **chosen):
    """Each stream is 'TOPIC [ENCODING[@FRAME]]'."""
    entries = []
    for stream in streams:
        topic, _, kind = stream.partition(' ')
        encoding, _, frame_id = kind.partition('@')
        header = store.header(1, frame_id or 'rgb')
        if topic.endswith('camera_info'):
            message = info_message(header)
        elif 'compressed' in topic:
            message = compressed_message(header, f'{encoding}; any', b'')
        else:
            message = store.image(header, np.zeros((1, 1), np.uint8), encoding)
        entries.append((topic, 1, message))
    recording = open_recording(write_bag(tmp_path / str(len(chosen)), entries))
    return tuple(vars(find_topics(recording, CameraTopics(**chosen))).values())


@pytest.mark.parametrize('name', sorted(set(PRESETS) - {'none'}))
def test_each_driver_is_found_on_the_topics_of_its_preset(tmp_path, name):
    topics = [f'/{PRESETS[name][role]}' if role in PRESETS[name] else ''
              for role in ('color', 'depth', 'color_info', 'depth_info')]
    streams = [f'{topics[0]} rgb8', f'{topics[1]} 16UC1', *filter(None, topics[2:])]
    assert found(tmp_path, streams) == tuple(topics)


def test_a_recording_of_everything_gives_colour_and_registered_raw_depth(tmp_path):
    assert found(tmp_path, [
        '/depth_cam/rgb/image_raw rgb8', '/depth_cam/rgb/image_raw/compressed rgb8',
        '/depth_cam/rgb/image_mono mono8', '/depth_cam/rgb/camera_info',
        '/depth_cam/ir/image_raw 16UC1@ir', '/depth_cam/depth/image_raw 16UC1@ir',
        '/depth_cam/depth/camera_info @ir', '/depth_cam/depth_registered/image_raw 16UC1',
        '/depth_cam/depth_registered/image_raw/compressed 16UC1', '/depthface/debug_image bgr8',
        '/webcam/image_raw rgb8@web', '/webcam/camera_info @web',
    ]) == ('/depth_cam/rgb/image_raw', '/depth_cam/depth_registered/image_raw',
           '/depth_cam/rgb/camera_info', '')


def test_two_cameras_are_listed_and_one_flag_chooses(tmp_path):
    streams = [f'/{side}/{name}@{side}' for side in ('front', 'back') for name in (
        'rgb/image_raw rgb8', 'depth/image_raw 16UC1', 'rgb/camera_info ')]
    with pytest.raises(RecordingError, match=r'(?s)2 cameras.*/back/rgb.*/front/rgb'):
        found(tmp_path, streams)
    assert found(tmp_path, streams, color='/front/rgb/image_raw') == (
        '/front/rgb/image_raw', '/front/depth/image_raw', '/front/rgb/camera_info', '')


def test_another_cameras_depth_is_never_taken(tmp_path):
    streams = ['/web/image_raw rgb8@web', '/kinect/rgb/image_raw rgb8', '/kinect/depth/image 32FC1']
    assert found(tmp_path, streams, color='/web/image_raw')[1] == ''
