"""The detectors that other ROS nodes run, on the whole frame and on one thread."""

from collections.abc import Callable
from typing import Any

from benchmarks.inputs import scratch
from depthface_ros import Frame, Pipeline
from depthface_ros.detectors.network import planar_tensor
from depthface_ros.detectors.retinaface import MEAN_BGR, RetinaFace
from depthface_ros.detectors.yunet import YuNet
from support import opencv_yunet


def peers(width: int, height: int) -> dict[str, Callable[[Frame], object]]:
    """On onnxruntime, each is only the input's conversion and the network."""
    with scratch() as folder:
        opencv = opencv_yunet(folder, width, height)
    return {'RetinaFace': _on_onnxruntime('retinaface', mean=MEAN_BGR),
            'YuNet, onnxruntime': _on_onnxruntime('yunet', multiple=32),
            'YuNet, OpenCV': lambda frame: opencv.detect(frame.bgr())}


def _on_onnxruntime(name: str, **conversion: Any) -> Callable[[Frame], object]:
    detector = Pipeline({'detector': name}).detector
    assert isinstance(detector, RetinaFace | YuNet)
    return lambda frame: detector._network(planar_tensor([frame.bgr()], **conversion))
