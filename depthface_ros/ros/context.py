"""Starting rclpy, and message classes by name."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from typing import Any

import rclpy
from rclpy.signals import SignalHandlerOptions

from depthface_ros.errors import ConfigError


@contextmanager
def ros_context(arguments: list[str] | None = None) -> Iterator[None]:
    # rclpy's own handlers would shut the context down under a thread that is publishing.
    try:
        rclpy.init(args=arguments, signal_handler_options=SignalHandlerOptions.NO)
    except RuntimeError as error:
        raise ConfigError(f'ROS could not start: {error}') from None
    try:
        yield
    finally:
        rclpy.try_shutdown()


@cache
def message_class(name: str) -> Any:
    module, _, class_name = name.replace('/', '.').rpartition('.')
    return getattr(import_module(module), class_name)


def new_message(name: str, /, **fields: Any) -> Any:
    return message_class(name)(**fields)
