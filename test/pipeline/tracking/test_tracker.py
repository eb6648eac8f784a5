"""The tracker, with scripted detections."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from depthface_ros import Frame
from depthface_ros.demo.scene.meshes import pose
from depthface_ros.demo.scene.rendering import KINECT
from depthface_ros.errors import FrameError
from depthface_ros.filters.base import ABSTAIN, Filter, Verdict
from depthface_ros.pipeline.tracking.kalman import WANDER_M_PER_S, KalmanFilter
from depthface_ros.pipeline.tracking.orientation_filter import OrientationFilter
from depthface_ros.rgbd.poses import inverse
from scripted import marker, painted, scripted_pipeline

BLUE, YELLOW = (200, 60, 40), (40, 200, 200)


def seen(places, index, camera=None, shirt=BLUE, **options):
    """A frame of people at these places in the world. The wall is plain, so only TF shows turns."""
    camera = np.eye(4) if camera is None else camera
    points = [(inverse(camera) @ (*place, 1))[:3] for place in places]
    frame = painted([marker(*KINECT.pixel(point), point[2], shirt=shirt, **options)
                     for point in points if point[2] > 0.3], index, camera_pose=camera)
    frame.color[frame.depth == 5] = 128
    return frame


def ids(frames, pipeline=None):
    pipeline = pipeline or scripted_pipeline(search='full')
    return [[face.id for face in sorted(pipeline.process(frame).faces, key=lambda f: f.box.x0)]
            for frame in frames]


def glance(seconds):
    """The camera's pose on each frame: it looks ahead, away for this long, and ahead again."""
    yaws = np.r_[[0] * 5, 0:60:6, [60] * round(30 * seconds), 60:-1:-6]
    return [pose(yaw=yaw) for yaw in yaws]


@pytest.mark.parametrize('seed', range(5))
def test_the_filters_covariance_matches_its_errors(seed):
    random, seconds, noise = np.random.default_rng(seed), 1 / 30, np.diag([1e-4, 1e-4, 1e-2])
    position, velocity, distances = np.zeros(3), random.normal(size=3), []
    kalman = KalmanFilter(position, noise)
    for _ in range(600):
        velocity = velocity + random.normal(size=3) * WANDER_M_PER_S * seconds**0.5
        position = position + velocity * seconds
        kalman.predict(seconds)
        kalman.update(random.multivariate_normal(position, noise), noise)
        error = kalman.state[:3] - position
        distances.append(error @ np.linalg.solve(kalman.covariance[:3, :3], error))
    assert np.mean(distances) == pytest.approx(3, abs=0.8)


@pytest.mark.parametrize(('seconds', 'shirt', 'shift_m', 'same'), [
    (3, BLUE, 0, True), (9, BLUE, 0.2, True), (11, BLUE, 0, False), (3, YELLOW, 0, False),
    (3, BLUE, -1.4, False)])
def test_who_is_remembered_out_of_view(seconds, shirt, shift_m, same):
    cameras = glance(seconds)
    found = ids(seen([(0.3 + shift_m * (i > 20), 0, 2.5)], i, camera, shirt if i > 20 else BLUE)
                for i, camera in enumerate(cameras))
    assert (found[20], len(found[-1])) == ([], 1)
    assert (found[0] == found[-1]) == same


@pytest.mark.parametrize(('hidden', 'same'), [(25, True), (35, False)])
def test_time_in_view_and_unseen_ends_a_track(hidden, same):
    found = ids(seen([(0, 0, 2)] * (not 5 <= i < 5 + hidden), i) for i in range(6 + hidden))
    assert (found[0] == found[-1]) == same


def test_a_face_that_was_seen_once_does_not_claim_a_later_one():
    found = ids(seen([(0.05 * i, 0, 2)] * (i in (0, 15)), i) for i in range(16))
    assert (found[0], found[-1]) == (['1'], ['2'])


