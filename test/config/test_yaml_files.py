"""Files past the limits are refused with the limit, through every way in."""

import pytest

from depthface_ros import Config
from support import camera_messages, write_bag

BOMB = 'a0: &a0 {x: 1, y: 2}\n' + ''.join(
    f'a{n + 1}: &a{n + 1} {{<<: [*a{n}, *a{n}], p: *a{n}, q: *a{n}}}\n' for n in range(40))
FAULTS = {
    'lists': ('[' * 100_000, '32 levels'),
    'maps': (''.join(f'{" " * n}a:\n' for n in range(1000)), '32 levels'),
    'itself': ('&a {ros__parameters: *a}', 'refers to itself'),
    'aliases': (BOMB, 'aliases expand'),
    'values': ('[' + '1,' * 30_000 + ']', '20,000 values'),
    'bytes': ('a' * 1_000_001, '1,000,000 bytes'),
    'date': ('a: 2020-13-45', 'month'),
}


@pytest.mark.parametrize('option', ['--config', '--camera', '--set'])
@pytest.mark.parametrize('fault', FAULTS)
def test_a_file_or_value_past_a_limit(recording, tmp_path, cli, option, fault):
    text, says = FAULTS[fault]
    (tmp_path / 'a.yaml').write_text(text)
    code, said = cli('run', recording, option,
                     f'filters={text}' if option == '--set' else tmp_path / 'a.yaml')
    assert code
    assert says in said


def test_a_bags_metadata_past_a_limit(tmp_path, cli, weights):
    bag = write_bag(tmp_path / 'bag', camera_messages(1))
    (bag / 'metadata.yaml').write_text(BOMB)
    code, said = cli('run', bag)
    assert (code, 'aliases expand' in said) == (1, True)


def test_deep_labels(own_recording, tmp_path, cli, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (own_recording / 'labels.json').write_text('[' * 2_000_000)
    code, said = cli('evaluate', own_recording)
    assert (code, 'nested too deeply' in said) == (1, True)


def test_ordinary_aliases_work(tmp_path):
    (tmp_path / 'p.yaml').write_text(
        '/**:\n  ros__parameters:\n    size: &s {max_m: 0.3}\n    head_size: *s\n')
    assert Config.from_file(tmp_path / 'p.yaml')['head_size.max_m'] == 0.3
