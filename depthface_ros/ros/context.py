"""Starting rclpy, and message classes by name."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib import import_module
from itertools import pairwise
from pathlib import Path
from typing import Any

import rclpy
import yaml
from rclpy.signals import SignalHandlerOptions

from depthface_ros.config.yaml_files import LimitError, check_structure
from depthface_ros.errors import ConfigError


@contextmanager
def ros_context(arguments: list[str] | None = None) -> Iterator[None]:
    _check_parameter_files(sys.argv if arguments is None else arguments)
    # rclpy's own handlers would shut the context down under a thread that is publishing.
    try:
        rclpy.init(args=arguments, signal_handler_options=SignalHandlerOptions.NO)
    except RuntimeError as error:
        raise ConfigError(f'ROS could not start: {error}') from None
    try:
        yield
    finally:
        rclpy.try_shutdown()


def _check_parameter_files(arguments: list[str]) -> None:
    """ROS's reader takes minutes over a very deep file. It reports all other faults itself."""
    for option, path in pairwise(arguments):
        if option == '--params-file':
            with suppress(OSError, yaml.YAMLError):
                try:
                    check_structure(Path(path).read_bytes())
                except LimitError as error:
                    raise ConfigError(f'cannot read {path}: {error}') from None


@cache
def message_class(name: str) -> Any:
    module, _, class_name = name.replace('/', '.').rpartition('.')
    return getattr(import_module(module), class_name)


def new_message(name: str, /, **fields: Any) -> Any:
    return message_class(name)(**fields)
