"""The Config as ROS parameters."""

from typing import Any

from rcl_interfaces.msg import FloatingPointRange, IntegerRange, ParameterDescriptor
from rclpy.node import Node

from depthface_ros.config.config import Config, all_parameters
from depthface_ros.ros import qos
from depthface_ros.ros.qos import QosOverrides
from depthface_ros.settings import Parameter


def declare_parameters(node: Node) -> tuple[Config, QosOverrides]:
    """Validate what the user gave, then declare every parameter."""
    # rclpy ignores a misspelt override in silence, and has no public way to list them.
    given = {name: each.value for name, each in node._parameter_overrides.items()}
    config, overrides = Config(given), QosOverrides(given)
    for name, parameter in all_parameters().items():
        node.declare_parameter(name, _ros_value(config[name]), _descriptor(parameter),
                               ignore_override=True)
    for name, value in given.items():
        if name.startswith(qos.PREFIX):
            node.declare_parameter(name, value, ParameterDescriptor(read_only=True))
    return config, overrides


def _ros_value(value: Any) -> Any:
    # An empty list would become a byte array, and could not be dumped and loaded again.
    return (list(value) or ['none']) if isinstance(value, tuple) else value


def _descriptor(parameter: Parameter) -> ParameterDescriptor:
    # Dynamic typing lets an integer stand for a float; Config checks the type.
    descriptor = ParameterDescriptor(description=parameter.doc, dynamic_typing=True,
                                     additional_constraints=parameter.allowed,
                                     read_only=parameter.name == 'node.autostart')
    if parameter.limits and not parameter.is_list:
        low, high = map(parameter.kind, parameter.limits)
        if parameter.kind is int:
            descriptor.integer_range = [IntegerRange(from_value=low, to_value=high, step=1)]
        else:
            descriptor.floating_point_range = [FloatingPointRange(from_value=low, to_value=high)]
    return descriptor
