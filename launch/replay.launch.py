"""A recording through the node and rviz2: ros2 launch depthface_ros replay.launch.py bag:=PATH"""

import json
import subprocess
from pathlib import Path
from typing import Any

from ament_index_python.packages import get_package_prefix
from launch import LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, IncludeLaunchDescription, OpaqueFunction
from launch.launch_description_sources import PythonLaunchDescriptionSource
from launch.substitutions import LaunchConfiguration
from launch_ros.actions import Node


def actions(context: LaunchContext) -> list[Any]:
    def given(name: str) -> str:
        return str(LaunchConfiguration(name).perform(context))

    bag = str(Path(given('bag')).expanduser())
    # Launch runs in the system's Python, which may lack the libraries that read bags.
    found = json.loads(subprocess.check_output([
        Path(get_package_prefix('depthface_ros'), 'lib/depthface_ros/depthface'), 'play', bag,
        '--describe', '--color-topic', given('color_topic'), '--depth-topic', given('depth_topic'),
    ]))
    camera = PythonLaunchDescriptionSource(str(Path(__file__).with_name('camera.launch.py')))
    return [
        Node(package='depthface_ros', executable='depthface', output='screen',
             arguments=['play', bag, '--clock', '--wait', '30', '--rate', given('rate'),
                        *(['--loop'] if given('loop') == 'true' else [])]),
        IncludeLaunchDescription(camera, launch_arguments=[
            *((f'{role}_topic', topic) for role, topic in found['topics'].items()),
            ('use_sim_time', 'true'), ('rviz', given('rviz'))]),
    ]


def generate_launch_description() -> LaunchDescription:
    return LaunchDescription([
        DeclareLaunchArgument('bag', description='A ROS 2 or ROS 1 bag, or a folder of images.'),
        DeclareLaunchArgument('rate', default_value='1.0', description='Times the recorded speed.'),
        DeclareLaunchArgument('loop', default_value='true', choices=['true', 'false'],
                              description='Start again at the end.'),
        DeclareLaunchArgument('rviz', default_value='true', description='Start rviz2 too.'),
        *(DeclareLaunchArgument(f'{role}_topic', default_value='',
                                description='Only needed where the bag holds two cameras.')
          for role in ('color', 'depth')),
        OpaqueFunction(function=actions),
    ])
