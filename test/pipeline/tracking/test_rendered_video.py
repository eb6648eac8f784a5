from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import scenes
import walkers
from depthface_ros import Pipeline
from depthface_ros.demo.scene.meshes import person, placed, pose, room
from depthface_ros.demo.scene.rendering import render, time_of_flight
from poses import FACING, direction_steps, mannequin_errors
from support import PERIOD_NS, frames_of, person_frame, shared_tool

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


def followed(shots):
    pipeline = Pipeline()
    return walkers.sightings(shots, [map(vars, pipeline.process(shot.frame).faces)
                                     for shot in shots])


def test_ids_hold_and_the_covariance_is_honest(proposer):
    shares, counts = [], []
    for name in ('a base that drives and turns', 'one leaves as another arrives',
                 'five who cross, under a swaying head'):
        shots = walkers.SCENES[name]()
        for video in (walkers.without_tf(shots), shots):
            seen = followed(video)
            assert walkers.identity_scores([(who, face['id']) for _, who, face in seen]) == (0, 1)
        shares.append(walkers.share_inside_ellipsoid(shots, seen))
        counts.append(len(seen))
    assert 0.9 <= np.average(shares, weights=counts) <= 0.99


def test_a_still_person_under_a_swaying_head_stands_still():
    shots = walkers.film(1.6, [walkers.walking((0.2, 0, 2))],
                         lambda t: pose(yaw=14 * np.sin(4 * t)), sensor=time_of_flight)
    for video in (shots, walkers.without_tf(shots)):
        seen = followed(video)[6:]
        errors = [np.linalg.norm(face['position'] - shots[i].truth[0]) for i, _, face in seen]
        assert np.percentile(errors, 95) < 0.02
        assert np.percentile([np.linalg.norm(face['velocity']) for *_, face in seen], 95) < 0.1


@pytest.mark.parametrize('velocity', [(1.2, 0, 0), (0, 0, -1), (-0.3, 0, 0.3)])
def test_a_walkers_speed_and_place_after_half_a_second(velocity):
    shots = walkers.film(0.8, [walkers.walking((-0.4, 0, 2.5), velocity)], scenery=room(4))
    seen = followed(walkers.without_tf(shots))[15:]
    assert len(seen) == 9
    for index, _, face in seen:
        assert np.linalg.norm(np.subtract(face['velocity'], velocity)) < 0.15 * np.linalg.norm(
            velocity)
        assert np.linalg.norm(face['position'] - shots[index].truth[0]) < 0.05


def test_orientation_follows_a_turn_with_little_lag():
    def roll(t):
        return np.interp(t, (0.3, 0.8), (-20, 20))

    shots = walkers.film(1.2, [lambda t: pose((0, 0, 1.2), roll=roll(t))], scenery=room(3))
    rolls = [(Rotation.from_quat(face['orientation']) * FACING.inv()).as_euler('YXZ', True)[2]
             for *_, face in followed(shots)]
    assert np.abs(rolls - roll(np.arange(36) / 30)).max() < 0.15 * 80


def test_pose_on_the_mannequin_and_its_steadiness_on_real_videos(shared):
    folder = shared / 'sensors/truedepth_mannequin_video'
    faces = [result.faces[0] for result in map(Pipeline().process, frames_of(folder))]
    assert mannequin_errors(folder, [face.orientation for face in faces]).max() <= 3.5
    for name in ('bonn_walk_video', 'tum_desk_video'):
        results = map(Pipeline().process, frames_of(shared / 'rgbd' / name))
        assert np.percentile(direction_steps(results), 95) <= 8


def test_a_partly_hidden_man_is_not_published_at_his_occluders_range(shared):
    results = list(map(Pipeline().process, frames_of(shared / 'rgbd/bonn_walk_video')))
    ranges = [face.position[2] for result in results[44:48] for face in result.faces
              if face.box.center[0] < 420]
    assert len(ranges) >= 2
    assert ranges == pytest.approx([1.74] * len(ranges), abs=0.15)


@pytest.mark.parametrize(('motion', 'frame'), [('turn', None), ('jerks', None), ('sway', None),
                                               ('sweep', None), ('glance', 55)])
def test_real_people_keep_their_ids_under_a_moving_head(shared, tmp_path, motion, frame):
    shared_tool('moving_head').write_moving(shared / 'rgbd/bonn_walk_video', tmp_path / 'bag',
                                            motion, frame)
    frames = frames_of(tmp_path / 'bag')
    # The scans fall on other frames for each start.
    for start in (0, 1) if frame is None else (0,):
        results = list(map(Pipeline().process, frames[start:]))
        assert len({face.id for result in results for face in result.faces}) == 2
        # For two seconds, one man is nearer than the other.
        assert len({(face.id, np.linalg.norm(face.position) > 1.6) for result in results[:60]
                    for face in result.faces if face.position}) == 2
