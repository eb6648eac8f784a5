import itertools

import numpy as np
import pytest

from depthface_ros.boxes import Box
from depthface_ros.outputs.labels import against, place_labels

BOUNDS = Box(0, 0, 640, 480)


@pytest.mark.parametrize(('value', 'limit', 'text'), [
    (0.93, 0.8, '0.93 > 0.80'), (0.0871, 0.09, '0.087 < 0.090'), (1.5, None, '1.50')])
def test_a_value_and_its_limit_can_be_told_apart(value, limit, text):
    assert against(value, limit) == text


@pytest.mark.parametrize('seed', range(30))
def test_labels_stay_in_the_picture_and_cover_no_face_and_no_other_label(seed):
    random = np.random.default_rng(seed)
    corner = random.uniform((0, 0), (440, 330))
    boxes = [Box.around(*corner + random.uniform(25, 150, 2), 40, 50) for _ in range(4)]
    places = place_labels(boxes, [(90, 20)] * 4, BOUNDS)
    for place in places:
        assert place.clipped(BOUNDS).area == pytest.approx(90 * 20)
        assert all(place.clipped(box).area < 1 for box in boxes)
    assert all(a.clipped(b).area < 1 for a, b in itertools.combinations(places, 2))


def test_a_label_with_room_sits_on_its_box():
    assert place_labels([Box(100, 100, 140, 150)], [(60, 20)]) == [Box(90, 80, 150, 100)]
