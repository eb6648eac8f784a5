import os
import subprocess
import sys

import cv2
import pytest

from depthface_ros import Pipeline
from depthface_ros.demo.scene.hall import FRAMES
from support import frames_of


@pytest.mark.parametrize('detector', ['retinaface', 'viola_jones'])
def test_the_person_is_kept_and_the_poster_and_the_standee_are_not(tmp_path, weights, detector):
    folder = weights.parent if detector == 'retinaface' else tmp_path
    said = subprocess.run(
        [sys.executable, '-m', 'depthface_ros', 'demo', '--out', tmp_path], check=True, text=True,
        env={**os.environ, 'DEPTHFACE_MODEL_DIR': str(folder)}, stdout=subprocess.PIPE).stdout
    assert 'synthetic' in said
    assert f'with {detector}' in said
    assert ('put it in' in said) == (detector == 'viola_jones')
    (published,) = (line for line in said.splitlines() if line.startswith('Published'))
    assert 'z=1.4' in published
    assert 'Rejected by surface' in said
    assert 'Rejected by relief' in said
    assert cv2.imread(str(tmp_path / 'demo.png')).shape[1] == 1280
    assert cv2.VideoCapture(str(tmp_path / 'demo.mp4')).get(cv2.CAP_PROP_FRAME_COUNT) == FRAMES
    if detector == 'retinaface':
        results = list(map(Pipeline().process, frames_of(tmp_path / 'recording')))
        assert [[(face.id, face.checked) for face in each.faces] for each in results] == [
            [('1', True)]] * FRAMES
        assert sum(len(each.rejected) for each in results) > 1.9 * FRAMES
