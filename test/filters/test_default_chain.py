"""Rendered people and pictures, at several ranges and with both kinds of sensor noise."""

from dataclasses import replace

import numpy as np
import pytest

import scenes
from depthface_ros import Pipeline
from depthface_ros.boxes import Box
from depthface_ros.demo.scene.meshes import block, ellipsoid, person, placed, pose, room
from depthface_ros.demo.scene.rendering import render, stereo, structured_light, time_of_flight
from depthface_ros.pipeline.chain import FaceState
from support import cached_pipeline, candidate, frames_of, judged

SHOTS = [(0.7, time_of_flight), (1.5, structured_light), (2.5, time_of_flight),
         (3.8, structured_light)]


@pytest.mark.parametrize('name', scenes.PEOPLE)
def test_a_person_is_kept(name):
    for z, sensor in SHOTS:
        parts, box = scenes.PEOPLE[name](z)
        frame = render(parts, sensor)
        for drawn in (box, box.moved(5, 0), box.moved(-5, 3), box.scaled(0.85), box.scaled(1.2)):
            assert not judged(frame, drawn, score=0.7).filter, (z, drawn)


@pytest.mark.parametrize('name', scenes.PEOPLE)
def test_a_person_is_kept_far_away_and_with_stereo_noise(name):
    for z, sensor in ((5, time_of_flight), (5.5, structured_light), (0.6, stereo), (1.8, stereo),
                      (3, stereo)):
        parts, box = scenes.PEOPLE[name](z)
        assert not judged(render(parts, sensor), box, 0.85).filter, z


# With a flat book over half of the face, depth cannot rule out a picture.
@pytest.mark.parametrize('name', [name for name in scenes.PEOPLE if name != 'behind_a_book'])
def test_a_near_person_is_checked(name):
    for z, sensor in SHOTS[:2]:
        parts, box = scenes.PEOPLE[name](z)
        assert judged(render(parts, sensor), box).state is FaceState.CHECKED, z


@pytest.mark.parametrize('name', scenes.PICTURES | scenes.HARD_PICTURES)
def test_no_picture_is_checked(name):
    for z, sensor in (*SHOTS, (2.2, structured_light), (4.3, time_of_flight), (5.4, time_of_flight),
                      (1.3, stereo), (2.4, stereo)):
        parts, box = (scenes.PICTURES | scenes.HARD_PICTURES)[name](z)
        assert judged(render(parts, sensor), box).state is not FaceState.CHECKED, z


@pytest.mark.parametrize('z', [0.7, 1.5, 2.2, 2.7])
def test_a_standee_is_rejected(z):
    parts, box = scenes.HARD_PICTURES['standee'](z)
    assert judged(render(parts), box).filter == 'relief'


def test_the_segment_is_the_person_apart_from_occluder_and_background():
    parts, box = scenes.PEOPLE['behind_a_monitor'](2)
    depths = candidate(render(parts + placed(person(), pose((0.42, 0, 2)))), box).body
    assert len(depths) > 10
    assert np.abs(depths - (0, 0, 2.05)).max(axis=0) == pytest.approx((0, 0, 0), abs=0.16)


@pytest.mark.parametrize('name', scenes.PICTURES)
def test_a_picture_is_rejected(name):
    for z, sensor in SHOTS:
        parts, box = scenes.PICTURES[name](z)
        assert judged(render(parts, sensor), box).filter, z


@pytest.mark.parametrize('sensor', [structured_light, time_of_flight])
def test_a_cutout_is_rejected_where_depth_can_show_it(sensor):
    for z, yaw in ((0.6, 0), (1.0, 25), (1.6, 0)):
        parts, box = scenes.cut_out(z, yaw=yaw)
        assert judged(render(parts, sensor), box).filter == 'relief'


def test_a_quieter_sensor_tells_a_cutout_further_away():
    parts, box = scenes.cut_out(3)
    frame = render(parts, time_of_flight)
    assert not judged(render(parts), box).filter
    assert not judged(frame, box, **{'sensor.measure': False}).filter
    assert judged(frame, box).filter == 'relief'


def test_a_person_is_kept_whatever_is_wrong_with_the_depth():
    parts, box = scenes.scene(person(), 1.5)
    frame, random = render(parts), np.random.default_rng(0)
    noise = random.normal(0, 30, frame.depth.shape)
    for depth in (frame.depth * (frame.depth > 2000), frame.depth * (noise > 0),
                  np.clip(frame.depth + noise, 0, None), np.roll(frame.depth, 15, axis=1)):
        assert not judged(replace(frame, depth=depth.astype(np.uint16)), box, 0.7).filter
    assert judged(replace(frame, depth=frame.depth * 0), box).state is FaceState.UNCHECKED


def test_clutter_needs_a_weak_score_and_level_surroundings():
    parts, box = scenes.scene([ellipsoid((0.07, 0.09, 0.05), (0, 0, 0.05), scenes.GREY),
                               block((1, 1, 0.1), (0, 0, 0.11), scenes.GREY)], 1.2)
    frame = render(parts, time_of_flight)
    frame.depth[:, :290] += 500
    assert judged(frame, box, 0.6).filter == 'clutter'
    assert not judged(frame, box, 0.99).filter


def test_stale_depth_spares_a_person_who_has_moved_but_not_a_poster():
    def stale(parts):
        return replace(render(parts), stamp_ns=10**9, depth_stamp_ns=75 * 10**7)

    _, box_now = scenes.scene(person(), 1.5, x=0.35)
    earlier = stale(scenes.scene(person(), 1.5)[0])
    assert judged(replace(earlier, depth_stamp_ns=None), box_now).filter
    assert judged(earlier, box_now).state is FaceState.STALE_DEPTH
    parts, box = scenes.PICTURES['on_a_wall'](2.5)
    assert judged(stale(parts), box).filter == 'surface'


def test_a_real_profile_whose_box_fits_within_the_side_of_its_head_is_kept(shared):
    frame = frames_of(shared / 'rgbd/bonn_crowd_stills')[39]
    surface = cached_pipeline().filters['surface']
    assert surface.judge(candidate(frame, Box(458, 38, 490, 88))).value < 0.8


def test_a_real_profile_is_kept_wherever_its_box_lies(shared):
    frame, random = frames_of(shared / 'rgbd/bonn_crowd_stills')[78], np.random.default_rng(0)
    box = min((face.box for face in Pipeline().process(frame).faces), key=lambda box: box.area)
    for shift in random.normal(0, 0.04 * box.longer_side, (60, 4)):
        assert not judged(frame, Box(*(box + shift))).filter


def test_a_small_round_thing_at_the_edge_is_not_checked():
    frame = render([ellipsoid((0.025, 0.03, 0.025), (-0.47, 0, 0.8), (90, 120, 200)), *room(2)])
    assert judged(frame, Box(0, 220, 28, 260)).state is FaceState.UNCHECKED
