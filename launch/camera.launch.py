"""The node on a live camera: ros2 launch depthface_ros camera.launch.py camera:=azure"""

import atexit
import os
import posixpath
import tempfile
from pathlib import Path
from typing import Any

import yaml
from ament_index_python.packages import get_package_share_directory
from launch import LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, OpaqueFunction
from launch.conditions import IfCondition
from launch.substitutions import LaunchConfiguration
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from depthface_ros.names import NODE_TOPICS, VIEW_FRAME
from depthface_ros.ros.environment import large_image_profile

CONFIG = Path(get_package_share_directory('depthface_ros'), 'config')
PRESETS = yaml.safe_load((CONFIG / 'cameras.yaml').read_text())
#: The arguments that, if they are given, override a parameter.
PARAMETERS = {'publish_humans': ('node.publish_humans', bool),
              'target_frame': ('target_frame', str), 'explain': ('explain', bool)}


def nodes(context: LaunchContext) -> list[Any]:
    def given(name: str) -> str:
        return str(LaunchConfiguration(name).perform(context))

    preset = PRESETS[given('camera')]
    namespace = given('namespace') or given('camera_namespace')

    def preset_topic(role: str) -> str:
        if role in preset and (driver := given('camera_namespace').strip('/')):
            # The driver's own argument takes the place of the first part of its topics.
            return f'/{driver}/{preset[role].partition("/")[2]}'
        return str(preset.get(role, NODE_TOPICS[role]))

    topics = {name: given(f'{role}_topic') or preset_topic(role)
              for role, name in NODE_TOPICS.items()}
    clock = {'use_sim_time': ParameterValue(LaunchConfiguration('use_sim_time'), value_type=bool)}
    # launch_ros skips a parameter file that it cannot find, with only a warning.
    parameter_file = str(Path(given('params_file')).expanduser().resolve(strict=True))
    given_values = [{name: ParameterValue(LaunchConfiguration(argument), value_type=kind)}
                    for argument, (name, kind) in PARAMETERS.items() if given(argument)]
    view = _view_frame(context, namespace)
    return [
        Node(package='depthface_ros', executable='depthface_node', name='depthface',
             namespace=namespace,
             parameters=[*preset.get('parameters', []), parameter_file, clock, *given_values],
             remappings=list(topics.items()), output='screen',
             additional_env=large_image_profile()),
        Node(package='rviz2', executable='rviz2', namespace=namespace, parameters=[clock],
             arguments=['-d', _rviz_config(view), '-f', given('fixed_frame') or view],
             condition=IfCondition(LaunchConfiguration('rviz'))),
    ]


def _view_frame(context: LaunchContext, namespace: str) -> str:
    """The node puts its whole namespace in front, with any that an including file has pushed."""
    pushed = context.launch_configurations.get('ros_namespace') or ''
    return posixpath.join(pushed, namespace, VIEW_FRAME).lstrip('/')


def _rviz_config(view: str) -> str:
    """rviz2 has no argument for the frame that its view follows."""
    path = CONFIG / 'depthface.rviz'
    if view == VIEW_FRAME:
        return str(path)
    with tempfile.NamedTemporaryFile('w', suffix='.rviz', delete=False) as copy:
        copy.write(path.read_text().replace(VIEW_FRAME, view))
    atexit.register(os.unlink, copy.name)
    return copy.name


def generate_launch_description() -> LaunchDescription:
    arguments = {
        **{f'{role}_topic': ('', f"In place of the preset's {name}.")
           for role, name in NODE_TOPICS.items()},
        'namespace': ('', "Of the node, and of the preset's topics."),
        'camera_namespace': ('', "Replaces the first part of the preset's topics."),
        'params_file': (str(CONFIG / 'depthface.yaml'), "The node's parameter file."),
        'publish_humans': ('', 'true publishes the ROS4HRI topics and frames.'),
        'target_frame': ('', 'The TF frame of the 3D detections, the markers and the cloud.'),
        'explain': ('', 'true makes the debug image explain each result.'),
        'use_sim_time': ('false', 'Follow /clock.'),
        'rviz': ('false', 'Start rviz2 too.'),
        'fixed_frame': ('', "rviz2's fixed frame, such as odom. By default, the camera's."),
    }
    return LaunchDescription([
        DeclareLaunchArgument('camera', default_value='none', choices=list(PRESETS),
                              description='The driver whose topics to take.'),
        *(DeclareLaunchArgument(name, default_value=default, description=description)
          for name, (default, description) in arguments.items()),
        OpaqueFunction(function=nodes),
    ])
