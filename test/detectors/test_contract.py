"""What every detector promises, with its real weights."""

import sys
from functools import cache

import cv2
import numpy as np
import pytest

from depthface_ros import Config, Pipeline, plugins
from depthface_ros.boxes import Box
from depthface_ros.demo.scene.meshes import portrait
from depthface_ros.errors import ConfigError, ModelError
from support import frames_of, opencv_yunet, person_frame

FACE = Box(180, 66, 268, 174)


@cache
def build(name):
    return plugins.installed('detectors')[name](Config().settings(name))


@pytest.fixture(params=plugins.installed('detectors'))
def name(request, weights):
    if request.param in ('ssd', 'mtcnn', 'yunet'):
        request.getfixturevalue('shared')
    if request.param == 'hog':
        pytest.importorskip('dlib')
    return request.param


def detect(name, image):
    return build(name).detect(image, build(name).settings.threshold)


@pytest.mark.parametrize(('scale', 'x', 'y', 'grey'), [
    (0.6, 10, 300, False), (1, 330, 20, False), (1, 150, 110, True), (1.9, 40, 10, False)])
def test_a_known_face_is_found_where_it_is(name, scale, x, y, grey):
    head = cv2.resize(portrait()[:230, 100:350], None, fx=scale, fy=scale)
    image = np.full((477, 635, 3), 150, np.uint8)
    image[y:y + head.shape[0], x:x + head.shape[1]] = head
    if grey:
        image = cv2.cvtColor(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
    (found,) = detect(name, image)
    assert found.box.iou(Box(*np.multiply(FACE.moved(-100, 0), scale)).moved(x, y)) > 0.55
    assert 0.5 <= found.score <= 1
    if found.landmarks:
        eyes = (np.array([[204, 101], [247, 104]]) - (100, 0)) * scale + (x, y)
        assert np.abs(np.array(found.landmarks[:2]) - eyes).max() < 8 * scale


@pytest.mark.parametrize('shape', [(240, 320), (1, 1), (7, 500), (20, 20)])
def test_empty_and_tiny_images_hold_no_face(name, shape):
    assert detect(name, np.zeros((*shape, 3), np.uint8)) == []


def test_the_face_outranks_whatever_else_is_proposed(name):
    found = build(name).detect(portrait(), 0.05)
    assert [d.score for d in found] == sorted((d.score for d in found), reverse=True)
    assert found[0].box.iou(FACE) > 0.5


@pytest.mark.parametrize('search', ['guided', 'full'])
def test_the_default_filters_work_with_each(name, search, recording):
    pipeline = Pipeline({'detector': name, 'search': search})
    for frame in frames_of(recording)[:2]:
        result = pipeline.process(frame)
        (face,) = result.faces
        assert face.position[2] == pytest.approx(1.3, abs=0.03)
        assert (face.orientation is None) == (name in ('hog', 'ssd', 'viola_jones'))
        assert len(result.rejected) >= 1


@pytest.mark.skipif(tuple(map(int, cv2.__version__.split('.')[:2])) < (4, 8),
                    reason="OpenCV's FaceDetectorYN reads this model from 4.8")
def test_yunet_matches_opencv(shared, tmp_path):
    pytest.importorskip('onnx')
    reference = opencv_yunet(tmp_path, 640, 480)
    compared = 0
    for frame in frames_of(shared / 'rgbd/bonn_crowd_pictures')[::3]:
        ours, theirs = detect('yunet', frame.color), reference.detect(frame.color)[1]
        for found, row in zip(ours, [] if theirs is None else theirs, strict=True):
            assert found.box == pytest.approx((*row[:2], *row[:2] + row[2:4]), abs=0.05)
            assert np.ravel(found.landmarks) == pytest.approx(row[4:14], abs=0.05)
            compared += 1
    assert compared > 15


@pytest.mark.parametrize(('detector', 'field', 'expected'), [
    ('yunet', 'model', 'YuNet'), ('ssd', 'model', 'RFB-320'), ('mtcnn', 'pnet', 'P-Net')])
def test_a_network_of_the_wrong_kind_is_refused(weights, detector, field, expected):
    with pytest.raises(ModelError, match=f'expected .*{expected}'):
        Pipeline({'detector': detector, f'{detector}.{field}': str(weights)})


def test_any_onnx_path_is_taken_and_other_files_are_not(weights):
    assert Pipeline({'retinaface.model': str(weights)}).process(person_frame()).faces
    for parameters in ({'retinaface.model': __file__}, {'retinaface.model': 'absent.onnx'},
                       {'detector': 'viola_jones', 'viola_jones.cascade': __file__}):
        with pytest.raises(ModelError, match='expected'):
            Pipeline(parameters)


def test_a_missing_provider_is_an_error(weights):
    with pytest.raises(ConfigError, match=r'MIGraphXExecutionProvider.*CPUExecutionProvider'):
        Pipeline({'retinaface.providers': ['MIGraphXExecutionProvider', 'CPUExecutionProvider']})


def test_a_missing_extra_names_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, 'dlib', None)
    with pytest.raises(ConfigError, match='pip install dlib'):
        Pipeline({'detector': 'hog'})
