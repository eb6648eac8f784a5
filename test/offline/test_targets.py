"""Nothing that was there before is changed without --force, and an input never."""

import os
import random
import shutil

import pytest

from support import camera_messages, read_jsonl, write_bag

pytestmark = pytest.mark.usefixtures('weights')

NAMES = ['x', 'x.partial', 'x.2.partial', 'x.jsonl', '.x.jsonl.done', 'x_faces', 'x/x', 'y',
         'y/x.jsonl', 'y/x_faces', 'y/x.jsonl.partial', 'y/.x.jsonl.done', 'x.mp4']


def snapshot(root):
    return {path: os.readlink(path) if path.is_symlink() else path.read_bytes()
            for path in root.rglob('*') if path.is_symlink() or path.is_file()}


def changed(before, root):
    after = snapshot(root)
    return {path for path in before if after.get(path) != before[path]}


@pytest.fixture(scope='module')
def bags(tmp_path_factory):
    folder = tmp_path_factory.mktemp('bags')
    whole, cut = (write_bag(folder / name, camera_messages(count))
                  for name, count in (('whole', 1), ('cut', 3)))
    os.truncate(cut / 'cut.mcap', int(0.8 * (cut / 'cut.mcap').stat().st_size))
    return whole, cut


@pytest.mark.parametrize('seed', range(80))
def test_any_mix_of_names_and_options(tmp_path, monkeypatch, cli, bags, seed):
    choose, inputs = random.Random(seed), []
    monkeypatch.chdir(tmp_path)
    for name in sorted(choose.sample(NAMES, 5), key=len):
        path, what = tmp_path / name, choose.choice(['input', 'bag', 'file', 'link'])
        if path.parent.is_symlink() or path.parent.is_file() or path.exists():
            continue
        path.parent.mkdir(exist_ok=True)
        if what in ('input', 'bag') or not inputs:
            shutil.copytree(choose.choice(bags), path)
            inputs += [path] if what == 'input' or not inputs else []
        elif what == 'file':
            path.write_text('mine')
        else:
            path.symlink_to(choose.choice([inputs[0], inputs[0] / 'metadata.yaml', 'nowhere']))
    options = [word for option in choose.sample(['--jsonl', '--bag', '--video'],
                                                choose.choice([1, 1, 2, 3]))
               for word in (option, choose.choice([*NAMES, 'x', 'y', '.', 'x/metadata.yaml']))]
    force, before = choose.random() < 0.5, snapshot(tmp_path)
    code, said = cli('run', *inputs, *options, *['--force'] * force)
    lost = changed(before, tmp_path)
    assert code in (0, 1, 2)
    assert force or not lost, said
    assert not [path for path in lost
                if path.parent in inputs and path.suffix in ('.mcap', '.yaml')], said
    assert code != 2 or snapshot(tmp_path) == before
    assert not list(tmp_path.rglob('.depthface-*'))


@pytest.mark.parametrize('force', [[], ['--force']])
def test_an_input_or_a_stranger_named_like_a_partial_output(tmp_path, cli, bags, force):
    whole, cut = (shutil.copytree(bag, tmp_path / f'{bag.name}.partial') for bag in bags)
    (tmp_path / 'keep.partial').write_text('mine')
    before = snapshot(tmp_path)
    assert cli('run', whole, '--bag', tmp_path / 'whole', *force)[0] == 0
    assert cli('run', whole, '--bag', tmp_path / 'keep', *force)[0] == 0
    assert cli('run', cut, '--bag', tmp_path / 'cut', *force)[0] == 1
    assert (tmp_path / 'cut.2.partial/metadata.yaml').exists()
    assert not changed(before, tmp_path)


@pytest.mark.parametrize(('options', 'says'), [
    (['--bag', 'o', '--jsonl', 'o/f.jsonl'], 'inside the output'),
    (['--jsonl', 'notes/f.jsonl'], 'Not a directory'), (['--jsonl', 'n' * 250], 'too long')])
def test_impossible_outputs_are_refused_first(tmp_path, monkeypatch, cli, bags, options, says):
    monkeypatch.chdir(tmp_path)
    (tmp_path / 'notes').write_text('mine')
    code, said = cli('run', bags[0], *options)
    assert (code, says in said, os.listdir()) == (2, True, ['notes'])


def test_files_that_are_read_from_elsewhere_are_inputs(own_recording, tmp_path, weights, cli):
    image = shutil.move(own_recording / 'rgb/0000.png', tmp_path / 'outside.png')
    model = shutil.copyfile(weights, tmp_path / 'mine.onnx')
    (own_recording / 'rgb.txt').write_text('1000 ../outside.png\n')
    for output in (image, model, weights):
        code, said = cli('run', own_recording, '--set', f'retinaface.model={model}',
                         '--jsonl', output, '--force')
        assert (code, 'is an input' in said) == (2, True)


def test_a_folder_with_more_than_an_output_in_it_is_never_replaced(tmp_path, cli, bags):
    old = shutil.copytree(bags[0], tmp_path / 'recording')
    (old / 'camera.yaml').write_text('mine')
    before = snapshot(tmp_path)
    assert cli('run', bags[0], '--bag', old, '--force')[0] == 2
    assert cli('demo', '--out', tmp_path, '--force')[0] == 2
    assert snapshot(tmp_path) == before


def test_every_input_gets_an_output_of_its_own(tmp_path, cli):
    inputs = [write_bag(tmp_path / name, camera_messages(count))
              for count, name in enumerate(['a/run', 'b/run', 'a_run', 'A_RUN'], 1)]
    assert cli('run', *inputs, '--jsonl', tmp_path / 'out')[0] == 0
    assert sorted(len(read_jsonl(file)) for file in tmp_path.glob('out/*.jsonl')) == [1, 2, 3, 4]
    assert cli('run', *inputs[::-1], '--jsonl', tmp_path / 'out')[1].count('skipped') == 4
