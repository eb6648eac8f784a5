"""Why an input is silent or unused, in words that say what to change."""

import difflib
import math
import time

from rclpy.node import Node

from depthface_ros.names import CAMERA_INFO, COMPRESSED_IMAGE, IMAGE, NODE_TOPICS
from depthface_ros.ros.inputs import Inputs
from depthface_ros.ros.subscriptions import Input
from depthface_ros.streams.pairing import GAP_ADVICE

SILENT_S = 2.5
MAX_SUGGESTIONS = 6
_CONSEQUENCE = {'color': '', 'depth': ', so faces are unchecked',
                'color_info': ', so depth is unused and faces are unchecked'}


def input_problems(node: Node, inputs: Inputs, started_s: float) -> dict[str, str]:
    """A message for each input that is at fault."""
    now_s, problems = time.monotonic(), {}
    if now_s - started_s < SILENT_S:
        return {}
    for role in ('color', 'depth'):
        if now_s - inputs.heard_s.get(role, started_s) > SILENT_S:
            problems[role] = _missing(node, inputs, role)
    if not inputs.is_calibrated:
        problems['color_info'] = _missing(node, inputs, 'color_info')
    if not problems and (gap_s := inputs.unpaired_gap_s):
        return {'stamps': f'colour and depth stamps are {gap_s:.3f} s apart, so depth is unused. '
                          f'{GAP_ADVICE}'}
    return {role: text for role, text in problems.items() if not _is_new(inputs.by_role[role])}


def _is_new(subscription: Input) -> bool:
    """A publisher that has just appeared has had no time to send."""
    return subscription.has_publisher and time.monotonic() - subscription.unpublished_s < SILENT_S


def has_ended(node: Node, inputs: Inputs) -> bool:
    """Whether the images have stopped, other than in a replay that is paused."""
    is_silent = time.monotonic() - inputs.heard_s.get('color', math.inf) > SILENT_S
    return is_silent and not (_is_replay(node) and inputs.by_role['color'].has_publisher)


def _is_replay(node: Node) -> bool:
    return bool(node.get_parameter('use_sim_time').value)


def _missing(node: Node, inputs: Inputs, role: str) -> str:
    subscription = inputs.by_role[role]
    topic, consequence = subscription.topic, _CONSEQUENCE[role]
    if role == 'color_info' and subscription.messages:
        return f'{topic} holds only zeros{consequence}. Calibrate the camera'
    if subscription.messages and not subscription.has_publisher:
        return f'{topic} has stopped{consequence}: the replay has ended, or the driver has quit'
    color_s = inputs.heard_s.get('color', math.inf)
    if subscription.messages and _is_replay(node) and time.monotonic() - color_s > SILENT_S:
        return f'{topic} has stopped{consequence}: the replay or the simulation may be paused'
    if subscription.has_publisher:
        return (f'nothing arrives on {topic}{consequence}, though it has a publisher. If that is '
                'best effort and running, start it with fastdds_large_images.xml')
    types = {CAMERA_INFO} if role == 'color_info' else {IMAGE, COMPRESSED_IMAGE}
    others = [name for name, kinds in node.get_topic_names_and_types()
              if types & set(kinds) and node.count_publishers(name)
              and not name.endswith('/debug_image')]
    similar = difflib.get_close_matches(topic, others, MAX_SUGGESTIONS, 0)
    advice = (f'Similar topics: {", ".join(similar)}. Remap {NODE_TOPICS[role]} to one'
              if similar else 'No such topics are visible: check the driver and ROS_DOMAIN_ID')
    return f'nobody publishes {topic}{consequence}. {advice}'
