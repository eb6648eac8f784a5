from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import scenes
from depthface_ros import Camera, Frame, Pipeline
from depthface_ros.demo.scene.meshes import person, placed, pose, room
from depthface_ros.demo.scene.rendering import face_box, render, structured_light, time_of_flight
from depthface_ros.pipeline import head_position
from depthface_ros.pipeline.head_orientation import head_rotation
from support import candidate, person_frame

pytestmark = pytest.mark.usefixtures('weights')

# Faces the camera: x along -z, the person's left along x, and up along -y.
FACING = np.array([[0, 1, 0], [0, 0, -1], [-1, 0, 0]])


def located(frame, box):
    found = candidate(frame, box)
    shape = head_position.segment_shape(found, found.range_m)
    return np.add(found.position, shape.offset)


@pytest.mark.parametrize('sensor', [structured_light, time_of_flight])
@pytest.mark.parametrize('z', [0.5, 1, 2, 3, 4])
def test_position_and_extent_are_within_3_cm(z, sensor):
    truth = (0.15 * z, -0.1 * z, z)
    frame = render(placed(person(), pose(truth)) + room(z + 1), sensor)
    (face,) = Pipeline().process(frame).faces
    assert np.linalg.norm(np.subtract(face.position, truth)) < 0.03
    assert face.extent[:2] == pytest.approx((0.145, 0.19), abs=0.04)


@pytest.mark.parametrize('filling_mm', [0, 3000])
def test_position_stays_on_the_head_when_the_centre_is_not(filling_mm):
    parts, box = scenes.scene(person(), 1.5)
    frame = render(parts)
    frame.depth[222:258, 304:336] = filling_mm
    assert located(frame, box) == pytest.approx((0, 0, 1.5), abs=0.04)
    assert located(render(parts), box.moved(0.55 * box.width, 0))[2] == pytest.approx(1.5, abs=0.05)


def test_position_allows_for_the_lens():
    camera, where = Camera(525, 525, 319.5, 239.5, (0.4, 0, 0, 0, 0)), pose((0.9, 0.5, 2))
    frame = render(placed(person(), where) + room(3), camera=camera)
    assert located(frame, face_box(where, camera=camera)) == pytest.approx((0.9, 0.5, 2), abs=0.03)


def test_uncertainty_grows_with_range_and_with_the_age_of_the_depth():
    far = render(scenes.scene(person(), 3.5)[0])
    old = replace(person_frame(), depth_stamp_ns=2 * 10**8)
    near, further, older = (np.array(Pipeline().process(frame).faces[0].covariance)
                            for frame in (person_frame(), far, old))
    assert np.linalg.eigvalsh(near).min() > 0
    assert further[2, 2] > 2 * near[2, 2]
    assert older[2, 2] > 10 * near[2, 2]


def test_a_moved_person_gets_their_own_range_from_stale_depth():
    now, before = (render(scenes.scene(person(), 1.5, x=x)[0]) for x in (0.35, 0))
    (face,) = Pipeline().process(replace(now, depth=before.depth, depth_stamp_ns=25 * 10**7)).faces
    assert not face.checked
    assert face.position == pytest.approx((0.35, 0, 1.5), abs=0.1)


@pytest.mark.parametrize('seed', range(10))
def test_orientation_is_recovered_from_exact_landmarks(seed):
    random, camera = np.random.default_rng(seed), person_frame().camera
    where = pose(random.uniform((-0.6, -0.4, 1.2), (0.6, 0.4, 3)), *random.uniform(-35, 35, 3))
    points = (
        np.array([[-32, -35, 0], [32, -35, 0], [0, 0, -30], [-26, 34, -4], [26, 34, -4]]) / 1000
    )
    landmarks = camera.project(points @ where[:3, :3].T + where[:3, 3])
    found = candidate(Frame(person_frame().color, camera=camera), face_box(where),
                      landmarks=tuple(map(tuple, landmarks)))
    error = Rotation.from_matrix(head_rotation(found)).inv() * Rotation.from_matrix(
        where[:3, :3] @ FACING
    )
    assert np.degrees(error.magnitude()) < 3


@pytest.mark.parametrize('angles', [{}, {'yaw': 25}, {'yaw': -25}, {'roll': 25}])
def test_orientation_follows_a_rendered_head(angles):
    (face,) = Pipeline().process(render(scenes.scene(person(), 0.9, **angles)[0])).faces
    truth = Rotation.from_matrix(pose(**angles)[:3, :3] @ FACING)
    assert np.degrees((Rotation.from_quat(face.orientation).inv() * truth).magnitude()) < 15
