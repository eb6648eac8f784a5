"""The Fast DDS profile. None of this needs ROS."""

from xml.etree import ElementTree

import pytest

from depthface_ros.ros.environment import PROFILE, PROFILE_VARIABLES, large_image_profile

OLD, NEW = PROFILE_VARIABLES


@pytest.mark.parametrize(('given', 'names'), [
    ({'ROS_DISTRO': 'humble'}, [OLD]), ({'ROS_DISTRO': 'jazzy'}, [OLD]), ({}, [OLD, NEW]),
    ({'ROS_DISTRO': 'kilted'}, [NEW]), ({'ROS_DISTRO': 'lyrical'}, [NEW]), ({NEW: 'mine.xml'}, []),
    ({'FASTDDS_BUILTIN_TRANSPORTS': 'UDPv4'}, [])])
def test_the_profile_is_named_as_the_distribution_wants_and_yields_to_the_user(
        monkeypatch, given, names):
    monkeypatch.setattr('os.environ', given)
    assert list(large_image_profile()) == names


def test_three_processes_fit_dockers_shared_memory_and_one_holds_a_1080p_frame():
    size = int(ElementTree.parse(PROFILE).findtext('.//{*}segment_size'))
    assert 1920 * 1080 * (4 + 4) < size < 60 * 2**20 / 3
