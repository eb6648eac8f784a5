import json
import shutil

import cv2
import numpy as np
import pytest

from depthface_ros.errors import RecordingError
from depthface_ros.recordings.plain_folder import paired_files
from support import person_frame, read_jsonl

CAMERA = '--camera', '525,525,319.5,239.5'


@pytest.fixture
def folder(tmp_path, weights):
    """Three frames, in an order that plain sorting gets wrong. Each is further away."""
    for name in ('color', 'depth'):
        (tmp_path / 'set' / name).mkdir(parents=True)
    for step, number in enumerate((1, 2, 10)):
        cv2.imwrite(str(tmp_path / f'set/color/{number}.png'), person_frame().color)
        cv2.imwrite(str(tmp_path / f'set/depth/{number}.png'), person_frame().depth + 30 * step)
    return tmp_path / 'set'


def lines_of(cli, folder, *options):
    code, said = cli('run', folder, '--force', '--jsonl', folder.parent / 'out.jsonl', *options)
    assert code == 0, said
    return read_jsonl(folder.parent / 'out.jsonl')


def ranges(lines):
    return [line['faces'][0]['position'][2] for line in lines]


def test_frames_are_stills_in_natural_order_unless_a_rate_is_given(cli, folder):
    stills, video = lines_of(cli, folder, *CAMERA), lines_of(cli, folder, *CAMERA, '--fps', '10')
    assert [(line['frame'], line['file']) for line in stills] == [
        (0, 'color/1.png'), (1, 'color/2.png'), (2, 'color/10.png')]
    assert ranges(stills) == pytest.approx([1.505, 1.535, 1.565], abs=0.01)
    assert [len({line['faces'][0]['id'] for line in each}) for each in (stills, video)] == [3, 1]
    assert video[2]['stamp_ns'] - video[0]['stamp_ns'] == 2 * 10**8
    (last,) = lines_of(cli, folder, *CAMERA, '--fps', '10', '--start', '0.15')
    assert (last['frame'], last['file']) == (2, 'color/10.png')


@pytest.mark.parametrize(('change', 'unit_m'), [
    (lambda mm: mm, 0), (lambda mm: mm / 1000, 0), (lambda mm: mm.astype('>i4')[..., None], 0),
    (lambda mm: np.asfortranarray(mm / 1000).astype('f2'), 0), (lambda mm: mm / 10, 0.01),
    (lambda mm: mm * 10, 0.0001)])
def test_depth_as_npy(cli, folder, change, unit_m):
    expected = ranges(lines_of(cli, folder, *CAMERA))
    for file in list(folder.glob('depth/*.png')):
        np.save(file.with_suffix('.npy'), change(cv2.imread(str(file), cv2.IMREAD_UNCHANGED)))
        file.unlink()
    assert ranges(lines_of(cli, folder, *CAMERA, '--set', f'input.depth_unit_m={unit_m}')
                  ) == pytest.approx(expected, abs=0.003)


@pytest.mark.parametrize('array', [np.array([{}]), np.zeros((4, 4, 3)), np.zeros((4, 4), 'u1')])
def test_an_npy_that_is_no_depth_is_named_and_never_unpickled(cli, folder, array):
    (folder / 'depth/1.png').unlink()
    np.save(folder / 'depth/1.npy', array)
    code, said = cli('run', folder, *CAMERA)
    assert (code, '1.npy' in said) == (1, True)


def touched(tmp_path, colors, depths):
    for name, files in (('RGB', colors), ('depth', depths)):
        (tmp_path / name).mkdir()
        for file in files.split():
            (tmp_path / name / file).touch()
    return tmp_path


