import numpy as np
import pytest

from depthface_ros import Camera, Frame, Mount
from depthface_ros.boxes import Box
from depthface_ros.demo.scene.meshes import block, person, placed, pose, room
from depthface_ros.demo.scene.rendering import perfect, render

SCENE = [*placed(person(), pose((0.2, 0, 1))), block((0.3, 0.3, 0.1), (-0.5, 0.2, 1.6), (9, 9, 9)),
         *room(3)]


@pytest.mark.parametrize('seed', range(4))
def test_aligned_depth_is_what_the_colour_camera_would_see(seed):
    random = np.random.default_rng(seed)
    lens = (0.1, -0.05, 0, 0, 0) if seed % 2 else ()
    color, sensor = Camera(525, 525, 319.5, 239.5, lens), Camera(380, 380, 250, 215, lens)
    to_color = pose(random.uniform(-0.05, 0.05, 3), *random.uniform(-2, 2, 3))
    truth = render(SCENE, perfect, camera=color)
    seen = render(placed(SCENE, np.linalg.inv(to_color)), perfect, camera=sensor, size=(512, 424))
    frame = Frame(truth.color, seen.depth, color, mount=Mount(sensor, to_color))
    for box in (Box(370, 170, 490, 310), Box(410, 225, 440, 255), Box(40, 40, 600, 440)):
        error = np.abs(frame.metres(box, (24, 24)) - truth.metres(box, (24, 24)))
        assert np.mean(error < 0.02) > 0.8


def test_the_nearer_surface_hides_the_further_and_leaves_a_shadow():
    camera = Camera(500, 500, 99.5, 49.5)
    depth = np.full((100, 200), 5000, np.uint16)
    depth[:, 60:100] = 1000
    frame = Frame(np.zeros((100, 200), np.uint8), depth, camera,
                  mount=Mount(camera, pose((0.05, 0, 0))))
    row = frame.metres(Box(0, 50, 200, 51), (1, 200))[0]
    # The near block moves 25 px, and the wall 5.
    np.testing.assert_allclose(row[86:124], 1)
    assert np.isnan(row[66:84]).all()
    np.testing.assert_allclose(row[126:195], 5)
    assert np.isnan(frame.metres(Box(900, 0, 950, 50), (4, 4))).all()
