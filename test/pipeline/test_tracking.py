from dataclasses import replace

import numpy as np
import pytest

import scenes
from depthface_ros import Pipeline
from depthface_ros.demo.scene.meshes import person, placed, pose, room
from depthface_ros.demo.scene.rendering import render
from support import PERIOD_NS, frames_of, person_frame

pytestmark = pytest.mark.usefixtures('weights')


def run(frames, parameters=None):
    pipeline = Pipeline(parameters)
    return [pipeline.process(replace(frame, stamp_ns=(i + 1) * PERIOD_NS))
            for i, frame in enumerate(frames)]


def ids_of_each_person(places):
    """`places` holds each person's pose on each frame."""
    frames = [
        render([part for where in poses for part in placed(person(), where)] + room(4), seed=i)
        for i, poses in enumerate(places)
    ]
    ids = [[] for _ in places[0]]
    for poses, result in zip(places, run(frames), strict=True):
        for face in result.faces:
            distances = [np.linalg.norm(where[:3, 3] - face.position) for where in poses]
            ids[np.argmin(distances)].append(face.id)
    return ids


@pytest.mark.parametrize('gap_m', [0.4, 1.0])
def test_crossing_walkers_keep_their_ids(gap_m):
    near, far = ids_of_each_person([(pose((x, 0, 1.6)), pose((-x, 0, 1.6 + gap_m)))
                                    for x in np.linspace(-0.5, 0.5, 28)])
    assert (len(set(near)), len(set(far)), len(set(near + far))) == (1, 1, 2)
    assert len(near) == 28
    assert 20 <= len(far) < 28


def test_ids_hold_while_the_camera_pans_at_one_radian_a_second():
    turns = np.r_[0, 0, 0:8, 8:-6:-1] / 30
    people = pose((-0.45, 0, 2.5)), pose((0, 0, 2.5)), pose((0.45, 0, 2.6))
    ids = ids_of_each_person([[pose(yaw=np.degrees(turn)) @ where for where in people]
                              for turn in turns])
    assert [len(set(each)) for each in ids] == [1, 1, 1]
    assert [len(each) for each in ids] == [len(turns)] * 3


def test_a_face_is_published_on_just_the_frames_that_show_it():
    seen, empty = person_frame(), render(room(3))
    results = run([seen, seen, empty, empty, seen])
    assert [[face.id for face in r.faces] for r in results] == [['1'], ['1'], [], [], ['1']]


@pytest.mark.parametrize(('later_s', 'same'), [(0.9, True), (1.1, False), (-0.1, False)])
def test_a_gap_or_time_going_back_clears_the_tracks(later_s, same):
    pipeline = Pipeline()
    first, second = (pipeline.process(replace(person_frame(), stamp_ns=int(s * 1e9))).faces[0].id
                     for s in (5, 5 + later_s))
    assert (first == second) is same


def test_a_poster_does_not_flicker_in_when_its_depth_drops_out():
    poster = render(scenes.PICTURES['on_a_wall'](1.5)[0])
    frames = [poster, poster, replace(poster, depth=poster.depth * 0), replace(poster, depth=None)]
    assert [(len(r.faces), len(r.rejected)) for r in run(frames)] == [(0, 1)] * 4
    assert len(run(frames, {'tracking.use_evidence': False})[2].faces) == 1


def test_a_rejection_does_not_outlive_its_depth_for_long():
    poster = render(scenes.PICTURES['on_a_wall'](1.5)[0])
    (face,) = run([poster] + [replace(poster, depth=None)] * 35)[-1].faces
    assert not face.checked


@pytest.mark.parametrize('has_depth', [True, False])
def test_a_person_before_a_poster_does_not_inherit_its_rejection(has_depth):
    wall = scenes.PICTURES['on_a_wall'](2.0)[0]
    covered = render(wall + placed(person(), pose((0, 0, 1.78))))
    results = run([render(wall)] * 5 + [covered if has_depth else replace(covered, depth=None)])
    assert [len(result.faces) for result in results] == [0] * 5 + [1]


def test_a_picture_raised_before_a_face_does_not_inherit_its_pass():
    results = run([render(scenes.scene(person(), 1.8)[0])] * 3
                  + [render(scenes.PICTURES['held'](1.5)[0])] * 2)
    assert [len(result.faces) for result in results] == [1, 1, 1, 0, 0]


def test_two_real_walkers_keep_their_ids_as_one_passes_before_the_other(shared):
    pipeline = Pipeline()
    results = [pipeline.process(frame) for frame in frames_of(shared / 'rgbd/bonn_walk_video')]
    before, after = ([face.id for face in sorted(results[index].faces, key=lambda f: f.position[2])]
                     for index in (20, 55))
    assert before == after
    assert len(after) == 2
