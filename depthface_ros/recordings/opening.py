"""Telling what kind of recording a path holds."""

from pathlib import Path

from depthface_ros.errors import RecordingError
from depthface_ros.recordings.bag import Bag, is_ros1
from depthface_ros.recordings.base import Recording
from depthface_ros.recordings.camera_file import CameraSource
from depthface_ros.recordings.cut_bag import STORAGE_SUFFIXES, CutBag, storage_files
from depthface_ros.recordings.folder import Folder, is_folder
from depthface_ros.recordings.realsense import RealSenseRecording, is_realsense


def open_recording(path: Path, camera: CameraSource | None = None,
                   fps: float | None = None) -> Recording:
    """`camera` and `fps` are for folders."""
    if not path.exists():
        raise RecordingError('there is no such file or folder')
    if is_folder(path):
        return Folder(path, camera, fps)
    bag = _open_bag(path)
    return RealSenseRecording(bag) if is_realsense(bag) else bag


def _open_bag(path: Path) -> Recording:
    if not is_ros1(path) and not any(f.suffix in STORAGE_SUFFIXES for f in storage_files(path)):
        raise RecordingError('expected a ROS 2 bag folder, a .mcap, .db3 or .bag file, a folder '
                             'with color/ and depth/, or a TUM folder with rgb.txt and depth.txt')
    if path.is_file() and path.suffix == '.zstd':
        raise RecordingError("name the bag's folder, or first unpack this file with: zstd -d")
    try:
        return Bag(path)
    except PermissionError as error:
        raise RecordingError(str(error)) from None
    # A bag without its end fails in many ways, depending on where the cut fell.
    except Exception as error:
        return CutBag(path, str(error).rstrip('.') or repr(error))
