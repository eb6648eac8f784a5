"""The settings that belong to no plugin."""

from dataclasses import dataclass

from depthface_ros.errors import ConfigError
from depthface_ros.settings import setting

RECTIFIED_CHOICES = 'auto', 'rectified', 'raw'


@dataclass(frozen=True)
class PipelineSettings:
    detector: str = setting('retinaface', 'Proposes faces in the colour image.')
    filters: tuple[str, ...] = setting(
        ('head_size', 'surface', 'relief', 'clutter'),
        'Run in order; the first that rejects a face is named. [none] runs no filters.')
    segmenter: str = setting('dbscan', 'Splits the points around a face into regions.')
    search: str = setting(
        'guided', 'guided looks only where depth and known faces say that a face can be. full '
        'reads every pixel, as a detector on a GPU always does.',
        choices=('guided', 'full'))
    use_proposer: bool = setting(
        True, "Let a cheaper detector propose faces in the guided search. If false, or if that "
        "detector's model is missing, the detector proposes its own.")
    max_range_m: float = setting(
        6.0, 'The guided search looks for faces up to this far away.', 0.5, 50)
    publish_unchecked: bool = setting(
        True, 'Publish faces that depth could not tell from a picture.')
    target_frame: str = setting(
        '', "The TF frame of the 3D detections, the markers and the cloud. Empty means the "
        "colour image's.")
    explain: bool = setting(
        False, 'Make the debug image and videos explain each result: depth, segments, where the '
        'detector looked, and near misses.')

    def __post_init__(self) -> None:
        if len(set(self.filters)) < len(self.filters):
            raise ConfigError(f'filters names one twice: {", ".join(self.filters)}')


@dataclass(frozen=True)
class TrackingSettings:
    use_evidence: bool = setting(
        True, "Carry the filters' verdicts along a track. If false, each frame is judged alone.")
    recheck_s: float = setting(
        0.2, 'A track whose verdict is settled is judged again this often.', 0, 5)
    max_gap_s: float = setting(
        1.0, 'A face that is in view but unseen for longer than this gets a new id.', 0, 10)
    fixed_frame: str = setting(
        'auto', "The TF frame that people are tracked in. auto takes odom, or else the root of the "
        "camera's tree. none ignores TF.")


@dataclass(frozen=True)
class InputSettings:
    pair_by: str = setting(
        'stamp', 'arrival ignores stamps. Zero or repeated stamps always pair by arrival.',
        choices=('stamp', 'arrival'))
    slop_s: float = setting(
        0.0, 'The most that paired stamps may differ. 0 means 0.5 s.', 0, 60)
    rectified: str = setting(
        'auto', 'rectified uses P and no distortion, raw uses K and D; auto goes by "rect" in the '
        "topic's name.", choices=RECTIFIED_CHOICES)
    registration: str = setting(
        'auto', 'Whether depth is already aligned to colour; auto goes by frame ids and '
        'intrinsics.', choices=('auto', 'registered', 'unregistered'))
    rotation: str = setting(
        'auto', 'How the camera is rolled: at 90, the tops of heads point to the left of the '
        'image. auto goes by TF, or else by the faces.', choices=('auto', '0', '90', '180', '270'))
    depth_unit_m: float = setting(
        0.0, 'Metres for each unit of the depth image, such as 0.0001 for a RealSense D405. 0 goes '
        'by the encoding, or by what the recording states.', 0, 1000)
    frame_axes: str = setting(
        'auto', 'The axes of the TF frame that the images name: optical, or x_forward as in '
        'Gazebo. auto goes by TF, or else by the name. A name with "optical" in it always counts '
        'as that.',
        choices=('auto', 'optical', 'x_forward'))
    depth_pose: tuple[float, ...] = setting(
        (), "The depth camera's x, y, z (m) and optionally roll, pitch, yaw (rad) in the colour "
        'optical frame, for unregistered depth with no TF.', -7, 7)

    def __post_init__(self) -> None:
        if len(self.depth_pose) not in (0, 3, 6):
            raise ConfigError('depth_pose must be [x, y, z] or [x, y, z, roll, pitch, yaw]')


@dataclass(frozen=True)
class NodeSettings:
    autostart: bool = setting(
        True, 'Configure and activate without a lifecycle manager. It is read only at start-up.')
    publish_tf: bool = setting(False, 'Publish a TF frame face_<id> for each face.')
    publish_humans: bool = setting(
        False, 'Publish the ROS4HRI (REP 155) topics and frames. It needs hri_msgs.')
    fallback_frame: str = setting(
        'camera_rgb_optical_frame', 'The frame of markers and TF if the colour image names none.')
    color_transport: str = setting(
        'auto', 'auto takes raw images where they are published.',
        choices=('auto', 'raw', 'compressed'))
    depth_transport: str = setting(
        'auto', 'auto takes raw depth where it is published.',
        choices=('auto', 'raw', 'compressedDepth', 'compressed'))
