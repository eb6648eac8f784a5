"""The commands and examples in the docs work."""

import re
import shlex
import shutil
import subprocess
import sys

import pytest

from depthface_ros import Config
from depthface_ros.ros.environment import has_ros
from support import ROOT, camera_messages, write_bag

PAGES = [ROOT / 'README.md', ROOT / 'CONTRIBUTING.md', *sorted(ROOT.glob('docs/*.md'))]


def blocks(language):
    return [pytest.param(text, id=page.stem) for page in PAGES
            for text in re.findall(rf'^```{language}\n(.*?)^```', page.read_text(), re.M | re.S)]


def commands(start):
    return [line for block in blocks('sh') for line in block.values[0].splitlines()
            if line.startswith(start)]


@pytest.fixture
def workplace(tmp_path, monkeypatch, recording):
    """A folder with the files that the docs name."""
    monkeypatch.chdir(tmp_path)
    for name in ('my_bag', 'other_bag'):
        write_bag(tmp_path / name, camera_messages())
    shutil.copytree(recording, 'my_set')
    # As it is downloaded, with no calibration.
    shutil.copytree(recording, 'rgbd_dataset_freiburg2_desk_with_person',
                    ignore=shutil.ignore_patterns('camera.yaml', 'labels.json'))
    shutil.copytree(ROOT / 'config', 'config')


@pytest.mark.parametrize('line', commands('depthface '))
def test_a_command_succeeds(request, workplace, line):
    if 'yunet' in line:
        request.getfixturevalue('proposer')
    if ' play ' in line and not has_ros():
        pytest.skip('needs ROS 2')
    done = subprocess.run([sys.executable, '-m', 'depthface_ros',
                           *shlex.split(line, comments=True)[1:]], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize('code', blocks('python'))
def test_python_runs(workplace, code, capsys, cli):
    if 'faces.jsonl' in code:
        assert cli('run', 'my_set', '--jsonl', 'faces.jsonl')[0] == 0
    exec(code, {'__name__': __name__})
    assert 'print(' not in code or re.search(r'\d', capsys.readouterr().out)


@pytest.mark.parametrize('text', blocks('yaml'))
def test_a_parameter_file_loads_and_changes_something(tmp_path, text):
    (tmp_path / 'example.yaml').write_text(text)
    assert Config.from_file(tmp_path / 'example.yaml') != Config()


@pytest.mark.parametrize('line', commands('ros2 launch '))
def test_a_launch_command_names_real_arguments(line):
    file, *arguments = shlex.split(line, comments=True)[3:]
    # replay.launch.py passes its other arguments on to camera.launch.py.
    source = ''.join((ROOT / 'launch' / each).read_text() for each in {file, 'camera.launch.py'})
    for name, value in (argument.split(':=') for argument in arguments):
        assert f"'{name}'" in source
        assert name != 'camera' or f'\n{value}:' in (ROOT / 'config/cameras.yaml').read_text()


@pytest.mark.parametrize('page', PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r'\]\((?!http)([^)#]*)#?([^)]*)\)', page.read_text()):
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or anchor in [re.sub(r'[^\w -]', '', heading).lower().replace(' ', '-')
                                        for heading in re.findall('^#+ (.*)', target.read_text(),
                                                                  re.M)]


def test_the_parameter_reference_is_current():
    generated = subprocess.check_output([sys.executable, ROOT / 'tools/parameter_reference.py'],
                                        text=True)
    assert generated == (ROOT / 'docs/parameters.md').read_text(), 'run: make docs'


def test_the_plugin_page_shows_the_example_package():
    for name in ('range_filter.py', 'pyproject.toml'):
        source = (ROOT / 'examples/range_filter' / name).read_text()
        assert source in (ROOT / 'docs/plugins.md').read_text()
