from dataclasses import replace

import numpy as np
import pytest

import scenes
from depthface_ros import Frame, Pipeline
from depthface_ros.demo.scene.meshes import person, placed, pose, room
from depthface_ros.demo.scene.rendering import render
from depthface_ros.pipeline.search.tiles import cover
from support import PERIOD_NS, frames_of, person_frame

pytestmark = pytest.mark.usefixtures('weights')


@pytest.mark.parametrize('has_depth', [True, False])
@pytest.mark.parametrize(('z', 'x', 'y'), [
    (0.22, 0, 0), (0.5, 0, 0), (2, 0.5, 0.3), (3.4, -0.5, -0.4), (4.5, 0.2, 0.1), (4.2, -0.3, 0.2),
    (4.8, 0.57, -0.4)])
def test_a_newcomer_at_any_range_is_reported_within_three_frames(z, x, y, has_depth):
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


@pytest.mark.parametrize('roll', [-45, 45])
def test_a_rolled_face_is_found(roll):
    parts, box = scenes.scene(person(), 1.5, roll=roll)
    assert [face.box.iou(box) > 0.5 for face in Pipeline().process(render(parts)).faces] == [True]


def test_video_reads_a_fraction_of_the_pixels(monkeypatch):
    pipeline, pixels = Pipeline(), []
    detect_each = pipeline.detector.detect_each

    def counted(images, threshold):
        pixels.extend(image.size // 3 for image in images)
        return detect_each(images, threshold)

    monkeypatch.setattr(pipeline.detector, 'detect_each', counted)
    for index in range(12):
        assert pipeline.process(replace(person_frame(), stamp_ns=(index + 1) * PERIOD_NS)).faces
    assert 0 < sum(pixels) < 12 * 640 * 480 / 10


@pytest.mark.parametrize('seed', range(20))
def test_tiles_cover_every_marked_cell_at_its_scale(seed):
    random = np.random.default_rng(seed)
    scales = random.uniform(0.3, 1, (20, 30)) * (random.random((20, 30)) < seed / 100)
    tiles = cover(scales, 14, 8, 4000)
    assert bool(tiles) == scales.any()
    for row, column in np.argwhere(scales):
        assert any(tile.box.contains(14 * column + 7, 14 * row + 7)
                   and tile.scale >= scales[row, column] for tile in tiles)


def test_an_accelerator_gets_whole_frames_only(monkeypatch):
    pipeline, shapes = Pipeline(), []
    on_gpu = replace(pipeline.detector.settings, providers=('CUDAExecutionProvider',))
    monkeypatch.setattr(pipeline.detector, 'settings', on_gpu)
    monkeypatch.setattr(pipeline.detector, 'detect', lambda bgr, _: shapes.append(bgr.shape) or [])
    pipeline.process(person_frame())
    assert shapes == [(480, 640, 3)]


def test_a_calibration_that_comes_in_mid_stream():
    pipeline, frame = Pipeline(), person_frame()
    for index in range(12):
        camera = replace(frame.camera, fx=700, fy=700) if index > 4 else None
        assert pipeline.process(Frame(frame.color, None, camera, (index + 1) * PERIOD_NS)).faces
