import cv2
import numpy as np
import pytest

from depthface_ros.pipeline.search.changes import ChangeMap


def texture(seed):
    blobs = np.random.default_rng(seed).integers(40, 200, (35, 46), np.uint8)
    return cv2.resize(blobs, (184, 140))


@pytest.mark.parametrize('seed', range(10))
def test_a_turn_and_an_exposure_step_make_only_the_entering_strip_new(seed):
    dx, dy = np.random.default_rng(seed).integers(4, 20, 2)
    new = ChangeMap(texture(seed)).update(np.roll(texture(seed), (dy, dx), (0, 1)) + np.uint8(30))
    assert new[:, 0].all()
    assert new[0].all()
    assert not new[dy // 2 + 3:, dx // 2 + 3:].any()


def test_a_change_is_new_once_and_slow_change_adds_up():
    gray = np.minimum(texture(0), 120)
    changes, found = ChangeMap(gray), []
    for step in range(1, 10):
        brighter = gray.copy()
        brighter[60:70, 60:70] += np.uint8(10 * step)
        found.append(changes.update(brighter)[32, 32])
    assert not found[0]
    assert any(found)
    changes.update(brighter)
    assert not changes.update(brighter).any()
