import math
from dataclasses import replace

import cv2
import numpy as np
import pytest

from depthface_ros import DepthfaceError, Face, Frame, Pipeline, crop_face
from depthface_ros.boxes import Box
from depthface_ros.outputs.crops import TEMPLATE
from support import person_frame


@pytest.mark.parametrize('seed', range(10))
def test_five_point_alignment_puts_each_landmark_on_the_template(seed):
    random, image = np.random.default_rng(seed), np.zeros((600, 600, 3), np.uint8)
    turn = random.uniform(0.6, 3) * np.exp(1j * random.uniform(-math.pi, math.pi))
    points = (TEMPLATE - (56 + 56j)) * turn + (300 + 300j)
    for index, point in enumerate(points):
        cv2.circle(image, (int(point.real), int(point.imag)), round(4 * abs(turn)),
                   (40 * (index + 1),) * 3, -1)
    face = Face(Box(0, 0, 9, 9), 1, '1', True, tuple((p.real, p.imag) for p in points))
    crop = crop_face(Frame(image), face)
    assert crop.shape == (112, 112, 3)
    assert [crop[int(p.imag), int(p.real), 0] for p in TEMPLATE] == [40, 80, 120, 160, 200]


@pytest.mark.parametrize('align', ['five_point', 'eyes', 'upright'])
@pytest.mark.parametrize('turns', range(1, 4))
def test_a_crop_is_the_same_at_any_roll_of_the_camera(weights, turns, align):
    upright, turned = Frame(person_frame().color), Frame(np.rot90(person_frame().color, turns))
    crops = [crop_face(frame, Pipeline({'input.rotation': roll}).process(frame).faces[0], 99, align)
             for frame, roll in ((upright, 0), (turned, 90 * turns))]
    assert np.corrcoef(crops[0].ravel(), crops[1].ravel())[0, 1] > 0.9


def test_the_eyes_of_a_tilted_face_come_out_level(weights):
    frame = Frame(cv2.warpAffine(person_frame().color,
                                 cv2.getRotationMatrix2D((352, 210), 18, 1), (640, 480)))
    pipeline = Pipeline()
    crop = crop_face(frame, pipeline.process(frame).faces[0], 128, 'eyes')
    (x0, y0), (x1, y1) = pipeline.detector.detect(crop, 0.5)[0].landmarks[:2]
    assert abs(math.degrees(math.atan2(y1 - y0, x1 - x0))) < 4


def test_a_profile_whose_eyes_cross_is_not_turned_over():
    frame = Frame(person_frame().color)
    face = Face(Box(330, 180, 380, 240), 1, '1', True, ((372, 200), (370, 201), (378, 210)))
    assert (crop_face(frame, face, 64, 'eyes') == crop_face(frame, face, 64, 'upright')).all()


def test_a_box_is_centred_and_padded_with_black_and_needs_no_landmarks():
    frame, face = Frame(np.full((90, 90, 3), 200, np.uint8)), Face(Box(0, 0, 32, 64), 1, '1', True)
    for align in ('eyes', 'upright'):
        crop = crop_face(frame, face, 32, align)
        assert crop[16, :, 0].tolist() == [0] * 8 + [200] * 16 + [0] * 8
    with pytest.raises(DepthfaceError, match='needs landmarks'):
        crop_face(frame, face)
    with pytest.raises(DepthfaceError, match='align must be'):
        crop_face(frame, replace(face, roll=1), align='level')
