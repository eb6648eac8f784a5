import json
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

import scenes
from depthface_ros import Camera, Config, Frame, Pipeline, plugins
from depthface_ros.demo.scene.meshes import person
from depthface_ros.demo.scene.rendering import render
from depthface_ros.filters.base import Filter, Verdict
from support import PERIOD_NS, ROOT, as_line, frames_of, labelled_sets, person_frame, shared_tool

pytestmark = pytest.mark.usefixtures('weights')


@pytest.fixture(scope='module')
def scores(shared):
    frames = {folder: frames_of(folder) for folder in labelled_sets()}

    def score(parameters):
        by_set = {}
        for folder, each in frames.items():
            lines = map_lines(Pipeline(parameters), each)
            by_set[folder.name] = shared_tool('score').score(folder, lines)
        return sum(by_set.values(), Counter()), by_set
    return score


def test_defaults_on_real_frames(scores):
    total, by_set = scores({})
    assert total['faces'] == 241
    assert total['found'] >= 238
    assert total['false'] <= 2
    for name in ('bonn_walk_video', 'tum_desk_video'):
        assert by_set[name]['found'] >= 0.97 * by_set[name]['faces']


def test_nine_in_ten_real_faces_are_checked(scores):
    assert scores({'publish_unchecked': False})[0]['found'] >= 0.9 * scores({})[0]['found']


@pytest.mark.parametrize(('name', 'parameters', 'most'), [
    ('stereo', {'publish_unchecked': False}, 0), ('old_depth', {}, 0.15 * 66)])
def test_pictures_under_worse_depth(shared, tmp_path, name, parameters, most):
    tool, pictures, faces = shared_tool('conditions'), Counter(), Counter()
    for source in shared.glob('rgbd/*_pictures'):
        tool.write_condition(source, folder := tmp_path / source.name, **tool.CONDITIONS[name])
        frames = frames_of(folder)
        for total, pipeline in ((pictures, Pipeline(parameters)), (faces, Pipeline())):
            total += shared_tool('score').score(folder, map_lines(pipeline, frames))
    assert sum(count for key, count in pictures.items() if key.startswith('false:')) <= most
    assert faces['found'] >= 0.97 * faces['faces']


def map_lines(pipeline, frames):
    return [as_line(pipeline.process(frame)) for frame in frames]


def test_a_photo_is_never_checked_while_the_head_sweeps_over_it(shared, tmp_path):
    shared_tool('moving_head').write_moving(shared / 'rgbd/tum_desk_pictures', tmp_path / 'bag',
                                            'sweep', 10, seconds=2.5)
    results = list(map(Pipeline().process, frames_of(tmp_path / 'bag')))
    assert sum(len(result.rejected) for result in results) > 20
    assert not [face for result in results for face in result.faces if face.checked]


def test_every_face_carries_each_filters_value():
    pipeline = Pipeline()
    for index in range(8):
        (face,) = pipeline.process(replace(person_frame(), stamp_ns=(index + 1) * PERIOD_NS)).faces
        assert list(face.values) == ['head_size', 'surface', 'relief', 'clutter']
        assert face.values['head_size'] == pytest.approx(0.19, abs=0.03)
        assert face.values['surface'] < 0.5 < 10 < face.values['relief']


def test_a_calibration_of_numpy_numbers_gives_plain_results():
    pipeline, camera = Pipeline(), Camera(*np.array([525, 525, 319.5, 239.5], np.float32))
    for index in range(8):
        result = pipeline.process(replace(person_frame(), camera=camera,
                                          stamp_ns=(index + 1) * PERIOD_NS))
    assert json.loads(json.dumps(as_line(result)))['faces'][0]['velocity']


def test_a_filter_that_needs_no_depth_is_not_overruled_by_old_depth():
    class Nowhere(Filter):
        def judge(self, candidate):
            return Verdict.keep_if(False, 0)

    now, before = (render(scenes.scene(person(), 1.5, x=x)[0]) for x in (0.35, 0))
    pipeline = Pipeline()
    pipeline.filters['nowhere'] = Nowhere(None)
    result = pipeline.process(replace(now, depth=before.depth, depth_stamp_ns=25 * 10**7))
    assert [each.filter for each in result.rejected] == ['nowhere']


