"""The benchmarks take any labelled folder."""

import subprocess
import sys

from support import ROOT


def benchmark(*arguments):
    return subprocess.run([sys.executable, '-m', 'benchmarks', *map(str, arguments)], cwd=ROOT,
                          capture_output=True, text=True)


def test_labels_follow_the_frames_through_every_condition(own_recording):
    for name in ('rgb.txt', 'depth.txt'):
        files = (own_recording / name).read_text().split()[1::2]
        (own_recording / name).write_text(''.join(f'{10 * (index + 1)} {file}\n'
                                                  for index, file in enumerate(files)))
    done = benchmark('conditions', '--sets', own_recording)
    assert done.returncode == 0, done.stderr
    for condition in ('Plain', 'Dim', 'Backlit', 'Rolled 90°', 'Rolled 180°', 'Rolled 270°'):
        assert f'| {condition} |  | 9 + 0 | 0 |' in done.stdout


def test_a_folder_with_no_labels_is_explained(own_recording):
    (own_recording / 'labels.json').unlink()
    done = benchmark('speed', '--sets', own_recording)
    assert done.returncode == 1
    assert 'error: cannot read the labels' in done.stderr
