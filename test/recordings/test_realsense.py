"""The SDK's .db3. The field cases have its .bag."""

import pytest

from realsense_files import realsense_db3
from support import read_jsonl


@pytest.mark.parametrize(('is_new', 'depth_clock_ns', 'options', 'frames'), [
    (True, 0, [], [0, 1, 2, 3]), (False, 0, ['--start', '0.05'], [2, 3]),
    (False, 10**15, [], [0, 1, 2, 3]),
    (True, 0, ['--set', 'input.depth_unit_m=1e-4'], [0, 1, 2, 3])])
def test_it_is_read_with_its_own_unit_and_extrinsics(weights, tmp_path, cli, is_new, depth_clock_ns,
                                                     options, frames):
    code, said = cli('run', realsense_db3(tmp_path / 'a.db3', is_new, depth_clock_ns),
                     '--jsonl', tmp_path / 'out.jsonl', *options)
    assert (code, 'unused' in said) == (0, False)
    lines = read_jsonl(tmp_path / 'out.jsonl')
    assert [(line['frame'], line['file']) for line in lines] == [(each, None) for each in frames]
    for line in lines:
        (face,) = line['faces']
        assert face['checked']
        assert face['position'] == pytest.approx((0.1, -0.09, 1.5), abs=0.02)
