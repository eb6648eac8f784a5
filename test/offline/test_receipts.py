"""A rerun skips an input only when nothing that matters has changed."""

import os
import shutil

import pytest

from depthface_ros.offline import receipts
from support import camera_messages, write_bag


def rewrite(path):
    """Other bytes, with the same size and modification time."""
    before, data = path.stat(), path.read_bytes()
    path.write_bytes(data[:-1] + (b' ' if data[-1:] == b'\n' else b'\n'))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


@pytest.mark.parametrize('change', [
    'nothing', 'recording/rgb/0003.png', 'recording/depth/0003.png', 'recording/camera.yaml',
    'recording/rgb.txt', 'camera.yaml', 'mine.onnx', 'out/recording.jsonl', 'settings', 'version'])
def test_a_change_is_not_taken_for_finished(own_recording, tmp_path, weights, cli, monkeypatch,
                                            change):
    command = ['run', own_recording, write_bag(tmp_path / 'bag', camera_messages(1)),
               '--camera', shutil.copy(own_recording / 'camera.yaml', tmp_path),
               '--set', f'retinaface.model={shutil.copyfile(weights, tmp_path / "mine.onnx")}',
               '--jsonl', tmp_path / 'out']
    assert cli(*command)[0] == 0
    if change == 'settings':
        command += ['--set', 'filters=none']
    elif change == 'version':
        monkeypatch.setattr(receipts, '_code_version', lambda: 'another')
    elif change != 'nothing':
        rewrite(tmp_path / change)
    code, said = cli(*command)
    is_same = change == 'nothing'
    assert ('recording: finished earlier' in said) == is_same
    assert (code, 'recording.jsonl exists; add --force' in said) == (int(not is_same), not is_same)


def test_an_output_that_was_removed_is_made_again(tmp_path, weights, cli):
    bags = [write_bag(tmp_path / name, camera_messages(1)) for name in 'ab']
    assert cli('run', *bags, '--bag', tmp_path / 'out')[0] == 0
    shutil.rmtree(tmp_path / 'out/a_faces')
    code, said = cli('run', *bags, '--bag', tmp_path / 'out')
    assert (code, said.count('skipped'), (tmp_path / 'out/a_faces').is_dir()) == (0, 1, True)
