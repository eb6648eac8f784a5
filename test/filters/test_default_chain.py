"""Rendered people and pictures, at several ranges and with both kinds of sensor noise."""

from dataclasses import replace

import numpy as np
import pytest

import scenes
from depthface_ros.boxes import Box
from depthface_ros.demo.scene.meshes import block, ellipsoid, person
from depthface_ros.demo.scene.rendering import render, structured_light, time_of_flight
from depthface_ros.filters.base import Answer
from depthface_ros.pipeline.chain import FaceState, PluginLog, run_chain
from support import cached_pipeline, candidate, frames_of

SHOTS = [(0.7, time_of_flight), (1.5, structured_light), (2.5, time_of_flight),
         (3.8, structured_light)]


def judged(frame, box, score=0.99, **parameters):
    log = PluginLog()
    result = run_chain(cached_pipeline(**parameters).filters,
                       candidate(frame, box, score, **parameters), log)
    assert not log.errors
    return result


@pytest.mark.parametrize('name', scenes.PEOPLE)
def test_a_person_is_kept(name):
    for z, sensor in SHOTS:
        parts, box = scenes.PEOPLE[name](z)
        frame = render(parts, sensor)
        assert judged(frame, box).state is FaceState.CHECKED, z
        for drawn in (box, box.moved(5, 0), box.moved(-5, 3), box.scaled(0.85), box.scaled(1.2)):
            assert not judged(frame, drawn, score=0.7).filter, (z, drawn)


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
    parts, box = scenes.cut_out(2.5)
    frame = render(parts, time_of_flight)
    assert not judged(frame, box).filter
    assert judged(frame, box, **{'sensor.noise_growth': 0.0006}).filter == 'relief'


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
    assert surface.judge(candidate(frame, Box(458, 38, 490, 88))).answer is Answer.KEEP
