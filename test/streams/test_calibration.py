from dataclasses import replace

import numpy as np
import pytest

from depthface_ros.demo.scene.rendering import KINECT
from depthface_ros.streams.calibration import CalibrationError, camera_for
from support import info_message


@pytest.mark.parametrize(('info', 'cause'), [
    (info_message(camera=replace(KINECT, cx=160, cy=120)), 'principal point'),
    (info_message(camera=replace(KINECT, cx=640, cy=360), size=(0, 0)), 'principal point'),
    (info_message(camera=replace(KINECT, cx=640, cy=360), size=(1280, 720)), 'aspect ratio'),
    (info_message(k=np.eye(3).ravel(), p=np.eye(3, 4).ravel()), 'placeholder'),
    (info_message(k=np.full(9, np.nan), p=np.zeros(12)), 'NaN'),
    (info_message(d=np.array([0, np.nan, 0, 0, 0])), 'NaN'),
    (info_message(d=np.ones(20)), '20 distortion')])
def test_a_calibration_that_cannot_belong_to_the_image(info, cause):
    with pytest.raises(CalibrationError, match=cause):
        camera_for(info, 640, 480, rectified=False)


def test_a_fault_in_a_part_that_is_not_used_does_no_harm():
    assert camera_for(info_message(d=np.full(5, np.nan)), 640, 480, rectified=True) == KINECT
    assert camera_for(info_message(k=np.eye(3).ravel()), 640, 480, rectified=False) == KINECT


@pytest.mark.parametrize('seed', range(20))
def test_any_region_of_interest_at_any_scale_keeps_each_pixels_ray(seed):
    random, info = np.random.default_rng(seed), info_message()
    x, y, width, height = (8 * random.integers((0, 0, 8, 8), (40, 30, 40, 30))).tolist()
    binning, scale = int(random.choice([0, 2])), float(random.choice([0.5, 1, 1.5]))
    info = replace(info, binning_x=binning, binning_y=binning,
                   roi=replace(info.roi, x_offset=x, y_offset=y, width=width, height=height))
    size = round(width * scale), round(height * scale)
    assert camera_for(info, *size, rectified=False).ray(*size) == pytest.approx(
        KINECT.ray(x + width, y + height), abs=0.003)


def test_a_kinects_tall_mode_adds_rows_at_the_bottom():
    assert camera_for(info_message(), 1280, 1024, rectified=False) == KINECT.scaled(2)
