"""The node's publishers. Nothing is built for a topic that nobody reads."""

import copy
import time
from functools import partial
from typing import Any

from cv_bridge import CvBridge
from rclpy.node import Node
from sensor_msgs.msg import Image
from tf2_msgs.msg import TFMessage

from depthface_ros.config.config import Config
from depthface_ros.face import Result
from depthface_ros.outputs.drawing import annotated
from depthface_ros.outputs.messages import TOPIC_TYPES, ResultMessages
from depthface_ros.rgbd.frame import Frame
from depthface_ros.ros.context import message_class, new_message
from depthface_ros.ros.qos import QosOverrides

QUEUE = 20
# Large debug images are skipped rather than take more of the time, which would cost results.
IMAGE_TIME_SHARE = 0.25


class Outputs:
    def __init__(self, node: Node, overrides: QosOverrides) -> None:
        self._node = node
        self._bridge = CvBridge()
        advertise = partial(overrides.create_publisher, node)
        self._publishers = {name: advertise(message_class(kind), f'~/{name}', QUEUE)
                            for name, kind in TOPIC_TYPES.items()}
        self._debug_image = advertise(Image, '~/debug_image', 1)
        self._next_image_s = 0.0
        self._tf = advertise(TFMessage, '/tf', QUEUE)
        # Each camera counts its faces from 1, so their frames need its namespace.
        self._tf_prefix = f'{node.get_namespace()}/'.lstrip('/')

    def publish(self, frame: Frame, header: Any, result: Result, config: Config) -> None:
        messages = ResultMessages(new_message, config)
        for name, publisher in self._publishers.items():
            if publisher.get_subscription_count():
                publisher.publish(messages.builders[name](result, header))
        if config.node.publish_tf and result.faces and self._tf.get_subscription_count():
            self._tf.publish(messages.transforms(result, self._stamped(header), self._tf_prefix))
        started_s = time.monotonic()
        if self._debug_image.get_subscription_count() and started_s >= self._next_image_s:
            image = self._bridge.cv2_to_imgmsg(annotated(frame, result), 'bgr8')
            image.header = header
            self._debug_image.publish(image)
            self._next_image_s = started_s + (time.monotonic() - started_s) / IMAGE_TIME_SHARE

    def close(self) -> None:
        for publisher in (*self._publishers.values(), self._debug_image, self._tf):
            self._node.destroy_publisher(publisher)

    def _stamped(self, header: Any) -> Any:
        """tf2 ignores a transform whose stamp it has seen before, as it would every zero."""
        if not (header.stamp.sec or header.stamp.nanosec):
            header = copy.copy(header)
            header.stamp = self._node.get_clock().now().to_msg()
        return header
