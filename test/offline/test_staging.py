"""Full disks, signals and killed runs."""

import resource
import shutil
import signal
import subprocess
import sys

import psutil
import pytest

from depthface_ros.errors import OutputError
from depthface_ros.offline.staging import publish, staged
from depthface_ros.offline.targets import Target
from support import wait_until

DEPTHFACE = [sys.executable, '-m', 'depthface_ros']


def with_room_for(size, *arguments, **options):
    return subprocess.run(
        [*DEPTHFACE, *arguments], stderr=subprocess.PIPE, text=True, check=False, **options,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)))


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob('*')}


@pytest.mark.parametrize(('option', 'share'), [
    ('--jsonl', 0.5), ('--bag', 0.05), ('--bag', 0.9), ('--video', 0), ('--video', 0.5),
    ('--video', 0.999)])
def test_a_full_disk_fails_with_the_cause_and_keeps_the_old_output(recording, tmp_path, cli, option,
                                                                   share):
    out = tmp_path / 'out'
    assert cli('run', recording, option, out)[0] == 0
    before = contents(tmp_path)
    size = max(len(data or b'') for data in before.values())
    done = with_room_for(int(share * size), 'run', recording, option, out, '--force')
    assert done.returncode == 1
    assert f'cannot write {out}' in done.stderr
    assert 'too large' in done.stderr
    assert 'wrote' not in done.stderr
    assert 'Traceback' not in done.stderr
    assert contents(tmp_path) == before


def test_a_full_disk_behind_standard_output(recording, tmp_path):
    with (tmp_path / 'out').open('w') as file:
        done = with_room_for(100, 'run', recording, '--jsonl', '-', '--duration', '0.01',
                             stdout=file)
    assert done.returncode == 1
    assert done.stderr.endswith('cannot write standard output: File too large\n')


def test_a_full_disk_keeps_both_files_of_an_evaluation(recording, tmp_path):
    for name in ('evaluation.json', 'evaluation.html'):
        (tmp_path / name).write_text('old')
    before = contents(tmp_path)
    done = with_room_for(30_000, 'evaluate', recording, '--force', cwd=tmp_path)
    assert (done.returncode, 'cannot write evaluation.html' in done.stderr) == (1, True)
    assert contents(tmp_path) == before


def test_a_file_that_appears_during_the_run_is_kept(tmp_path):
    target = Target(tmp_path / 'out', replaces=False)
    with staged(target.path) as path:
        path.write_text('ours')
        target.path.write_text('theirs')
        with pytest.raises(OutputError, match='appeared'):
            publish(path, target)
    assert target.path.read_text() == 'theirs'


@pytest.fixture
def start_long_run(own_recording, tmp_path):
    """Gives the process and its workers, once every job is writing into tmp_path/out."""
    for name in ('rgb', 'depth'):
        (own_recording / f'{name}.txt').write_text(
            ''.join(f'{i + 1} {name}/0000.png\n' for i in range(10_000)))
    out, started = tmp_path / 'out', []

    def start(jobs):
        inputs = [shutil.copytree(own_recording, tmp_path / str(n)) for n in range(2 * jobs - 1)]
        process = psutil.Popen([*DEPTHFACE, 'run', *inputs, '--jobs', str(jobs), '--jsonl',
                                out if jobs > 1 else out / 'a.jsonl'])
        started.append(process)
        assert wait_until(lambda: sum(bool(file.stat().st_size)
                                      for file in out.glob('.*/*/*.jsonl')) == jobs, 60)
        started.extend(workers := process.children(recursive=True))
        return process, workers

    yield start
    for process in filter(is_running, started):
        process.kill()


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.parametrize(('jobs', 'number'), [(1, signal.SIGTERM), (2, signal.SIGTERM),
                                              (2, signal.SIGKILL)])
def test_a_stopped_run_leaves_no_process_and_no_file(start_long_run, tmp_path, jobs, number):
    process, workers = start_long_run(jobs)
    process.send_signal(number)
    assert process.wait(20) == (130 if number == signal.SIGTERM else -number)
    assert wait_until(lambda: not any(map(is_running, workers)))
    assert list((tmp_path / 'out').iterdir()) == []


def test_a_killed_runs_folder_is_removed_and_a_live_ones_is_not(start_long_run, recording, tmp_path,
                                                                cli):
    process, _ = start_long_run(1)
    (staging,), mine = (tmp_path / 'out').iterdir(), tmp_path / 'out/.depthface-notes'
    mine.mkdir()
    assert cli('run', recording, '--jsonl', tmp_path / 'out/b.jsonl')[0] == 0
    assert staging.exists()
    process.kill()
    process.wait()
    assert cli('run', recording, '--jsonl', tmp_path / 'out/c.jsonl')[0] == 0
    assert (staging.exists(), mine.exists()) == (False, True)
