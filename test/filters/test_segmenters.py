import numpy as np
import pytest

from depthface_ros.segmenters.base import Cloud
from depthface_ros.segmenters.mean_shift import MeanShift, MeanShiftSettings

Y, X = np.mgrid[:16, :16].reshape(2, -1)


@pytest.mark.parametrize(('weight', 'parts'), [(0, X < 8), (3, Y < 8)])
def test_lambda_weighs_geometry_against_colour(weight, parts):
    points = np.c_[X * 0.01, Y * 0.01, np.where(Y < 8, 1.0, 2.0)]
    lab = np.c_[np.where(X < 8, 20.0, 80.0), 0 * X, 0 * X]
    segmenter = MeanShift(MeanShiftSettings(geometry_weight=weight, bandwidth=7 if weight else 2))
    labels = segmenter.segment(Cloud(points, lambda: lab, 0.01, 0.003))
    np.testing.assert_array_equal(labels, np.where(parts, 0, 1))
