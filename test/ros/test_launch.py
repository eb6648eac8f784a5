"""The launch files, wherever launch_ros is installed and this package is built."""

import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest
import rclpy
import yaml
from vision_msgs.msg import Detection2DArray

from support import ROOT, wait_until

pytest.importorskip('launch_ros', reason='needs launch_ros, from a ROS 2 installation')
packages = pytest.importorskip('ament_index_python.packages')
if 'depthface_ros' not in packages.get_packages_with_prefixes():
    pytest.skip('needs depthface_ros built with colcon, and sourced', allow_module_level=True)

LAUNCH = """
import sys, launch
service = launch.LaunchService()
service.include_launch_description(launch.LaunchDescription([
    launch.actions.IncludeLaunchDescription(
        launch.launch_description_sources.PythonLaunchDescriptionSource(sys.argv[1]),
        launch_arguments=[each.split(':=') for each in sys.argv[2:]])]))
sys.exit(service.run())
"""


@contextmanager
def launched(file, *arguments):
    """Gives a node to watch from."""
    if not rclpy.ok():
        rclpy.init(args=[], signal_handler_options=rclpy.SignalHandlerOptions.NO)
    probe = rclpy.create_node('probe')
    # From another folder, or ours would hide ROS's package named launch.
    with subprocess.Popen([sys.executable, '-c', LAUNCH, ROOT / 'launch' / file, *arguments],
                          cwd=ROOT / 'config') as process:
        try:
            yield probe
            assert process.poll() is None
        finally:
            process.send_signal(signal.SIGINT)
            probe.destroy_node()


def test_a_replay_gives_the_person(recording):
    heard = []
    with launched('replay.launch.py', f'bag:={recording}', 'rviz:=false', 'explain:=true') as probe:
        probe.create_subscription(Detection2DArray, '/depthface/detections', heard.append, 10)
        assert wait_until(lambda: rclpy.spin_once(probe, timeout_sec=0.05) or len(heard) > 3, 60)
    (face,) = heard[-1].detections
    assert face.results[0].pose.pose.position.z == pytest.approx(1.3, abs=0.05)


@pytest.mark.parametrize('camera', ['realsense', 'gazebo'])
def test_a_preset_subscribes_to_its_drivers_topics(weights, camera):
    preset = yaml.safe_load((ROOT / 'config/cameras.yaml').read_text())[camera]
    with launched('camera.launch.py', f'camera:={camera}', 'namespace:=left') as probe:
        for role in ('color', 'depth', 'color_info'):
            assert wait_until(lambda role=role: probe.count_subscribers(f'/left/{preset[role]}'),
                              60)
