"""Inputs from other tools' bug reports. Each is read right, or its depth is declined."""

import numpy as np
import pytest
from rosbags.highlevel import AnyReader

from depthface_ros.boxes import Box
from support import read_jsonl, shared_tool

pytestmark = pytest.mark.usefixtures('weights')
SET = 'rgbd/bonn_crowd_pictures'
#: The set's faces, all of which it finds.
FACES = 32


@pytest.fixture
def run(shared, tmp_path, cli):
    """Gives the JSONL and the summary, for a case or for the set itself."""
    def run(name=None, *options):
        source, tool = shared / SET, shared_tool('field_cases')
        if name:
            made = tmp_path / (name + {'bag': '.bag', 'ile': '.yaml'}.get(name[-3:], ''))
            if not made.exists():
                tool.CASES[name](source, made)
            options += tool.CASES[name].args
            source, options = (source, ('--camera', made)) if made.suffix == '.yaml' else (
                made, options)
        code, said = cli('run', source, '--force', '--jsonl', tmp_path / 'out.jsonl', *options)
        assert code == 0, said
        return read_jsonl(tmp_path / 'out.jsonl'), said
    return run


def scored(shared, lines):
    return shared_tool('score').score(shared / SET, lines)


def faces_of(lines):
    return [face for line in lines for face in sorted(line['faces'], key=lambda f: f['box'])]


def assert_declined(lines, said, *words):
    assert not any(face['checked'] or face['position'] for face in faces_of(lines))
    assert all(word in said for word in ('depth is unused', *words))


@pytest.mark.parametrize(('name', 'unit_m'), [
    ('realsense_sdk_bag', 0), ('signed_depth', 0), ('opencv_calibration_file', 0),
    ('body_frame_id', 0), ('depth_in_tenths_of_mm', 0.0001), ('depth_four_times_too_near', 0.004),
    ('float_depth_in_mm', 0.001), ('tum_folder_in_mm', 0.001)])
def test_a_case_gives_the_sets_own_result(shared, run, name, unit_m):
    lines, said = run(name, '--set', f'input.depth_unit_m={unit_m}')
    assert (scored(shared, lines)['found'], scored(shared, lines)['false']) == (FACES, 0)
    faces, plain = zip(*((face, twin) for line, other in zip(lines, run()[0], strict=True)
                         for face in line['faces'] for twin in other['faces']
                         if Box(*face['box']).iou(Box(*twin['box'])) > 0.8), strict=True)
    assert len(faces) >= FACES
    assert 'unused' not in said
    np.testing.assert_allclose([face['position'] for face in faces],
                               [face['position'] for face in plain], atol=0.03)
    assert sum(a['checked'] != b['checked'] for a, b in zip(faces, plain, strict=True)) <= 2


@pytest.mark.parametrize(('name', 'words'), [
    ('depth_in_tenths_of_mm', ['10 times too far', 'input.depth_unit_m']),
    ('depth_four_times_too_near', ['too near', 'input.depth_unit_m']),
    ('float_depth_in_mm', ['1000 times too far', 'input.depth_unit_m']),
    ('tum_folder_in_mm', ['too near', 'input.depth_unit_m']),
    ('default_intrinsics', ['principal point', '--camera']),
    ('calibration_of_a_wider_mode', ['1280 x 720', 'aspect ratio', '--camera']),
    ('aligned_depth_labelled_as_raw', ['aligned_depth_to_color', 'input.registration'])])
def test_a_case_is_declined_and_loses_no_face(shared, run, name, words):
    lines, said = run(name)
    assert scored(shared, lines)['found'] == FACES
    assert_declined(lines, said, *words)


def test_a_square_preview_with_wide_depth_is_declined(run):
    lines, said = run('square_preview_with_wide_depth')
    assert len(faces_of(lines)) > FACES / 2
    assert_declined(lines, said, '854 x 480', 'depth camera_info')


def test_dim_infrared(shared, run):
    # Without colour, the detector is less sure of faces that the frame's edge cuts.
    assert scored(shared, run('dim_infrared')[0])['found'] >= 0.9 * FACES


def test_a_tab_in_a_calibration_file_is_named_with_its_line(shared, tmp_path, cli):
    shared_tool('field_cases').calibration_file_with_tab(shared / SET, file := tmp_path / 'c.yaml')
    line = file.read_text().partition('\t')[0].count('\n') + 1
    code, said = cli('run', shared / SET, '--camera', file)
    assert code
    assert f'line {line} has a tab' in said


def test_faces_lie_ahead_of_an_x_forward_link_in_the_bag(run, tmp_path):
    lines, _ = run('body_frame_id', '--bag', tmp_path / 'bag')
    expected = [(z, -x, -y) for line in lines for x, y, z in (f['position'] for f in line['faces'])]
    with AnyReader([tmp_path / 'bag']) as bag:
        for topic in ('/depthface/detections', '/depthface/detections_3d'):
            arrays = [bag.deserialize(data, connection.msgtype) for connection, _, data
                      in bag.messages([each for each in bag.connections if each.topic == topic])]
            assert {array.header.frame_id for array in arrays} == {'camera_link'}
            points = [face.results[0].pose.pose.position for a in arrays for face in a.detections]
            np.testing.assert_allclose([(p.x, p.y, p.z) for p in points], expected, atol=1e-4)
