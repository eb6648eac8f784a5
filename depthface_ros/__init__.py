"""Face detection for RGB-D cameras that uses depth to reject what only looks like a face."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from depthface_ros.config.config import Config
    from depthface_ros.errors import DepthfaceError
    from depthface_ros.face import Face, Rejection, Result
    from depthface_ros.outputs.crops import crop_face
    from depthface_ros.outputs.pictures import draw
    from depthface_ros.pipeline.pipeline import Pipeline
    from depthface_ros.rgbd.camera import Camera, Mount
    from depthface_ros.rgbd.frame import Frame

__all__ = [
    'Camera', 'Config', 'DepthfaceError', 'Face', 'Frame', 'Mount', 'Pipeline', 'Rejection',
    'Result', 'crop_face', 'draw',
]

_MODULES = {
    'Camera': 'rgbd.camera', 'Mount': 'rgbd.camera', 'Frame': 'rgbd.frame',
    'Config': 'config.config', 'DepthfaceError': 'errors', 'Pipeline': 'pipeline.pipeline',
    'Face': 'face', 'Rejection': 'face', 'Result': 'face', 'crop_face': 'outputs.crops',
    'draw': 'outputs.pictures',
}


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `depthface --help` does not wait for numpy and OpenCV.
    if name not in _MODULES:
        raise AttributeError(f'module {__name__!r} has no attribute {name!r}')
    return getattr(import_module(f'{__name__}.{_MODULES[name]}'), name)
