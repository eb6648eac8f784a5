import re
import sys
from importlib.metadata import requires, version
from xml.etree import ElementTree

import pytest
from packaging.requirements import Requirement

from support import ROOT

ROSDEP_NAMES = {'open3d-cpu': 'open3d', 'opencv-python-headless': 'opencv', 'pillow': 'pil',
                'pyyaml': 'yaml'}
# One unknown key would stop `rosdep install` for a user's whole workspace.
NO_ROSDEP_KEY = {'pooch'}


def test_package_xml_and_setup_py_agree_and_versions_are_bounded():
    package = ElementTree.parse(ROOT / 'package.xml')
    in_xml = {depend.text.removeprefix('python3-').removesuffix('-pip')
              for depend in package.iter('exec_depend') if depend.text.startswith('python3-')}
    needed = [line for line in requires('depthface_ros') if 'extra ==' not in line]
    names = (re.match(r'[\w-]+', line)[0] for line in needed)
    assert {ROSDEP_NAMES.get(name, name) for name in names} - NO_ROSDEP_KEY == in_xml
    assert all('<' in line and '>=' in line for line in needed)
    assert package.findtext('version') == version('depthface_ros')


def test_package_xml_names_what_the_launch_files_use():
    package = ElementTree.parse(ROOT / 'package.xml')
    declared = {depend.text for depend in package.iter('exec_depend')}
    source = ''.join(file.read_text() for file in ROOT.glob('launch/*.py'))
    used = {*re.findall(r'^from (\w+)', source, re.M), *re.findall(r"package='(\w+)'", source)}
    assert used - declared - sys.stdlib_module_names == {'depthface_ros'}


@pytest.mark.parametrize('file', ['docs/install.md', '.github/workflows/ros.yml'])
def test_the_ros_install_takes_pip_packages_within_our_bounds(file):
    command = re.search(r'^ *pip install.*?[^\\]$', (ROOT / file).read_text(), re.M | re.S)[0]
    needed = {each.name: each.specifier for each in map(Requirement, requires('depthface_ros'))}
    given = {each.name: each.specifier
             for each in map(Requirement, re.findall(r'"([a-z][^"$]*)"', command))}
    assert given == {name: needed[name]
                     for name in ('onnxruntime', 'open3d-cpu', 'rosbags', *NO_ROSDEP_KEY)}