@pytest.mark.parametrize(('colors', 'depths', 'expected'), [
    ('a.JPG b.jpg ._a.jpg Thumbs.db', 'b.png a.png', 'a.png b.png'),
    ('color_9.jpg color_10.jpg color_11.jpg', 'depth_009.png depth_011.png',
     'depth_009.png - depth_011.png'),
    ('2.png 3.png', '1.png 2.png 3.png', '2.png 3.png'),
    ('13.17.png 13.21.png', '13.16.png 13.19.png', '13.16.png 13.19.png'),
    ('hall.png desk.png', 'hall_d.png desk_d.png', 'desk_d.png hall_d.png')])
def test_names_that_pair(tmp_path, colors, depths, expected):
    pairs = paired_files(touched(tmp_path, colors, depths))
    assert [depth.name if depth else '-' for _, depth in pairs] == expected.split()


@pytest.mark.parametrize(('colors', 'depths', 'cause'), [
    ('13.17.png 13.21.png', '13.16.png', 'cannot be paired'), ('1.png', '1.png 1.npy', 'keep one'),
    ('hall.png desk.png', 'x.png', 'cannot be paired'),
    ('1.png 1.jpg', '1.png', 'keep one'), ('notes.txt', '1.png', 'no images')])
def test_names_that_do_not(tmp_path, colors, depths, cause):
    with pytest.raises(RecordingError, match=cause):
        paired_files(touched(tmp_path, colors, depths))


def test_a_frame_with_no_depth_file_takes_no_other_frames(cli, folder):
    (folder / 'depth/2.png').unlink()
    assert [bool(line['faces'][0]['position'])
            for line in lines_of(cli, folder, *CAMERA)] == [True, False, True]


@pytest.mark.parametrize('text', ['525, 525, 319.5, 239.5', '[525 525 319.5 239.5]'])
def test_four_numbers_as_people_type_them(cli, folder, text):
    assert lines_of(cli, folder, '--camera', text) == lines_of(cli, folder, *CAMERA)


@pytest.mark.parametrize('text', ['525,525,319,5,239,5', '525,525,320', '0,0,320,240'])
def test_other_numbers_are_refused(cli, folder, text, capsys):
    with pytest.raises(SystemExit):
        cli('run', folder, '--camera', text)
    assert 'four positive numbers' in capsys.readouterr().err


def test_a_tum_sequence_runs_as_it_is_downloaded(cli, recording, tmp_path):
    shutil.copytree(recording, tmp_path / 'tum', ignore=shutil.ignore_patterns('*.yaml', '*.json'))
    assert 'fx,fy,cx,cy' in cli('run', tmp_path / 'tum')[1]
    assert lines_of(cli, tmp_path / 'tum', *CAMERA)[1]['faces'][0]['checked']


@pytest.mark.parametrize('prefix', ['color/', '', 'images\\'])
def test_detections_become_labels_that_evaluate_takes(cli, folder, tmp_path, prefix):
    assert cli('run', folder, *CAMERA, '--coco', folder / 'labels.json')[0] == 0
    coco = json.loads((folder / 'labels.json').read_text())
    for image in coco['images']:
        image['file_name'] = image['file_name'].replace('color/', prefix)
    del coco['annotations'][0]
    (folder / 'labels.json').write_text(json.dumps(coco))
    assert cli('evaluate', folder, *CAMERA, '--json', tmp_path / 'e.json',
               '--html', tmp_path / 'e.html')[0] == 0
    figures = json.loads((tmp_path / 'e.json').read_text())['pipeline']
    assert (figures['faces'], figures['found'], figures['false']) == (2, 2, 1)
    # The corrected labels are safe from another run.
    assert cli('run', folder, *CAMERA, '--force', '--coco', folder / 'labels.json')[0] == 2
    assert json.loads((folder / 'labels.json').read_text()) == coco


def test_no_output_replaces_one_of_its_images(cli, folder, tmp_path):
    (folder / 'color/1.png').rename(tmp_path / 'elsewhere.png')
    (folder / 'color/1.png').symlink_to(tmp_path / 'elsewhere.png')
    assert cli('run', folder, *CAMERA, '--force', '--jsonl', tmp_path / 'elsewhere.png')[0] == 2