def test_a_sudden_turn_keeps_neighbours_apart_with_tf():
    people = [(-0.4, 0, 2), (0, 0, 2), (0.4, 0, 2)]
    found = ids(seen(people, i, pose(yaw=11 * (i // 4 % 2))) for i in range(16))
    assert found == [found[0]] * 16


@pytest.mark.parametrize('jump', [pose((3, 0, 1)), pose(yaw=90), pose((0.1, 0, 0)), None])
def test_tf_that_jumps_or_stops_changes_no_id_and_no_position(jump):
    pipeline = scripted_pipeline(search='full')
    faces = [pipeline.process(replace(seen([(0, 0, 2)], i),
                                      camera_pose=jump if i > 9 else np.eye(4))).faces[0]
             for i in range(20)]
    assert {face.id for face in faces} == {'1'}
    assert max(np.linalg.norm(np.subtract(face.position, (0, 0, 2))) for face in faces) < 0.03


def test_a_small_turn_in_tf_that_the_images_deny_is_not_believed():
    pipeline = scripted_pipeline(search='full')
    faces = [pipeline.process(painted([marker(320, 200)], i,
                                      camera_pose=pose(yaw=12 * (i > 9)))).faces[0]
             for i in range(14)]
    assert {face.id for face in faces} == {'1'}
    assert np.linalg.norm(faces[-1].velocity) < 0.05


def test_a_sudden_stop_is_followed():
    pipeline = scripted_pipeline(search='full')
    for index in range(24):
        x = 0.05 * min(index, 15) - 0.4
        (face,) = pipeline.process(seen([(x, 0, 2)], index)).faces
        assert (face.id, face.position[0]) == ('1', pytest.approx(x, abs=0.04))


def test_an_occluders_range_is_not_published_and_widens_the_covariance():
    pipeline, faces = scripted_pipeline(search='full'), []
    for index in range(20):
        frame = seen([(0, 0, 2)], index)
        frame.depth[200:280, 280:360] = 1.2 if index >= 10 else frame.depth[200:280, 280:360]
        faces += pipeline.process(frame).faces
    assert {face.id for face in faces} == {'1'}
    assert [face.position[2] for face in faces] == pytest.approx([2] * 20, abs=0.05)
    assert faces[-1].covariance[2][2] > 0.1**2 > 10 * faces[9].covariance[2][2]


def test_someone_who_comes_out_from_behind_another_is_not_put_at_their_range():
    pipeline, faces = scripted_pipeline(search='full'), []
    for index in range(19):
        frame = seen([(0, 0, 1.7)] * (not 3 <= index < 18), index)
        frame.depth[190:290, 270:370] = 1.15 if index >= 3 else frame.depth[190:290, 270:370]
        faces += pipeline.process(frame).faces
    assert (faces[-1].id, faces[-1].position[2]) == ('1', pytest.approx(1.7, abs=0.1))


def test_a_track_that_began_on_an_occluder_takes_the_faces_own_range():
    pipeline = scripted_pipeline(search='full')
    for index in range(6):
        frame = seen([(0, 0, 2)], index)
        frame.depth[200:280, 280:360] = 1.2 if index < 5 else frame.depth[200:280, 280:360]
        (face,) = pipeline.process(frame).faces
    assert (face.id, face.position[2]) == ('1', pytest.approx(2, abs=0.02))


def test_a_face_with_no_depth_keeps_its_id_when_depth_comes():
    pipeline = scripted_pipeline(search='full')
    frames = [seen([(0.02 * i, 0, 2)], i, side=35) for i in range(12)]
    faces = [pipeline.process(frame if i >= 6 else replace(frame, depth=None)).faces[0]
             for i, frame in enumerate(frames)]
    assert {face.id for face in faces} == {'1'}
    assert (faces[5].position, faces[5].velocity) == (None, None)
    assert faces[6].position[2] == pytest.approx(2, abs=0.02)


def test_frames_with_no_time_between_them_are_not_blended():
    pipeline = scripted_pipeline(search='full')
    faces = [pipeline.process(seen([(x, 0, 2)], 0)).faces[0] for x in (0, 0, 0.1)]
    assert (faces[-1].id, faces[-1].velocity) == ('1', None)
    assert faces[-1].position[0] == pytest.approx(0.1, abs=0.005)


class Scripted(Filter):
    def __init__(self, vouches):
        self.vouches, self.passes, self.positions = vouches, True, []

    def judge(self, candidate):
        self.positions.append((candidate.position, candidate.fixed_position))
        return ABSTAIN if self.passes is None else Verdict.keep_if(self.passes, 1)


def with_filter(vouches):
    pipeline = scripted_pipeline(search='full', **{'tracking.recheck_s': 0})
    pipeline.filters['scripted'] = Scripted(vouches)
    return pipeline, pipeline.filters['scripted']


def published(answers, vouches=True):
    (pipeline, scripted), found = with_filter(vouches), []
    for index, scripted.passes in enumerate(answers):
        found.append(len(pipeline.process(seen([(0, 0, 2)], index)).faces))
    return found


def test_one_frame_cannot_flip_a_settled_verdict_and_several_can():
    assert published([True] * 5 + [False] + [True] * 2) == [1] * 8
    assert published([False] * 5 + [True] + [False] * 2) == [0] * 8
    assert published([True] * 9 + [False] * 5)[-1] == 0
    assert published([False] * 9 + [True] * 5)[-1] == 1


def test_a_filter_that_does_not_vouch_acts_on_the_frame_that_it_is_asked_about():
    answers = [True] * 5 + [False, True, False, None]
    assert published(answers, vouches=False) == [1] * 5 + [0, 1, 0, 1]


def test_a_picture_stays_rejected_when_the_head_comes_back_to_it():
    pipeline, scripted = with_filter(vouches=True)
    for index, camera in enumerate(glance(3)):
        scripted.passes = False if index < 20 else None
        result = pipeline.process(seen([(0, 0, 2)], index, camera))
        assert not result.faces
    assert len(result.rejected) == 1


def test_filters_get_the_position_in_both_frames():
    pipeline, scripted = with_filter(vouches=False)
    pipeline.process(seen([(1.5, 0.2, 2)], 0, pose((1, 0, 0))))
    np.testing.assert_allclose(scripted.positions[0], [(0.5, 0.2, 2), (1.5, 0.2, 2)], atol=0.01)


@pytest.mark.parametrize('bad', [np.eye(3), 2 * np.eye(4), np.full((4, 4), np.nan), 'odom',
                                 np.diag([1, 1, -1, 1])])
def test_a_pose_that_is_no_rigid_motion_is_refused(bad):
    with pytest.raises(FrameError, match='camera_pose'):
        Frame(np.zeros((4, 4), np.uint8), camera_pose=bad)


def test_what_stands_in_front_of_a_picture_has_a_track_of_its_own():
    pipeline, scripted = with_filter(vouches=True)
    for index in range(8):
        scripted.passes = index >= 6
        result = pipeline.process(seen([(0, 0, 1.65 if scripted.passes else 2)], index, side=52))
    assert result.faces[0].position[2] == pytest.approx(1.65, abs=0.02)


def test_a_picture_that_is_raised_for_a_moment_does_not_take_the_persons_track():
    (pipeline, scripted), found = with_filter(vouches=True), []
    for index in range(12):
        scripted.passes = not 6 <= index < 10
        frame = seen([(0, 0, 2 if scripted.passes else 1.6)], index, side=50)
        found += [pipeline.process(frame)]
        assert len(pipeline._tracker.tracks) == (1 if index < 6 else 2)
    assert [[face.id for face in result.faces] for result in found[5:11]] == [
        ['1'], [], [], [], [], ['1']]


def test_a_short_gap_in_view_forgives_a_change_of_light():
    found = ids(seen([(0, 0, 2)] * (not 5 <= i < 14), i, shirt=BLUE if i < 5 else (200, 90, 60))
                for i in range(15))
    assert found[0] == found[-1]


def test_a_track_that_was_just_seen_wins_over_one_with_a_wide_gate():
    found = ids(seen([(0.14 * (i == 25), 0, 2), (0.3, 0, 2)][:2 if i < 5 else 1], i)
                for i in range(26))
    assert found[-1] == found[0][:1]


def test_a_newcomer_does_not_push_a_person_onto_the_track_of_one_who_is_hidden():
    places = [[(0, 0, 2), (0.45, 0, 2)]] * 5 + [[(0, 0, 2)]] * 9 + [[(-0.22, 0, 2), (0, 0, 2)]]
    found = ids(seen(each, i) for i, each in enumerate(places))
    assert found[-1][1] == found[0][0]


def test_a_person_who_fills_the_view_is_not_taken_for_a_turning_camera():
    pipeline, cloth = scripted_pipeline(search='full'), painted([]).color[:330, :330] * 2
    for index in range(16):
        frame = replace(seen([(0.01 * index, -0.25, 1)], index), camera_pose=None)
        left = 155 + round(5.25 * index)
        frame.color[190:, left:left + 330] = cv2.resize(cloth[::2, ::2], (330, 290),
                                                        interpolation=cv2.INTER_NEAREST)
        (face,) = pipeline.process(frame).faces
    assert face.velocity[0] == pytest.approx(0.3, abs=0.05)


def test_wild_landmarks_turn_a_head_only_a_little():
    smoother = OrientationFilter()
    for index in range(10):
        rotation = smoother.update(pose(yaw=90 * (index == 9))[:3, :3], (index + 1) * 33_333_333)
    assert np.degrees(np.arccos(rotation[0, 0])) < 5


def test_a_wild_first_pose_is_left_behind_with_no_overshoot():
    smoother, yaws = OrientationFilter(), []
    for index in range(90):
        rotation = smoother.update(pose(yaw=0 if index else 170)[:3, :3], (index + 1) * 33_333_333)
        yaws.append(np.degrees(np.arctan2(rotation[0, 2], rotation[0, 0])))
    assert np.abs(yaws[50:]).max() < 12
    assert min(np.sign(yaws[0]) * np.array(yaws)) > -20
