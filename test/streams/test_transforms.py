import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from depthface_ros.rgbd.poses import inverse, rigid
from depthface_ros.streams import store
from depthface_ros.streams.tf_index import TfIndex
from depthface_ros.streams.transforms import MAX_MOVING_FRAMES, Moment, Transforms
from support import START_NS, transform_message

MS = 10**6


def cdr(*messages, little_endian=True):
    joined = store.new_message('tf2_msgs/msg/TFMessage',
                               transforms=[message.transforms[0] for message in messages])
    return bytes(store.store().serialize_cdr(joined, joined.__msgtype__,
                                             little_endian=little_endian))


@pytest.mark.parametrize('seed', range(10))
def test_the_index_reads_what_was_serialized(seed):
    random, index = np.random.default_rng(seed), TfIndex()
    for _ in range(60):
        # Few names, so that layouts come again and different ones share a size.
        links = [(*(str(name) for name in random.choice(['a', 'b', 'ab', 'wheel', 'é', ''], 2)),
                  random.normal(size=3), random.normal(size=4), int(random.integers(10**18)))
                 for _ in range(random.integers(4))]
        data = cdr(*(transform_message(*link) for link in links), little_endian=seed % 2 == 0)
        assert [(e.parent, e.child, e.pose(data), e.stamp_ns(data)) for e in index.entries(data)
                ] == [(parent, child, (*xyz, *q), at) for parent, child, xyz, q, at in links]
        assert index.entries(data[:random.integers(len(data))]) == []


@pytest.mark.parametrize('seed', range(10))
def test_poses_agree_with_scipy(seed):
    random = np.random.default_rng(seed)
    pose = rigid(random.normal(size=3), quaternion := random.normal(size=4))
    np.testing.assert_allclose(pose[:3, :3], Rotation.from_quat(quaternion).as_matrix(), atol=1e-12)
    np.testing.assert_allclose(inverse(pose) @ pose, np.eye(4), atol=1e-12)


def turning(times_ms, transforms=None):
    """A head that turns at 1 rad/s and moves at 1 m/s. Its quaternions flip sign."""
    transforms = transforms or Transforms()
    transforms.add_static(cdr(transform_message('/head', 'eye', (0, 0, 0.1))))
    for index, ms in enumerate(times_ms):
        turn = Rotation.from_rotvec([0, 0, ms / 1000]).as_quat() * (-1) ** index
        transforms.add(cdr(transform_message('odom', 'head', (ms / 1000, 0, 0), turn,
                                             START_NS + ms * MS)), ms * MS)
    return transforms


def seen_at(transforms, moment):
    pose = transforms.between('eye', 'odom', moment)
    return None if pose is None else (1000 * pose[0, 3], 1000 * np.arcsin(pose[1, 0]))


@pytest.mark.parametrize(('ms', 'shown_ms'), [(0, 0), (333, 333), (500, 500), (540, 540),
                                              (900, 600), (1100, None), (-600, None)])
def test_a_link_is_interpolated_then_extrapolated_a_little_and_then_lost(ms, shown_ms):
    transforms = turning(range(0, 501, 20))
    for moment in (Moment(START_NS + ms * MS), Moment(ms * MS, is_arrival=True)):
        assert seen_at(transforms, moment) == (
            None if shown_ms is None else pytest.approx((shown_ms, shown_ms), abs=1))


def test_time_that_goes_back():
    transforms = turning([*range(0, 1000, 20), 0, 20, 40])
    assert seen_at(transforms, Moment(START_NS + 30 * MS)) == pytest.approx((30, 30), abs=1)
    assert seen_at(transforms, Moment(START_NS + 900 * MS)) is None


def test_bad_numbers_loops_and_unknown_frames():
    transforms = turning([0, 20])
    transforms.add(cdr(transform_message('odom', 'head', (np.nan, 0, 0), stamp_ns=2 * START_NS),
                       transform_message('x', 'y', (0, 0, 0), (0, 0, 0, 0)),
                       transform_message('y', 'x', (0, 0, 0), (0, 0, 0, 0))), 0)
    assert seen_at(transforms, Moment(START_NS + 40 * MS)) == pytest.approx((40, 40), abs=1)
    assert transforms.between('x', 'y') is transforms.between('eye', 'nowhere') is None


def test_frames_that_come_and_go_do_not_pile_up():
    transforms = Transforms()
    for index in range(MAX_MOVING_FRAMES + 5):
        transforms.add(cdr(transform_message('odom', 'head', (0, 0, 0)),
                           transform_message('head', f'thing_{index}', (0, 0, 0))), index)
    assert transforms.ancestors('thing_0') == ['thing_0']
    assert transforms.ancestors(f'thing_{index}')[-1] == 'odom'


def test_a_frame_that_has_gone_silent_keeps_only_its_last_pose():
    transforms = Transforms()
    for step in range(1, 51):
        message = transform_message('eye', 'a', (step, 0, 0), stamp_ns=step)
        transforms.add(store.serialize(message), 0)
    transforms.add(store.serialize(transform_message('eye', 'b', (0, 0, 0))), 11 * 10**9)
    assert (len(transforms._moving['a']), transforms.between('a', 'eye')[0, 3]) == (1, 50)
