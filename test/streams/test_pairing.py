import numpy as np
import pytest

from depthface_ros.config.core_settings import InputSettings
from depthface_ros.streams import store
from depthface_ros.streams.pairing import MAX_IMAGES, Pairer, Sample
from support import PERIOD_NS, START_NS


def sample(stamp_ns, arrival_ns=0):
    image = store.image(store.header(int(stamp_ns), ''), np.zeros((1, 1), np.uint8), 'mono8')
    return Sample(image, int(arrival_ns))


def paired(colors, depths, **settings):
    pairer, pairs = Pairer(InputSettings(**settings)), []
    for each in sorted(colors + depths, key=lambda s: s.arrival_ns):
        pairs += pairer.add_color(each) if each in colors else pairer.add_depth(each)
    return pairs + pairer.release_all()


@pytest.mark.parametrize('seed', range(25))
def test_each_colour_comes_out_once_in_order_with_the_nearest_depth(seed):
    random = np.random.default_rng(seed)

    def stream():
        stamps = START_NS + np.cumsum(random.uniform(0.5, 1.5, 60) * random.uniform(2e7, 2e8))
        lag_ns = random.uniform(0, 4e8)
        return [sample(stamp, stamp + lag_ns) for stamp in stamps if random.random() > 0.2]

    colors, depths = stream(), stream()
    pairs = paired(colors, depths)
    assert [pair.color for pair in pairs] == colors
    for color, depth, offset_ns in pairs:
        nearest = min(depths, key=lambda d: abs(d.stamp_ns - color.stamp_ns))
        gap_ns = nearest.stamp_ns - color.stamp_ns
        assert (depth, offset_ns) == ((nearest, gap_ns) if abs(gap_ns) <= 5e8 else (None, 0))


@pytest.mark.parametrize('depth_lag_ns', [-5e7, -1e6, 1e6, 5e7])
def test_a_loop_pairs_like_the_first_pass(depth_lag_ns):
    colors, depths = ([sample(START_NS + i % 30 * PERIOD_NS, 1e9 + i * PERIOD_NS + lag)
                       for i in range(90)] for lag in (0, depth_lag_ns))
    pairs = paired(colors, depths)
    assert [pair.color for pair in pairs] == colors
    # Only a pass's last frames can lose their depth, when one stream has looped already.
    assert {i for i, pair in enumerate(pairs) if pair.depth is not depths[i]} <= {28, 29, 58, 59}


@pytest.mark.parametrize(('stamp_ns', 'settings'), [(0, {}), (5, {'pair_by': 'arrival'})])
def test_pairing_by_arrival(stamp_ns, settings):
    colors = [sample(stamp_ns, i * PERIOD_NS) for i in range(9)]
    depths = [sample(START_NS + i, i * PERIOD_NS + 1e7) for i in range(9)]
    assert [pair.depth for pair in paired(colors, depths, **settings)] == depths


def test_a_slop_that_the_user_sets_is_the_limit():
    colors, depths = [sample(START_NS)], [sample(START_NS + 1e8)]
    assert paired(colors, depths, slop_s=0.05)[0].depth is None
    assert paired(colors, depths, slop_s=0.15)[0].depth is depths[0]


def test_colour_does_not_pile_up_without_depth():
    pairer = Pairer(InputSettings())
    released = [pair for i in range(500) for pair in pairer.add_color(sample(START_NS + i))]
    assert len(released) == 500 - MAX_IMAGES
