import os
import subprocess
import sys

import cv2
import pytest


@pytest.mark.parametrize('detector', ['retinaface', 'viola_jones'])
def test_the_person_is_kept_and_both_posters_are_not(tmp_path, weights, detector):
    folder = weights.parent if detector == 'retinaface' else tmp_path
    said = subprocess.run(
        [sys.executable, '-m', 'depthface_ros', 'demo', '--out', tmp_path], check=True, text=True,
        env={**os.environ, 'DEPTHFACE_MODEL_DIR': str(folder)}, stdout=subprocess.PIPE).stdout
    assert 'synthetic' in said
    assert f'with {detector}' in said
    assert ('put it in' in said) == (detector == 'viola_jones')
    (published,) = (line for line in said.splitlines() if line.startswith('Published'))
    assert 'z=1.3' in published
    assert 'Rejected by surface, on the left' in said
    assert cv2.imread(str(tmp_path / 'demo.png')).shape == (480, 640, 3)
