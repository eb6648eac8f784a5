"""message_filters and the pairer together, with no clock."""

import pytest
from builtin_interfaces.msg import Time
from sensor_msgs.msg import Image

from depthface_ros.config.core_settings import InputSettings
from depthface_ros.ros.synchronizer import Synchronizer
from depthface_ros.streams.pairing import Pairer, Sample
from support import PERIOD_NS, START_NS


def stream(stamps_ns, lag_ns):
    samples = []
    for index, stamp_ns in enumerate(stamps_ns):
        image = Image()
        image.header.stamp = Time(sec=stamp_ns // 10**9, nanosec=stamp_ns % 10**9)
        samples.append(Sample(image, index * PERIOD_NS + lag_ns))
    return samples


def run(colors, depths):
    """The pairs, and the messages that message_filters matched."""
    pairer, pairs, matched = Pairer(InputSettings()), [], []
    accept = pairer.accept
    pairer.accept = lambda color, depth: (matched.append((color, depth)), accept(color, depth))
    synchronizer = Synchronizer(pairer)
    for each in sorted(colors + depths, key=lambda sample: sample.arrival_ns):
        (synchronizer.add_color if each in colors else synchronizer.add_depth)(each)
        pairs += pairer.take(each.arrival_ns)
    return pairs + pairer.take_all(), matched


STAMPS = [START_NS + index * PERIOD_NS for index in range(30)]


@pytest.mark.parametrize('lag_ms', [-50, -1, 1, 100])
@pytest.mark.parametrize('offset_ms', [-15, 0, 5])
def test_close_stamps_are_matched_by_message_filters(offset_ms, lag_ms):
    colors = stream(STAMPS, 0)
    depths = stream([stamp + offset_ms * 10**6 for stamp in STAMPS], lag_ms * 10**6)
    pairs, matched = run(colors, depths)
    assert [pair[:2] for pair in pairs] == list(zip(colors, depths, strict=True))
    assert [(id(color), id(depth)) for color, depth in matched] == [
        (id(pair.color.message), id(pair.depth.message)) for pair in pairs]


def test_what_message_filters_leaves_still_comes_out_in_order():
    colors, depths = stream(STAMPS, 0), stream(STAMPS, 10**6)[::3]
    pairs, matched = run(colors, depths)
    assert len(matched) == 10
    assert [pair[:2] for pair in pairs] == [
        (color, depths[min(round(index / 3), 9)]) for index, color in enumerate(colors)]


def test_unmatched_images_do_not_starve_it_after_a_loop():
    late = [STAMPS[-1] + index * PERIOD_NS for index in range(1, 21)]
    colors = stream(late[:10] + STAMPS, 0)
    assert len(run(colors, stream(late[10:] + STAMPS, 10**6))[1]) >= 29


@pytest.mark.parametrize('stamp_ns', [0, START_NS])
def test_zero_and_repeated_stamps_are_left_to_the_pairer(stamp_ns):
    colors, depths = stream([stamp_ns] * 30, 0)[1:], stream([stamp_ns] * 30, 10**6)
    pairs, _ = run(colors, depths)
    assert [pair.depth for pair in pairs][1:] == depths[2:]
