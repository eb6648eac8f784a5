import json

import numpy as np
import pytest

from depthface_ros.boxes import Box
from depthface_ros.face import Detection
from depthface_ros.offline.evaluation.labels import ImageLabels, LabelledFace
from depthface_ros.offline.evaluation.matching import match
from support import read_jsonl, shared_tool


@pytest.fixture
def evaluate(cli, tmp_path):
    def run(*arguments):
        code, said = cli('evaluate', *arguments, '--json', tmp_path / 'e.json',
                         '--html', tmp_path / 'e.html', '--force')
        return said if code else json.loads((tmp_path / 'e.json').read_text())
    return run


def edit_labels(folder, change):
    labels = json.loads((folder / 'labels.json').read_text())
    change(labels)
    (folder / 'labels.json').write_text(json.dumps(labels), encoding='utf-8-sig')


def test_the_tables_and_a_self_contained_report(own_recording, tmp_path, evaluate):
    figures = evaluate(own_recording.rename(tmp_path / '<script>alert(1)&'))
    assert figures['pipeline'] == {'faces': 9, 'found': 9, 'false': 0}
    assert list(figures['sweep']) == ['0.02', '0.2', '0.5', '0.9', '0.98']
    assert [figures['sweep']['0.9'][name]['false'] for name in (
        'No filter', 'SIZE', 'Configured filters')] == [18, 9, 0]
    assert figures['filters']['head_size']['false_removed'] == 9
    page = (tmp_path / 'e.html').read_text()
    assert '<script' not in page
    assert '&lt;script&gt;alert(1)&amp;/0003.png' in page
    assert page.count('src="') == page.count('src="data:') == 1 + 9 + 18
    assert 'surface 1.00 &gt; 0.80' in page
    assert all(f'<dt>{name}</dt>' in page for name in ('SIZE', 'SEC', 'STD', 'SEG', 'ELL'))
    surface = figures['filters']['surface']
    assert surface['limits'] == {'surface.max_share': 0.8}
    assert (len(surface['on_faces']), len(surface['on_false'])) == (9, 18)
    assert max(surface['on_faces']) < 0.8 < min(surface['on_false'])


def test_eye_keypoints_decide_where_there_are_any(own_recording, evaluate):
    def misplace_eyes(labels):
        labels['categories'][0]['keypoints'] = ['nose', 'left_eye', 'right_eye']
        labels['annotations'][0]['keypoints'] = [0, 0, 0, 10, 10, 2, 40, 10, 2]

    edit_labels(own_recording, misplace_eyes)
    figures = evaluate(own_recording)
    assert (figures['faces_with_eyes'], figures['pipeline']['found']) == (1, 8)


@pytest.mark.parametrize(('error_px', 'found'), [(6.9, 1), (7.1, 0)])
def test_the_worse_eye_may_be_off_by_35_percent_of_their_distance(error_px, found):
    labels = ImageLabels([LabelledFace(Box(0, 0, 50, 50), ((35, 20), (15, 20)))])
    detection = Detection(Box(0, 0, 50, 50), 1, ((15, 20), (35, 20 + error_px)))
    assert match([detection], labels).found == found


@pytest.mark.parametrize(('change', 'cause'), [
    (lambda labels: labels['images'][2].update(file_name='rgb/gone.png'), 'rgb/gone.png'),
    (lambda labels: labels.update(annotations=[]), 'hold no faces'),
    (lambda labels: labels.pop('images'), "'images' is missing"),
    (lambda labels: labels['annotations'][0].update(bbox=[1, 2, -3, 4]), 'bbox'),
])
def test_bad_labels_are_explained(own_recording, evaluate, change, cause):
    edit_labels(own_recording, change)
    assert cause in evaluate(own_recording)


def test_matching_agrees_with_the_reference_on_random_boxes(shared):
    random = np.random.default_rng(0)
    for _ in range(300):
        boxes = [Box.around(*random.uniform(20, 45, 4)) for _ in range(9)]
        coco = [{'bbox': [b.x0, b.y0, b.width, b.height], 'category_id': kind, 'iscrowd': crowd}
                for b, kind, crowd in zip(boxes, (1, 1, 1, 2), (0, 0, 1, 0), strict=False)]
        expected = shared_tool('score').score_frame(boxes[4:], coco)
        outcome = match([Detection(box, -i) for i, box in enumerate(boxes[4:])],
                        ImageLabels(list(map(LabelledFace, boxes[:2])), boxes[2:3], boxes[3:4]))
        assert (outcome.found, len(outcome.false)) == (expected['found'], expected['false'])


def test_the_figures_agree_with_the_reference_on_real_frames(shared, tmp_path, cli, evaluate):
    folder = shared / 'rgbd/tum_desk_pictures'
    figures = evaluate(folder)
    for ours, settings in ((figures['pipeline'], []), (figures['sweep']['0.5']['SIZE'], [
            '--set', 'search=full', '--set', 'filters=size'])):
        cli('run', folder, '--jsonl', tmp_path / 'a.jsonl', '--force', *settings)
        theirs = shared_tool('score').score(folder, read_jsonl(tmp_path / 'a.jsonl'))
        assert ours == {key: theirs[key] for key in ours}
