"""The node's publishers. Nothing is built for a topic that nobody reads."""

import copy
from functools import partial
from typing import Any

from rclpy.node import Node
from tf2_msgs.msg import TFMessage

from depthface_ros.config.config import Config
from depthface_ros.face import Face, Result
from depthface_ros.outputs import human_messages
from depthface_ros.outputs.messages import TOPIC_TYPES, ResultMessages
from depthface_ros.rgbd.frame import Frame
from depthface_ros.ros.context import message_class, new_message
from depthface_ros.ros.humans import Humans, require_hri_msgs
from depthface_ros.ros.qos import QosOverrides
from depthface_ros.ros.view import View

QUEUE = 20


class Outputs:
    def __init__(self, node: Node, overrides: QosOverrides, config: Config) -> None:
        require_hri_msgs(config)
        self._node, self._overrides = node, overrides
        self._humans = Humans(node, overrides) if config.node.publish_humans else None
        advertise = partial(overrides.create_publisher, node)
        self._publishers = {name: advertise(message_class(kind), f'~/{name}', QUEUE)
                            for name, kind in TOPIC_TYPES.items() if name != 'markers'}
        self._tf = advertise(TFMessage, '/tf', QUEUE)
        # Each camera counts its faces from 1, so their frames need its namespace.
        self._tf_prefix = f'{node.get_namespace()}/'.lstrip('/')
        self.view = View(node, overrides, QUEUE, self._tf_prefix)

    def publish(self, frame: Frame, header: Any, result: Result, config: Config,
                with_picture: bool) -> None:
        messages = ResultMessages(new_message, config)
        for name, publisher in self._publishers.items():
            if publisher.get_subscription_count():
                publisher.publish(messages.builders[name](result, header))
        if config.node.publish_humans != bool(self._humans):
            self._switch_humans(config.node.publish_humans)
        if self._humans:
            self._humans.publish(frame, header, result)
        if self._tf.get_subscription_count() and (frames := self._frames(frame, result, config)):
            self._tf.publish(messages.transforms(frames, result, self._stamped(header)))
        self.view.publish(frame, header, result, messages, with_picture)

    def tick(self) -> None:
        if humans := self._humans:
            humans.clear()

    def pause(self) -> None:
        """No more frames come for now."""
        self.view.wipe()
        if self._humans:
            self._humans.clear(after_s=0)

    def close(self) -> None:
        self._switch_humans(False)
        self.view.close()
        for publisher in (*self._publishers.values(), self._tf):
            self._node.destroy_publisher(publisher)

    def _switch_humans(self, is_on: bool) -> None:
        old, self._humans = self._humans, Humans(self._node, self._overrides) if is_on else None
        if old:
            old.close()

    def _frames(self, frame: Frame, result: Result, config: Config) -> dict[str, Face]:
        frames: dict[str, Face] = {}
        for face in result.faces:
            if config.node.publish_tf and face.position:
                frames[f'{self._tf_prefix}face_{face.id}'] = face
            if self._humans:
                frames |= human_messages.frames(frame, face, self._humans.name_of(face))
        return frames

    def _stamped(self, header: Any) -> Any:
        """tf2 ignores a transform whose stamp it has seen before, as it would every zero."""
        if not (header.stamp.sec or header.stamp.nanosec):
            header = copy.copy(header)
            header.stamp = self._node.get_clock().now().to_msg()
        return header
