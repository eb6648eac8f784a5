"""Real frames in poor light, on other mounts, and with misleading stamps."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from depthface_ros import Frame, Pipeline
from support import PERIOD_NS, as_line, frames_of, person_frame, shared_tool

pytestmark = pytest.mark.usefixtures('weights')


@pytest.mark.parametrize('name', ['dim', 'haze', 'roll_55', 'on_left_side', 'upside_down'])
def test_a_real_video_after_its_first_second(shared, tmp_path, name):
    tool, folder = shared_tool('conditions'), tmp_path / 'set'
    tool.write_condition(shared / 'rgbd/bonn_walk_video', folder, **tool.CONDITIONS[name])
    lines = [as_line(result) for result in map(Pipeline().process, frames_of(folder))]
    score = shared_tool('score').score(folder, lines[30:])
    assert score['found'] >= 0.95 * 36
    assert score['false'] <= 2


def test_unrelated_stills_with_the_stamps_of_a_video(shared):
    total = Counter()
    for name in ('tum_desk_stills', 'bonn_crowd_stills'):
        folder, pipeline = shared / 'rgbd' / name, Pipeline()
        total += shared_tool('score').score(folder, [
            as_line(pipeline.process(replace(frame, time_ns=index * PERIOD_NS)))
            for index, frame in enumerate(frames_of(folder))])
    assert total['found'] >= 0.95 * total['faces']


def test_each_near_face_gets_one_box(shared):
    frames = frames_of(shared / 'sensors/ddrnet_stills')
    assert [len(Pipeline().process(frame).faces) for frame in frames] == [1] * len(frames)


def infrared_with_a_reflector(color):
    infrared = color[..., 1].astype(np.uint16) * 2
    infrared[:30, :30] = 65535
    return infrared


def with_lamp(color):
    color = color // 12
    color[:60, :90] = 255
    return color


@pytest.mark.parametrize('search', ['guided', 'full'])
@pytest.mark.parametrize(('change', 'encoding'), [
    (lambda color: color // 20, ''), (lambda color: color // 12 + 150, ''), (with_lamp, ''),
    (lambda color: color[..., 1].astype(np.uint16) * 2, 'mono16'),
    (infrared_with_a_reflector, 'mono16')])
def test_dim_hazy_backlit_and_infrared_pictures(change, encoding, search):
    frame = Frame(change(person_frame().color), encoding=encoding)
    (face,) = Pipeline({'search': search}).process(frame).faces
    assert face.score > 0.9
