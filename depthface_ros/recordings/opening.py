"""Telling what kind of recording a path holds."""

from pathlib import Path

from depthface_ros.errors import RecordingError
from depthface_ros.recordings.bag import Bag, is_ros1
from depthface_ros.recordings.base import Recording
from depthface_ros.recordings.cut_bag import STORAGE_SUFFIXES, CutBag, storage_files
from depthface_ros.recordings.tum import TumFolder, is_tum_folder


def open_recording(path: Path, camera_file: Path | None = None) -> Recording:
    if not path.exists():
        raise RecordingError('there is no such file or folder')
    if is_tum_folder(path):
        return TumFolder(path, camera_file)
    if not is_ros1(path) and not any(f.suffix in STORAGE_SUFFIXES for f in storage_files(path)):
        raise RecordingError('expected a ROS 2 bag folder, a .mcap, .db3 or .bag file, or a TUM '
                             'folder with rgb.txt, depth.txt and camera.yaml')
    if path.is_file() and path.suffix == '.zstd':
        raise RecordingError("name the bag's folder, or first unpack this file with: zstd -d")
    try:
        return Bag(path)
    except PermissionError as error:
        raise RecordingError(str(error)) from None
    # A bag without its end fails in many ways, depending on where the cut fell.
    except Exception as error:
        return CutBag(path, str(error).rstrip('.') or repr(error))
