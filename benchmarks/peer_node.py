"""A node as peers write it: message_filters, rclpy's executor, and YuNet on the whole frame."""

import time
from contextlib import suppress
from typing import Any

import cv2
import rclpy
from message_filters import ApproximateTimeSynchronizer, SimpleFilter
from rclpy.executors import ExternalShutdownException

from depthface_ros import Config, Face, Frame, Pipeline, Result
from depthface_ros.names import CAMERA_INFO, IMAGE, NODE_NAME, NODE_TOPICS
from depthface_ros.outputs.messages import TOPIC_TYPES, ResultMessages
from depthface_ros.ros.context import message_class, new_message
from depthface_ros.streams.decoding import decode_color


def _feeder(queue: Any) -> Any:
    return lambda message: queue.signalMessage(message)


def main() -> None:
    cv2.setNumThreads(1)
    rclpy.init()
    node, detector = rclpy.create_node(NODE_NAME), Pipeline({'detector': 'yunet'}).detector
    publisher = node.create_publisher(message_class(TOPIC_TYPES['detections']), '~/detections', 20)
    messages, seconds = ResultMessages(new_message, Config()), [0.0]

    def on_pair(color: Any, _: Any) -> None:
        started, (pixels, encoding) = time.thread_time(), decode_color(color)
        found = detector.detect(Frame(pixels, encoding=encoding).bgr(), detector.settings.threshold)
        seconds[0] += time.thread_time() - started
        result = Result(0, [Face(each.box, each.score, '', True) for each in found], [])
        publisher.publish(messages.detections(result, color.header))

    inputs = [SimpleFilter(), SimpleFilter()]
    ApproximateTimeSynchronizer(inputs, 5, 0.016).registerCallback(on_pair)
    for role, each in zip(('color', 'depth'), inputs, strict=True):
        node.create_subscription(message_class(IMAGE), NODE_TOPICS[role],
                                 _feeder(each), 5)
    node.create_subscription(message_class(CAMERA_INFO), NODE_TOPICS['color_info'],
                             lambda _: None, 5)
    node.get_logger().info('active: yunet')
    with suppress(KeyboardInterrupt, ExternalShutdownException, rclpy._rclpy_pybind11.RCLError):
        rclpy.spin(node)
    print(f'\n{seconds[0]}')


if __name__ == '__main__':
    main()
