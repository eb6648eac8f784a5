import cv2
import numpy as np
import pytest

from depthface_ros import Frame
from depthface_ros.demo.scene.meshes import pose
from depthface_ros.demo.scene.rendering import KINECT
from depthface_ros.pipeline.search.changes import ChangeMap

STILL = np.eye(4)


def texture(seed):
    return cv2.resize(np.random.default_rng(seed).integers(40, 200, (30, 40), np.uint8), (640, 480))


@pytest.mark.parametrize('seed', range(10))
def test_a_turn_and_an_exposure_step_make_only_the_entering_strip_new(seed):
    turn = pose(yaw=np.random.default_rng(seed).uniform(3, 8))
    warp = KINECT.matrix @ turn[:3, :3].T @ np.linalg.inv(KINECT.matrix)
    turned = Frame(cv2.warpPerspective(texture(seed), warp, (640, 480), borderValue=120)
                   // 5 * np.uint8(6), camera=KINECT)
    changes = ChangeMap(Frame(texture(seed), camera=KINECT), STILL)
    assert not changes.is_sudden(turned, turn, 0.05)
    new = changes.take(turned, turn)
    assert new[:, -1].all()
    assert new[10:-10, 2:120].mean() < 0.01


@pytest.mark.parametrize('gain', [1, 0.1])
def test_a_change_is_new_once_and_slow_change_adds_up(gain):
    def frame(step):
        gray = np.minimum(texture(0), 120)
        gray[:40, :40], gray[40:80, :40] = 0, 250
        gray[240:280, 240:280] += np.uint8(10 * step)
        return Frame((gray * gain).astype(np.uint8))

    changes = ChangeMap(frame(0), STILL)
    found = [changes.take(frame(step), STILL)[61:69, 61:69].any() for step in range(1, 10)]
    assert not found[0]
    assert any(found)
    changes.take(frame(9), STILL)
    assert not changes.take(frame(9), STILL).any()
