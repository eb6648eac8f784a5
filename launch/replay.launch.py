"""A recording through the node and rviz2: ros2 launch depthface_ros replay.launch.py bag:=PATH"""

from contextlib import closing
from pathlib import Path
from typing import Any

from launch import LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, IncludeLaunchDescription, OpaqueFunction
from launch.launch_description_sources import PythonLaunchDescriptionSource
from launch.substitutions import LaunchConfiguration
from launch_ros.actions import Node

from depthface_ros.recordings.opening import open_recording
from depthface_ros.recordings.topics import CameraTopics, find_topics
from depthface_ros.streams.transforms import frame_name


def actions(context: LaunchContext) -> list[Any]:
    def given(name: str) -> str:
        return str(LaunchConfiguration(name).perform(context))

    bag = Path(given('bag')).expanduser()
    with closing(open_recording(bag)) as recording:
        topics = find_topics(recording, CameraTopics(given('color_topic'), given('depth_topic')))
        frame = frame_name(next(recording.opening_messages(topics.color)).header.frame_id)
    camera = PythonLaunchDescriptionSource(str(Path(__file__).with_name('camera.launch.py')))
    return [
        Node(package='depthface_ros', executable='depthface', output='screen',
             arguments=['play', str(bag), '--clock', '--wait', '30', '--rate', given('rate'),
                        *(['--loop'] if given('loop') == 'true' else [])]),
        IncludeLaunchDescription(camera, launch_arguments=[
            *((f'{role}_topic', topic) for role, topic in vars(topics).items()),
            ('use_sim_time', 'true'), ('fixed_frame', frame), ('rviz', given('rviz'))]),
    ]


def generate_launch_description() -> LaunchDescription:
    return LaunchDescription([
        DeclareLaunchArgument('bag', description='A ROS 2 or ROS 1 bag, or a TUM folder.'),
        DeclareLaunchArgument('rate', default_value='1.0', description='Times the recorded speed.'),
        DeclareLaunchArgument('loop', default_value='true', choices=['true', 'false'],
                              description='Start again at the end.'),
        DeclareLaunchArgument('rviz', default_value='true', description='Start rviz2 too.'),
        *(DeclareLaunchArgument(f'{role}_topic', default_value='',
                                description='Only needed where the bag holds two cameras.')
          for role in ('color', 'depth')),
        OpaqueFunction(function=actions),
    ])
