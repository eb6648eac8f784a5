import pytest

from depthface_ros import Config
from depthface_ros.config.parameter_file import parse_assignment
from depthface_ros.errors import ConfigError
from support import ROOT

CLEAN = '/**:\n  ros__parameters:\n    filters: [size]\n    size: {max_m: 0.4}\n'
EXPECTED = {'filters': ['size'], 'size.max_m': 0.4}


@pytest.mark.parametrize(('values', 'words'), [
    ({'detector': 'retina'}, ['retina', 'retinaface', 'yunet']),
    ({'filters': ['sise']}, ['sise', 'size', 'sectors']),
    ({'size.max': 1}, ['size.max', 'Did you mean size.max_m', 'size.min_m']),
    ({'serch': 'full'}, ['serch', 'Did you mean search']),
    ({'retinaface.threshold': 1.5}, ['retinaface.threshold', '0.01 to 1']),
    ({'retinaface.threshold': float('nan')}, ['retinaface.threshold']),
    ({'retinaface.threshold': True}, ['a number']),
    ({'retinaface.threads': 1.5}, ['whole number']),
    ({'size.max_m': '0,4'}, ['size.max_m', '0,4']),
    ({'size.min_m': 0.5}, ['size.min_m', 'max_m']),
    ({'filters': ['size', 'size']}, ['twice']),
    ({'input.depth_pose': [1, 2]}, ['depth_pose', 'x, y, z']),
])
def test_a_wrong_parameter_is_named_with_its_choices(values, words):
    with pytest.raises(ConfigError) as error:
        Config(values)
    assert [word for word in words if word not in str(error.value)] == []


def test_an_integer_or_an_exponent_is_a_float():
    config = Config(dict(map(parse_assignment, ['size.max_m=1', 'size.min_m=1e-2'])))
    assert (config['size.max_m'], config['size.min_m']) == (1.0, 0.01)
    assert isinstance(config['size.max_m'], float)


@pytest.mark.parametrize('text', ['[]', 'none', '[none]', "['']", ''])
def test_ways_to_ask_for_no_filters(text):
    assert Config(dict([parse_assignment(f'filters={text}')])).pipeline.filters == ()


@pytest.mark.parametrize('content', [
    CLEAN.encode(), CLEAN.replace('\n', '\r\n').encode('utf-8-sig'), CLEAN.encode('utf-16'),
    ('# mine\n\n' + CLEAN.replace('\n', '  # note\n\n')).encode(),
    CLEAN.replace('/**', 'depthface').encode(), CLEAN.replace('/**', '/front/depthface').encode(),
    CLEAN.replace('size: {max_m: 0.4}', 'size.max_m: 0.4\n    use_sim_time: true').encode(),
    (CLEAN + 'driver:\n  ros__parameters:\n    fps: 30\n').encode(),
])
def test_files_as_people_save_them_read_alike(tmp_path, content):
    (tmp_path / 'p.yaml').write_bytes(content)
    assert Config.from_file(tmp_path / 'p.yaml') == Config(EXPECTED)


@pytest.mark.parametrize(('text', 'cause'), [
    ('filters: [size]', 'ros__parameters'), ('', 'ros__parameters'),
    (CLEAN.replace('  ', '\t'), 'line 2'),
    (CLEAN.replace('/**', '/a/depthface') + CLEAN.replace('/**', '/b/depthface'), 'several nodes'),
])
def test_an_ambiguous_file_names_the_cause(tmp_path, text, cause):
    (tmp_path / 'p.yaml').write_text(text)
    with pytest.raises(ConfigError, match=cause):
        Config.from_file(tmp_path / 'p.yaml')


def test_the_shipped_file_holds_the_defaults():
    assert Config.from_file(ROOT / 'config/depthface.yaml') == Config()


def test_the_paper_file_is_the_whole_published_chain():
    config = Config.from_file(ROOT / 'config/paper.yaml')
    assert config.pipeline.filters == ('size', 'flatness', 'segment_share', 'ellipse', 'sectors')
    assert (config['search'], config['segmenter']) == ('full', 'mean_shift')
    assert all(config.settings(name) == Config().settings(name)
               for name in (*config.pipeline.filters, 'retinaface', 'mean_shift'))
