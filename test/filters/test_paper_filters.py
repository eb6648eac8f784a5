"""Each of the five on both sides of its threshold, on depth whose answer follows from geometry."""

import numpy as np
import pytest

from depthface_ros import Camera, Config, Frame, plugins
from depthface_ros.boxes import Box
from depthface_ros.filters.base import Answer
from support import candidate

KEEP, REJECT, ABSTAIN = Answer.KEEP, Answer.REJECT, Answer.ABSTAIN
BOX = Box(160, 160, 240, 240)
Y, X = np.mgrid[:400, :400] + 0.5 - 200
CAMERA = Camera(500, 500, 199.5, 199.5)


def verdict(name, depth, box=BOX, camera=CAMERA, segmenter='dbscan', **settings):
    frame = Frame(np.zeros((400, 400, 3), np.uint8), np.zeros(X.shape) + depth, camera)
    config = Config({name: settings})
    plugin = plugins.installed('filters')[name](config.settings(name))
    return plugin.judge(candidate(frame, box, segmenter=segmenter))


@pytest.mark.parametrize(('side_m', 'answer'),
                         [(0.073, REJECT), (0.077, KEEP), (0.44, KEEP), (0.46, REJECT)])
def test_size(side_m, answer):
    assert verdict('size', side_m * 500 / 80) == (answer, pytest.approx(side_m))


def test_size_takes_height_by_fy():
    assert verdict('size', 1.0, camera=Camera(500, 100, 200, 200)) == (REJECT, pytest.approx(0.8))


@pytest.mark.parametrize(('spread_m', 'settings', 'answer'), [
    (0.009, {}, REJECT), (0.011, {}, KEEP), (0.019, {'max_m': 0.02}, KEEP),
    (0.021, {'max_m': 0.02}, REJECT)])
def test_flatness(spread_m, settings, answer):
    ramp = 1 + X / 80 * spread_m * 12**0.5
    assert verdict('flatness', ramp, **settings) == (answer, pytest.approx(spread_m, rel=0.02))


@pytest.mark.parametrize('segmenter', ['dbscan', 'mean_shift'])
@pytest.mark.parametrize(('columns', 'answer'), [(6, REJECT), (7, KEEP)])
def test_segment_share(columns, answer, segmenter):
    steps = np.select([-40 + 5 * columns > X, X < 15], [1.0, 2.0], 3.0)
    assert verdict('segment_share', steps, segmenter=segmenter) == (answer, columns / 16)


def test_ellipse():
    oval = verdict('ellipse', np.where(np.hypot(X / 34, Y / 40) < 1, 1.0, 3.0))
    assert oval.answer is KEEP
    assert oval.value > 0.9
    cross = np.where((np.abs(X) < 10) | (np.abs(Y) < 10), 1.0, 3.0)
    fit = verdict('ellipse', cross, min_fit=0).value
    assert 0.4 < fit < 0.7
    assert verdict('ellipse', cross, min_fit=fit - 0.01).answer is KEEP
    assert verdict('ellipse', cross, min_fit=fit + 0.01).answer is REJECT
    letter_c = np.where((X < -20) | (np.abs(Y) > 25), 1.0, 3.0)
    assert verdict('ellipse', letter_c).answer is REJECT


@pytest.mark.parametrize(('reach', 'answer'), [(105, REJECT), (110, KEEP)])
def test_sectors(reach, answer):
    # The two bottom sectors are a triangle, cut off `reach` of 120 px below the centre.
    depth = np.where((reach < Y) & (np.abs(X) < Y), 3.0, 1.0)
    assert verdict('sectors', depth) == (answer, pytest.approx((reach / 120) ** 2, abs=0.02))


def test_sectors_abstains_where_the_body_would_be_out_of_view():
    assert verdict('sectors', 1.0, Box(160, 320, 240, 400)).answer is ABSTAIN


@pytest.mark.parametrize('name', plugins.installed('filters'))
def test_every_filter_abstains_without_depth(name):
    assert verdict(name, np.nan) == (ABSTAIN, None)
