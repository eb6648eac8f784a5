"""The process environment that ROS reads at start-up. Importable without ROS."""

import os
import random
from importlib.util import find_spec
from pathlib import Path

from depthface_ros.errors import DepthfaceError

PROFILE = Path(__file__).with_name('fastdds_large_images.xml')
# Jazzy and earlier read the first name. Later distributions read the second, and warn of the first.
PROFILE_VARIABLES = 'FASTRTPS_DEFAULT_PROFILES_FILE', 'FASTDDS_DEFAULT_PROFILES_FILE'
# Our profile would add shared memory, whatever this asks for.
TRANSPORTS_VARIABLE = 'FASTDDS_BUILTIN_TRANSPORTS'


def has_ros() -> bool:
    return find_spec('rclpy') is not None


def require_ros(what: str) -> None:
    if not has_ros():
        raise DepthfaceError(f'{what} needs ROS 2, and rclpy is not importable. Source your ROS '
                             'installation. `depthface run` reads recordings without it')


def large_image_profile() -> dict[str, str]:
    """The variables that select our Fast DDS profile, unless the user has set up Fast DDS."""
    if any(os.environ.get(name) for name in (*PROFILE_VARIABLES, TRANSPORTS_VARIABLE)):
        return {}
    old, new = PROFILE_VARIABLES
    distribution = os.environ.get('ROS_DISTRO')
    if not distribution:
        return {old: str(PROFILE), new: str(PROFILE)}
    return {old if distribution in ('humble', 'iron', 'jazzy') else new: str(PROFILE)}


def use_large_image_profile() -> None:
    os.environ.update(large_image_profile())


def confine_to_loopback() -> None:
    """Keep this process and its children off the network, and out of a robot's domain."""
    taken = os.environ.get('ROS_DOMAIN_ID')
    os.environ['ROS_DOMAIN_ID'] = random.choice([str(n) for n in range(50, 101) if str(n) != taken])
    os.environ['ROS_AUTOMATIC_DISCOVERY_RANGE'] = 'LOCALHOST'
    for name in ('ROS_STATIC_PEERS', 'ROS_DISCOVERY_SERVER', TRANSPORTS_VARIABLE,
                 *PROFILE_VARIABLES):
        os.environ.pop(name, None)
    if os.environ.get('ROS_DISTRO') == 'humble':
        os.environ['ROS_LOCALHOST_ONLY'] = '1'
