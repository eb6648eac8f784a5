import math
from dataclasses import replace

import numpy as np
import pytest

from depthface_ros import Camera, Face, Frame, Rejection, Result
from depthface_ros.boxes import Box
from depthface_ros.outputs.cloud import POINTS, cloud_points
from depthface_ros.outputs.labels import REJECTED_BGR
from depthface_ros.outputs.markers import Kind, shapes_of, view_pose
from depthface_ros.rgbd.poses import is_rigid, rigid

FACE = Face(Box(0, 0, 9, 9), 0.9, '7', True, position=(0.2, -0.1, 1.5), extent=(0.04, 0.2, 0.1),
            orientation=(0, math.sqrt(0.5), 0, math.sqrt(0.5)))


def only(shapes, group, kind):
    (shape,) = (each for each in shapes if (each.group, each.kind) == (group, kind))
    return shape


def test_a_head_in_profile_is_whole():
    head = only(shapes_of(Result(0, [FACE], [])), 'faces', Kind.SPHERE)
    assert min(head.size) > 0.15
    assert (head.position, head.orientation) == (FACE.position, FACE.orientation)


@pytest.mark.parametrize('velocity', [(1, 0, 0), (-1, 0, 0), (0.3, -0.2, 0.9), (0, 0, -0.4)])
def test_the_velocity_arrow_ends_where_the_head_is_in_half_a_second(velocity):
    arrow = only(shapes_of(Result(0, [replace(FACE, velocity=velocity)], [])), 'velocity',
                 Kind.ARROW)
    assert rigid((0, 0, 0), arrow.orientation)[:3, 0] * arrow.size[0] == pytest.approx(
        np.divide(velocity, 2), abs=1e-6)


def test_a_still_person_has_no_velocity_arrow():
    shapes = shapes_of(Result(0, [replace(FACE, velocity=(0.05, 0, 0))], []))
    assert {shape.group for shape in shapes} == {'faces'}


def test_a_picture_is_red_and_gives_its_reason_with_no_spaces():
    shapes = shapes_of(Result(0, [replace(FACE, checked=False)],
                              [Rejection(FACE.box, 0.9, 'surface', 0.97, (-1, 0, 2), 0.8)]))
    assert only(shapes, 'rejected', Kind.CUBE).color == REJECTED_BGR
    assert only(shapes, 'rejected', Kind.TEXT).text == 'surface\n0.97>0.80'
    assert only(shapes, 'faces', Kind.TEXT).text == '#7\n1.5m\nunchecked'


@pytest.mark.parametrize(('roll', 'up'), [(0, (0, -1, 0)), (90, (-1, 0, 0)), (180, (0, 1, 0))])
def test_the_view_and_the_labels_are_upright_at_any_roll(roll, up):
    result = Result(0, [FACE], [], camera_roll=math.radians(roll))
    assert is_rigid(view_pose(result))
    assert view_pose(result)[:3, :3].T[::2] == pytest.approx(np.array([(0, 0, 1), up]))
    label = only(shapes_of(result), 'faces', Kind.TEXT)
    assert 0.13 < np.subtract(label.position, FACE.position) @ up < 0.35


def test_the_labels_of_neighbours_are_apart():
    shapes = shapes_of(Result(0, [], [Rejection(FACE.box, 1, 'surface', 1, (x, 0, 2), 0.8)
                                      for x in (0, 0.2)]))
    a, b = (shape for shape in shapes if shape.kind is Kind.TEXT)
    across, down, _ = np.abs(np.subtract(a.position, b.position))
    assert across > 4.5 * a.size[2] or down >= 1.99 * a.size[2]


@pytest.mark.parametrize('size', [(640, 480), (1920, 1080), (480, 640), (64, 48)])
@pytest.mark.parametrize('pose', [None, rigid((1, 2, 3), (0.1, 0.5, -0.3, 0.8))])
def test_each_point_of_the_cloud_has_its_own_pixels_depth_and_colour(size, pose):
    width, height = size
    camera = Camera(0.8 * width, 0.8 * width, width / 2, height / 2)
    color, depth = np.zeros((height, width, 3), np.uint8), np.zeros((height, width), np.uint16)
    color[:, :width // 2], depth[:, :width // 4] = (10, 20, 200), 1000
    color[:, width // 2:], depth[:, 3 * width // 4:] = (250, 20, 10), 3000
    points = cloud_points(Frame(color[..., ::-1], depth, camera, encoding='rgb8'), pose)
    assert len(points) == pytest.approx(min(POINTS, width * height) / 2, rel=0.03)
    xyz = points[:, :3] if pose is None else (points[:, :3] - pose[:3, 3]) @ pose[:3, :3]
    is_left = camera.project(xyz)[:, 0] < width / 2
    assert xyz[:, 2] == pytest.approx(np.where(is_left, 1, 3), abs=1e-4)
    assert (points.view('<u4')[:, 3] == np.where(is_left, 0xC8140A, 0x0A14FA)).all()
