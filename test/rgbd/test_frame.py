import numpy as np
import pytest

from depthface_ros import Camera, Frame
from depthface_ros.boxes import Box
from depthface_ros.errors import FrameError

CAMERA = Camera(500, 500, 31.5, 23.5)
COLOR = np.zeros((48, 64, 3), np.uint8)


@pytest.mark.parametrize(('arguments', 'cause'), [
    ((COLOR.astype(float),), 'uint8'), ((None,), 'array'), ((COLOR[:0],), 'each side'),
    ((COLOR, np.zeros((48, 64), np.uint8), CAMERA), 'uint16 millimetres'),
    ((COLOR, np.zeros((48, 64), np.uint16)), 'needs a camera'),
    ((np.zeros((2, 9000), np.uint8),), '8192'),
])
def test_a_malformed_frame_is_refused(arguments, cause):
    with pytest.raises(FrameError, match=cause):
        Frame(*arguments)


def test_only_finite_positive_depth_counts():
    depth = np.array([[1.5, 0, -1, np.nan, np.inf, -np.inf]])
    metres = Frame(COLOR[:1, :6], depth, CAMERA).metres(Box(-1, 0, 6, 1), (1, 7))
    np.testing.assert_equal(metres, [[np.nan, 1.5] + [np.nan] * 5])


@pytest.mark.parametrize('shrink', [1, 2, 4])
def test_depth_of_any_size_is_sampled_under_the_colour(shrink):
    depth = np.full((48, 64), 3000, np.uint16)
    depth[8:24, 16:32] = 1000
    frame = Frame(COLOR, depth[::shrink, ::shrink], CAMERA)
    np.testing.assert_allclose(frame.metres(Box(16, 8, 32, 24), (16, 16)), 1)
    np.testing.assert_allclose(frame.metres(Box(32, 8, 48, 24), (16, 16)), 3)


@pytest.mark.parametrize('lens', [
    {}, {'distortion': (0.1, -0.05, 0.001, 0.002, 0.01)},
    {'distortion': (0.5, -2.6, 0.0007, 0, 1.5, 0.39, -2.4, 1.4)},
    {'distortion': (0.05, 0.01, 0, 0), 'fisheye': True},
])
def test_rays_undo_projection(lens):
    camera = Camera(600, 610, 320, 240, **lens)
    points = np.random.default_rng(1).uniform((-0.4, -0.3, 1), (0.4, 0.3, 4), (200, 3))
    np.testing.assert_allclose(camera.rays(camera.project(points)), points[:, :2] / points[:, 2:],
                               atol=1e-4)


def test_overlap_is_symmetric_and_bounded():
    random = np.random.default_rng(2)
    for x, y, w, h, u, v in random.uniform(1, 50, (300, 6)):
        a, b = Box.around(x, y, w, h), Box.around(u, v, h, w)
        assert a.iou(b) == pytest.approx(b.iou(a))
        assert 0 <= a.iou(b) <= a.overlap(b) <= 1 + 1e-9
        assert a.iou(a) == pytest.approx(1)
