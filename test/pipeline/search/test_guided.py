import shutil
from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import scenes
from depthface_ros import Frame, Pipeline
from depthface_ros.demo.scene.meshes import person, placed, pose, room
from depthface_ros.demo.scene.rendering import render
from depthface_ros.detectors.network import NetworkSettings
from support import PERIOD_NS, frames_of, person_frame

pytestmark = pytest.mark.usefixtures('weights')


@pytest.mark.parametrize('has_depth', [True, False])
@pytest.mark.parametrize(('z', 'x', 'y'), [
    (0.22, 0, 0), (0.5, 0, 0), (2, 0.5, 0.3), (3.4, -0.5, -0.4), (4.5, 0.2, 0.1), (4.2, -0.3, 0.2),
    (4.8, 0.57, -0.4), (5.0, 0, 0), (5.8, 0.2, 0.1)])
def test_a_newcomer_at_any_range_is_reported_within_three_frames(request, z, x, y, has_depth):
    if z < 0.3:
        request.getfixturevalue('proposer')
    empty, entered = (
        render(room(6.5)),
        render(placed(person(), pose((x * z, y * z, z))) + room(6.5)),
    )
    if not has_depth:
        entered.depth[entered.depth < 6200] = 0
    for quiet in (1, 2, 3):
        pipeline = Pipeline()
        for index, frame in enumerate([empty] * quiet + [entered] * 3):
            result = pipeline.process(replace(frame, stamp_ns=(index + 1) * PERIOD_NS))
        assert len(result.faces) == 1


@pytest.mark.parametrize('has_depth', [True, False])
@pytest.mark.parametrize('quiet', [4, 5, 6])
def test_a_newcomer_is_reported_within_three_frames_while_the_camera_pans(shared, quiet, has_depth):
    office, visitor = frames_of(shared / 'rgbd/tum_desk_video')[0], person_frame()
    body, pipeline = visitor.depth < 2000, Pipeline()
    for index in range(quiet + 3):
        color, depth = (np.roll(image, 9 * index, axis=1) for image in (office.bgr(), office.depth))
        if index >= quiet:
            color[body], depth[body] = visitor.color[body], visitor.depth[body]
        result = pipeline.process(replace(visitor, color=color, depth=depth * has_depth,
                                          stamp_ns=(index + 1) * PERIOD_NS))
    assert len(result.faces) == 1


@pytest.mark.parametrize('period_ns', [0, 10**8, 10**10])
def test_slow_cameras_and_stills_are_scanned_every_frame(period_ns):
    pipeline = Pipeline()
    pipeline.process(render(room(3)))
    assert len(pipeline.process(replace(person_frame(), stamp_ns=period_ns)).faces) == 1


def test_a_dim_face_with_no_depth_is_found():
    frame = render(scenes.scene(person(), 4)[0])
    dim = replace(frame, color=frame.color // 4, depth=frame.depth * 0)
    assert len(Pipeline().process(dim).faces) == 1


@pytest.mark.parametrize('roll', [-60, -50, -45, 45, 50, 60])
def test_a_rolled_face_is_found(roll):
    parts, box = scenes.scene(person(), 1.5, roll=roll)
    assert [face.box.iou(box) > 0.5 for face in Pipeline().process(render(parts)).faces] == [True]


def test_video_reads_a_fraction_of_the_pixels(monkeypatch, shared):
    pipeline, pixels = Pipeline(), []
    detect_each = pipeline.detector.detect_each

    def counted(images, threshold):
        pixels.extend(image.size // 3 for image in images)
        return detect_each(images, threshold)

    monkeypatch.setattr(pipeline.detector, 'detect_each', counted)
    for index in range(12):
        assert pipeline.process(replace(person_frame(), stamp_ns=(index + 1) * PERIOD_NS)).faces
    assert 0 < sum(pixels) < 12 * 640 * 480 / 10


def test_an_accelerator_gets_whole_frames_only(monkeypatch):
    assert NetworkSettings(providers=('CUDAExecutionProvider',)).wants_whole_frames
    monkeypatch.setattr(NetworkSettings, 'wants_whole_frames', True)
    pipeline, shapes = Pipeline(), []
    monkeypatch.setattr(pipeline.detector, 'detect_each',
                        lambda images, _: [shapes.append(bgr.shape) or [] for bgr in images])
    pipeline.process(person_frame())
    assert shapes == [(480, 640, 3)]


def test_a_calibration_that_comes_in_mid_stream():
    pipeline, frame = Pipeline(), person_frame()
    for index in range(12):
        camera = replace(frame.camera, fx=700, fy=700) if index > 4 else None
        assert pipeline.process(Frame(frame.color, None, camera, (index + 1) * PERIOD_NS)).faces


def test_a_model_folder_with_only_retinaface_still_works(weights, tmp_path, monkeypatch, caplog):
    shutil.copy(weights, tmp_path)
    monkeypatch.setenv('DEPTHFACE_MODEL_DIR', str(tmp_path))
    assert len(Pipeline().process(person_frame()).faces) == 1
    assert 'slower without yunet' in caplog.text


def test_a_camera_that_reuses_its_buffer():
    pipeline, seen, empty = Pipeline(), person_frame(), render(room(3))
    buffer, found = seen.color.copy(), []
    for index, frame in enumerate([seen] * 5 + [empty]):
        buffer[:] = frame.color
        found += [len(pipeline.process(Frame(buffer, stamp_ns=(index + 1) * PERIOD_NS)).faces)]
    assert found == [1] * 5 + [0]


def test_a_lying_person_is_found_beside_a_standing_one():
    frame = render([*placed(person(), pose((-0.7, -0.3, 2))), *room(3),
                    *placed(person(), pose((0.1, 0.5, 2.3), roll=-90))])
    pipeline = Pipeline()
    results = [pipeline.process(replace(frame, stamp_ns=(i + 1) * PERIOD_NS)) for i in range(36)]
    assert [len(result.faces) for result in results[30:]] == [2] * 6


@pytest.mark.parametrize('search', [{}, {'search': 'full'}, {'use_proposer': False}])
@pytest.mark.parametrize('turns', [1, 2, 3])
def test_landmarks_and_pose_are_right_on_a_camera_that_is_rolled(turns, search):
    upright, pipeline = person_frame(), Pipeline(search)
    (truth,) = Pipeline(search).process(upright).faces
    color, depth = (np.ascontiguousarray(np.rot90(image, turns))
                    for image in (upright.color, upright.depth))
    camera = replace(upright.camera, cx=(depth.shape[1] - 1) / 2, cy=(depth.shape[0] - 1) / 2)
    for index in range(45):
        result = pipeline.process(Frame(color, depth, camera, (index + 1) * PERIOD_NS))
    (face,), back = result.faces, Rotation.from_euler('z', 90 * turns, degrees=True)
    rays = np.column_stack([camera.rays(np.array(face.landmarks)), np.ones(5)])
    assert face.checked
    np.testing.assert_allclose(upright.camera.project(back.apply(rays)), truth.landmarks, atol=4)
    seen, wanted = Rotation.from_quat([face.orientation, truth.orientation])
    assert np.degrees((back * seen * wanted.inv()).magnitude()) < 12
