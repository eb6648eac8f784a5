from dataclasses import replace

import numpy as np
import pytest

import scenes
from depthface_ros import Frame, Pipeline
from depthface_ros.demo.scene.meshes import person, placed, pose, room
from depthface_ros.demo.scene.rendering import render, stereo, structured_light, time_of_flight
from depthface_ros.errors import FrameError
from support import PERIOD_NS, frames_of, labelled_sets, person_frame

pytestmark = pytest.mark.usefixtures('weights')


def scaled(frame, factor):
    return replace(frame, depth=frame.depth * np.float32(factor * frame.unit_m))


def results(frames, pipeline=None, start=1):
    pipeline = pipeline or Pipeline()
    return [pipeline.process(replace(frame, stamp_ns=index * PERIOD_NS))
            for index, frame in enumerate(frames, start)]


@pytest.mark.parametrize('factor', [0.2, 0.25, 2.5, 4, 10, 1000])
def test_a_wrong_unit_is_declined_and_the_right_one_restores_the_position(factor):
    wrong, first = scaled(person_frame(), factor), Pipeline()
    for result in results([wrong] * 3, first):
        assert [(face.checked, face.position) for face in result.faces] == [(False, None)]
        assert 'input.depth_unit_m' in result.depth_problem
    (result,) = results([wrong], Pipeline({'input.depth_unit_m': 1 / factor}, replacing=first), 4)
    assert (result.depth_problem, result.faces[0].checked) == ('', True)
    assert result.faces[0].position[2] == pytest.approx(1.5, abs=0.03)


@pytest.mark.parametrize('factor', [0.25, 2, 4, 1000])
@pytest.mark.parametrize('name', ['bonn_walk_video', 'tum_desk_video'])
def test_real_people_show_a_wrong_unit_within_a_second(shared, name, factor):
    found = results(scaled(frame, factor) for frame in frames_of(shared / 'rgbd' / name)[:40])
    assert all(result.depth_problem for result in found[10:])


def test_a_unit_that_changes_is_followed_both_ways():
    right, wrong = person_frame(), scaled(person_frame(), 10)
    found = results([right] * 30 + [wrong] * 30 + [right] * 30)
    assert [bool(found[index].depth_problem) for index in (29, 59, 89)] == [False, True, False]
    assert found[-1].faces[0].position[2] == pytest.approx(1.5, abs=0.03)


@pytest.mark.parametrize('sensor', [structured_light, time_of_flight, stereo])
# The print on a chest has a real head above it, which would be a giant's too.
@pytest.mark.parametrize('name', [name for name in scenes.PICTURES | scenes.HARD_PICTURES
                                  if name != 'small_print_on_a_chest'])
def test_a_giant_picture_does_not_set_it_off(name, sensor):
    for size, z in ((2.5, 2), (4, 5)):
        parts, _ = (scenes.PICTURES | scenes.HARD_PICTURES)[name](z / size)
        frame = render(placed(parts, pose(), size), sensor)
        assert not Pipeline().process(frame).depth_problem


@pytest.mark.parametrize(('size', 'z', 'wall_m'), [(0.2, 0.5, 2), (0.3, 0.6, 1.5), (0.4, 0.5, 0.8)])
def test_a_doll_does_not_set_it_off(size, z, wall_m):
    (result,) = results([render(placed(person(), pose((0, 0, z)), size) + room(wall_m))])
    assert (result.depth_problem, len(result.faces + result.rejected)) == ('', 1)


def test_nor_does_a_tiny_doll_near_a_wall_once_a_person_has_confirmed_the_unit():
    doll = render(placed(person(), pose((0, 0, 0.4)), 0.25) + room(0.7))
    assert not any(result.depth_problem for result in results([person_frame()] * 3 + [doll] * 40))


def test_a_small_print_on_a_near_wall_does_not_set_it_off():
    parts, _ = scenes.PICTURES['on_a_wall'](1.6)
    (result,) = results([render(placed(parts, pose(), 0.25))])
    assert (result.depth_problem, result.faces, len(result.rejected)) == ('', [], 1)


def test_no_labelled_set_is_declined(shared):
    for folder in (*labelled_sets(), *shared.glob('sensors/*_*')):
        assert not any(Pipeline().process(frame).depth_problem for frame in frames_of(folder)[::4])


def test_the_largest_count_is_a_hole_in_any_unit():
    frame = replace(person_frame(), depth=np.full((480, 640), 65535, np.uint16), depth_unit_m=1e-4)
    assert np.isnan(frame.metres(frame.bounds, (2, 2))).all()
    with pytest.raises(FrameError, match='depth_unit_m'):
        Frame(frame.color, frame.depth, frame.camera, depth_unit_m=-1)
