from dataclasses import replace

import cv2
import numpy as np
import pytest

from depthface_ros import Frame, Pipeline, draw
from depthface_ros.demo.scene.rendering import render
from depthface_ros.outputs.labels import CHECKED_BGR, REJECTED_BGR
from depthface_ros.outputs.pictures import MISS_BGR, ROW_PX
from scenes import HARD_PICTURES, PICTURES
from scripted import Markers, marker, painted, scripted_pipeline
from support import frames_of, judged, person_frame, read_jsonl

FACE, FAINT = marker(200, 200), marker(450, 200, score=0.3)


def has(image, color):
    return (image == color).all(axis=2).any()


@pytest.mark.parametrize('search', ['guided', 'full'])
def test_a_low_score_is_a_near_miss_with_the_threshold(search):
    frame = painted([FACE, FAINT])
    result = scripted_pipeline(search=search, explain=True).process(frame)
    (face,), (miss,) = result.faces, result.explanation.near_misses
    assert face.box.contains(200, 200)
    assert miss.box.contains(450, 200)
    assert (miss.score, miss.limit) == (pytest.approx(0.3, abs=0.02), 0.5)
    assert has(draw(frame, result)[ROW_PX:ROW_PX + 480, 400:500], MISS_BGR)


def test_a_proposal_that_the_detector_never_saw_has_no_threshold():
    pipeline = scripted_pipeline(Markers(), Markers(lambda *_: 0.15), explain=True)
    (miss,) = pipeline.process(painted([FACE])).explanation.near_misses
    assert (miss.score, miss.limit) == (0.15, None)


def test_only_what_was_not_read_is_hatched():
    pipeline = scripted_pipeline(explain=True)
    doubtful = marker(200, 200, score=0.6)
    for index, is_swept in enumerate((True, False)):
        frame = painted([doubtful], index)
        result = pipeline.process(frame)
        assert any(look.min_face_px for look in result.explanation.looks) == is_swept
        changed = (draw(frame, result)[ROW_PX:ROW_PX + 480, :640] != frame.color).any(axis=2)
        assert changed[300:400, 300:600].any() != is_swept
        assert not changed[205:222, 166:171].any()


def test_explaining_changes_no_result_and_is_made_only_when_wanted(recording):
    plain, explaining = Pipeline(), Pipeline({'explain': True})
    for index, frame in enumerate(frames_of(recording)):
        expected, result = plain.process(frame), explaining.process(frame, will_draw=index != 4)
        assert result == expected
        assert expected.explanation is None
        assert (result.explanation is None) == (index == 4)


def test_the_depth_pane_shows_each_segment_in_its_verdicts_colour(recording):
    frame = frames_of(recording)[0]
    result = Pipeline({'explain': True}).process(frame)
    depth = draw(frame, result, 0)[ROW_PX:ROW_PX + 480, 640:].astype(int)
    for box, color in ((result.faces[0].box, CHECKED_BGR), (result.rejected[0].box, REJECTED_BGR)):
        assert depth[round(box.y1 + box.height / 3), round(box.center[0])].argmax() == np.argmax(
            color)
    assert (draw(frame, result, 0)[:ROW_PX] != draw(frame, result, 1)[:ROW_PX]).any()


@pytest.mark.parametrize('size', [(1920, 1080), (480, 640), (31, 17), (8, 3000)])
@pytest.mark.parametrize('depth_mm', [None, 0, 2000])
def test_any_frame_can_be_drawn_and_is_left_as_it_was(size, depth_mm):
    color = cv2.resize(person_frame().color, size)
    depth = None if depth_mm is None else np.full(size[::-1], depth_mm, np.uint16)
    frame = Frame(color.copy(), depth, Frame(color).lens)
    result = scripted_pipeline(explain=True).process(frame)
    assert [side % 2 for side in draw(frame, result).shape] == [0, 0, 1]
    assert draw(frame, replace(result, explanation=None)).shape == color.shape
    assert (frame.color == color).all()


@pytest.mark.parametrize('name', [*PICTURES, 'standee', 'turned_standee', 'cut_out'])
def test_a_rejections_value_is_on_the_wrong_side_of_its_limit(name):
    for z in (0.8, 1.5, 2.2, 2.9):
        parts, box = (PICTURES | HARD_PICTURES)[name](z)
        result = judged(render(parts), box, score=0.9)
        is_too_low = result.filter == 'relief' or (name, result.filter) == ('small', 'head_size')
        assert result.filter or z > 0.8
        assert not result.filter or (result.value < result.limit) == is_too_low


def test_one_parameter_explains_the_video_and_jsonl_has_the_limit(cli, recording, tmp_path):
    assert cli('run', recording, '--set', 'explain=true', '--video', tmp_path / 'a.mp4',
               '--jsonl', tmp_path / 'a.jsonl')[0] == 0
    video = cv2.VideoCapture(str(tmp_path / 'a.mp4'))
    assert (video.get(cv2.CAP_PROP_FRAME_COUNT), video.get(cv2.CAP_PROP_FRAME_WIDTH)) == (9, 1280)
    assert {each['filter']: each['limit'] for each in read_jsonl(tmp_path / 'a.jsonl')[0][
        'rejected']} == {'surface': 0.8, 'head_size': 0.36}
