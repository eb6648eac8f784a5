import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

from depthface_ros import Config, Frame, Pipeline, plugins
from depthface_ros.filters.base import Filter, Verdict
from support import ROOT, as_line, frames_of, labelled_sets, person_frame, shared_tool

pytestmark = pytest.mark.usefixtures('weights')


@pytest.fixture(scope='module')
def scores(shared):
    frames = {folder: frames_of(folder) for folder in labelled_sets()}

    def score(parameters):
        by_set = {}
        for folder, each in frames.items():
            pipeline = Pipeline(parameters)
            lines = [as_line(pipeline.process(frame)) for frame in each]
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
    assert set(result.errors) == {'head_size', 'dbscan'}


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
