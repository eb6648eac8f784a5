import re
from importlib.metadata import requires, version
from xml.etree import ElementTree

from support import ROOT

ROSDEP_NAMES = {'open3d-cpu': 'open3d', 'opencv-python-headless': 'opencv', 'pillow': 'pil',
                'pyyaml': 'yaml'}


def test_package_xml_and_setup_py_agree_and_versions_are_bounded():
    package = ElementTree.parse(ROOT / 'package.xml')
    in_xml = {depend.text.removeprefix('python3-').removesuffix('-pip')
              for depend in package.iter('exec_depend') if depend.text.startswith('python3-')}
    needed = [line for line in requires('depthface_ros') if 'extra ==' not in line]
    names = (re.match(r'[\w-]+', line)[0] for line in needed)
    assert {ROSDEP_NAMES.get(name, name) for name in names} == in_xml
    assert all('<' in line and '>=' in line for line in needed)
    assert package.findtext('version') == version('depthface_ros')
