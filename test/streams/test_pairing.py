import numpy as np
import pytest

from depthface_ros.config.core_settings import InputSettings
from depthface_ros.streams.pairing import MAX_IMAGES, MAX_WAIT_NS, Pairer
from support import PERIOD_NS, START_NS, sample

MS = 10**6


def pairer_with(**settings):
    return Pairer(InputSettings(**settings))


def paired(colors, depths, live=False, **settings):
    pairer, pairs = pairer_with(**settings), []
    for each in sorted(colors + depths, key=lambda s: s.arrival_ns):
        (pairer.add_color if each in colors else pairer.add_depth)(each)
        pairs += pairer.take(each.arrival_ns if live else None)
    return pairs + pairer.take_all()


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


@pytest.mark.parametrize('live', [False, True])
@pytest.mark.parametrize('tick_ns', [10**8, 10**9, 10**12])
@pytest.mark.parametrize('seed', range(6))
def test_repeated_stamps_go_by_arrival(seed, tick_ns, live):
    random = np.random.default_rng(seed)
    times = START_NS + random.integers(10**9) + np.arange(90) * PERIOD_NS
    lag_ns = random.uniform(-8, 8) * MS
    colors, depths = ([sample(t // tick_ns * tick_ns, t + lag + random.uniform(0, 3 * MS))
                       for t in times] for lag in (0, lag_ns))
    assert [pair.depth for pair in paired(colors, depths, live)] == depths


def test_stamps_and_arrivals_that_both_repeat_go_in_turn():
    colors, depths = ([sample(START_NS + i // 3 * 10**8, i // 3) for i in range(9)] for _ in 'cd')
    assert [pair.depth for pair in paired(colors, depths)] == depths


def test_a_constant_stamp_does_not_make_old_depth_look_fresh():
    colors = [sample(START_NS, i * PERIOD_NS) for i in range(30)]
    pairs = paired(colors, [sample(START_NS, 0)])
    assert (pairs[3].offset_ns, pairs[-1].depth) == (-3 * PERIOD_NS, None)


def test_colour_does_not_pile_up_without_depth():
    pairer = pairer_with()
    for index in range(500):
        pairer.add_color(sample(START_NS + index))
    assert len(pairer.take()) == 500 - MAX_IMAGES


def test_a_frame_waits_a_limited_time_for_its_depth():
    pairer, old = pairer_with(), sample(START_NS - 200 * MS)
    pairer.add_depth(old)
    pairer.add_color(sample(START_NS))
    assert pairer.take(MAX_WAIT_NS - 1) == []
    assert [pair.depth for pair in pairer.take(MAX_WAIT_NS)] == [old]


@pytest.mark.parametrize(('after_ms', 'waits'), [(90, False), (110, True)])
def test_a_frame_does_not_wait_for_depth_that_would_be_no_nearer(after_ms, waits):
    pairer = pairer_with()
    for index in (-2, -1, 0):
        pairer.add_depth(sample(START_NS + index * 200 * MS))
    pairer.add_color(sample(START_NS + after_ms * MS))
    assert len(pairer.take(0)) == (not waits)


def test_frames_stop_waiting_once_depth_has_stopped():
    pairer, released = pairer_with(), []
    for index in range(30):
        pairer.add_color(sample(START_NS + index * PERIOD_NS, index * PERIOD_NS))
        released.append(len(pairer.take(index * PERIOD_NS)))
    assert (sum(released[:10]), released[17:], sum(released)) == (0, [1] * 13, 30)


def test_only_the_first_frames_wait_for_a_calibration():
    pairer = pairer_with()
    pairer.add_color(sample(START_NS))
    pairer.add_depth(sample(START_NS))
    assert pairer.take(10 * MS, is_calibrated=False) == []
    assert len(pairer.take(60 * MS, is_calibrated=False)) == 1
