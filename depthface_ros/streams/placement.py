"""Where TF says that the camera is: in the fixed frame, and in the target frame."""

from typing import NamedTuple

from depthface_ros.arrays import Array
from depthface_ros.config.config import Config
from depthface_ros.config.core_settings import NodeSettings
from depthface_ros.names import frame_name
from depthface_ros.rgbd.poses import OPTICAL_IN_LINK
from depthface_ros.streams.transforms import Moment, Transforms


class FrameNames(NamedTuple):
    fixed: str = 'auto'
    target: str = ''
    #: The colour image's, if it names none.
    fallback: str = NodeSettings.fallback_frame

    @classmethod
    def of(cls, config: Config) -> 'FrameNames':
        return cls(*map(frame_name, (config.tracking.fixed_frame, config.pipeline.target_frame,
                                     config.node.fallback_frame)))


class Placement(NamedTuple):
    camera_pose: Array | None = None
    pose_is_live: bool = True
    target_pose: Array | None = None
    #: A message for each frame that the user named and TF does not reach.
    problems: tuple[str, ...] = ()
    is_x_forward: bool = False


def place(transforms: Transforms, camera: str, at: Moment, names: FrameNames,
          is_x_forward: bool) -> Placement:
    """`camera` is the frame that the image names. The poses are those of the optical frame."""
    camera = camera or names.fallback
    problems = []

    def pose_in(frame: str, parameter: str, consequence: str) -> Array | None:
        pose = transforms.between(camera, frame, at)
        if pose is None:
            is_late = transforms.between(camera, frame) is not None
            problems.append(f'TF has no transform from {camera!r} to the {parameter} {frame!r}'
                            f'{" near the stamp of the image" * is_late}, so {consequence}')
        return pose

    camera_pose, is_live = None, True
    if names.fixed == 'auto':
        if fixed := _odom_or_root(transforms, camera):
            camera_pose = transforms.between(camera, fixed, at)
            # A driver's own static frames do not show that the camera is carried about.
            is_live = transforms.can_move(camera, fixed)
    elif names.fixed not in ('', 'none'):
        camera_pose = pose_in(names.fixed, 'tracking.fixed_frame',
                              "the camera's motion is taken from the images")
    target_pose = pose_in(names.target, 'target_frame',
                          "results stay in the camera's frame") if names.target else None
    if is_x_forward:
        camera_pose, target_pose = (None if pose is None else pose @ OPTICAL_IN_LINK
                                    for pose in (camera_pose, target_pose))
    return Placement(camera_pose, is_live, target_pose, tuple(problems), is_x_forward)


def _odom_or_root(transforms: Transforms, camera: str) -> str:
    ancestors = transforms.ancestors(camera)
    if len(ancestors) == 1:
        return ''
    beside = 'odom' if transforms.ancestors('odom')[-1] == ancestors[-1] else ancestors[-1]
    # Fleets put a robot's name in front, as in robot1/odom.
    return next((name for name in ancestors if name.rpartition('/')[2] == 'odom'), beside)
