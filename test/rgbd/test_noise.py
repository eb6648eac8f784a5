from dataclasses import replace

import numpy as np
import pytest

import scenes
from depthface_ros.demo.scene.meshes import person
from depthface_ros.demo.scene.rendering import (
    perfect,
    render,
    stereo,
    structured_light,
    time_of_flight,
)
from depthface_ros.rgbd.noise import MIN_GROWTH, NoiseMeter, SensorNoise
from support import PERIOD_NS

PARTS = scenes.scene(person(), 1.5)[0]


@pytest.mark.parametrize('sensor', [structured_light, time_of_flight, stereo])
def test_the_measured_noise_is_the_sensors_or_a_little_more(sensor):
    frame = render(PARTS, sensor)
    wall = frame.depth[20:120, 20:200]
    true_m = wall[wall > 0].std() / 1000
    assert true_m <= NoiseMeter(SensorNoise()).update(frame).sigma(3) <= 1.5 * true_m


def test_a_users_own_value_is_raised_but_never_lowered():
    def measured(sensor, **settings):
        return NoiseMeter(SensorNoise(**settings)).update(render(PARTS, sensor)).noise_growth

    assert measured(time_of_flight, noise_growth=0.002) == 0.002
    assert measured(stereo, noise_growth=0.002) > 0.007
    assert measured(stereo, measure=False) == SensorNoise.noise_growth
    assert measured(perfect) >= MIN_GROWTH


def test_a_near_scene_cannot_show_that_a_sensor_is_quiet():
    frame = render(scenes.scene(person(), 0.7, wall=0.4)[0], time_of_flight)
    assert NoiseMeter(SensorNoise()).update(frame).noise_growth == pytest.approx(0.0015)


def test_it_follows_a_change_of_sensor_and_outlasts_missing_depth():
    meter, quiet, noisy = NoiseMeter(SensorNoise()), render(PARTS), render(PARTS, stereo)
    blind = replace(noisy, depth=np.zeros_like(noisy.depth))
    for index, frame in enumerate([quiet] * 30 + [noisy] * 130 + [blind] * 200):
        noise = meter.update(replace(frame, stamp_ns=(index + 1) * PERIOD_NS))
    assert noise.noise_growth > 0.007