def test_the_published_method_on_real_frames(scores):
    unfiltered, _ = scores({'search': 'full', 'filters': []})
    assert unfiltered['found'] >= 234
    assert unfiltered['false'] == pytest.approx(80, abs=3)
    sized, _ = scores({'search': 'full', 'filters': ['size']})
    assert sized['found'] == pytest.approx(235, abs=2)
    assert sized['false'] == pytest.approx(62, abs=3)
    paper, _ = scores(Config.from_file(ROOT / 'config/paper.yaml'))
    assert (paper['found'], paper['false']) == pytest.approx((231, 53), abs=1)


def test_without_depth_a_face_is_unchecked_and_has_no_position():
    frame = Frame(person_frame().color)
    (face,) = Pipeline().process(frame).faces
    assert (face.checked, face.position, face.covariance) == (False, None, None)
    result = Pipeline({'publish_unchecked': False}).process(frame)
    assert (result.faces, [r.filter for r in result.rejected]) == ([], ['unchecked'])


def test_a_filter_vouches_only_if_it_says_so(monkeypatch):
    class Zone(Filter):
        def judge(self, candidate):
            return Verdict.keep_if(candidate.box.x0 > 10, candidate.box.x0)

    pipeline = Pipeline()
    monkeypatch.setitem(pipeline.filters, 'zone', Zone(None))
    assert [face.checked for face in pipeline.process(Frame(person_frame().color)).faces] == [False]


def test_millimetres_and_metres_agree():
    frame = person_frame()
    a, b = (
        Pipeline().process(f).faces[0] for f in (frame, replace(frame, depth=frame.depth / 1000))
    )
    assert a.box == b.box
    assert a.position == pytest.approx(b.position, abs=1e-4)


def test_plugins_that_raise_abstain_and_are_named(monkeypatch):
    monkeypatch.setattr(plugins.installed('filters')['head_size'], 'judge', lambda *_: 1 / 0)
    monkeypatch.setattr(plugins.installed('segmenters')['dbscan'], 'segment', lambda *_: 1 / 0)
    result = Pipeline().process(person_frame())
    assert result.faces[0].position[2] == pytest.approx(1.5, abs=0.03)
    assert {'head_size', 'dbscan'} <= set(result.errors) <= {'head_size', 'dbscan', 'surface',
                                                             'relief'}


@pytest.mark.parametrize('seed', range(12))
def test_any_size_and_any_depth_gives_a_result_and_leaves_the_input_alone(seed):
    random, whole = np.random.default_rng(seed), person_frame()
    height, width = ((1, 1), (2, 640), (480, 3), random.integers(200, 480, 2))[min(seed, 3)]
    depth = random.choice([0, np.nan, np.inf, 1e-9, 1e9, 1.5, 1.52, -1], random.integers(1, 300, 2))
    color = whole.color[:height, -width:]
    color.flags.writeable = depth.flags.writeable = False
    pipeline = Pipeline({'filters': list(plugins.installed('filters')), 'segmenter': 'mean_shift'})
    for stamp_ns in (1, 10**7):
        result = pipeline.process(Frame(color, depth, whole.camera, stamp_ns))
        assert not result.errors


@pytest.mark.parametrize('search', ['guided', 'full'])
def test_a_box_is_cut_to_the_image(search):
    (face,) = Pipeline({'search': search}).process(Frame(person_frame().color[:, :372])).faces
    assert 325 < face.box.x0 < face.box.x1 <= 372


def test_two_pipelines_in_two_threads_leave_open3d_as_it_was():
    import open3d

    def run(_):
        pipeline = Pipeline({'segmenter': 'mean_shift'})
        return [len(pipeline.process(person_frame()).faces) for _ in range(15)]

    before = open3d.utility.get_max_threads()
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(run, 'ab')) == [[1] * 15] * 2
    assert open3d.utility.get_max_threads() == before


def test_the_core_and_the_help_stay_light():
    script = ('import sys, depthface_ros.cli.main; assert "numpy" not in sys.modules\n'
              'import depthface_ros.offline.job; assert "rclpy" not in sys.modules')
    assert subprocess.run([sys.executable, '-c', script], check=False).returncode == 0
