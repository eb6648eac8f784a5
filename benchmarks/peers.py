"""The detectors that other ROS nodes run, on the whole frame and on one thread."""

from collections.abc import Callable
from typing import Any, NamedTuple

from benchmarks.inputs import scratch
from depthface_ros import Frame, Pipeline
from depthface_ros.boxes import Box
from depthface_ros.detectors.network import planar_tensor
from depthface_ros.detectors.retinaface import MEAN_BGR, RetinaFace
from depthface_ros.detectors.yunet import YuNet
from depthface_ros.face import Detection
from support import opencv_yunet


class Peer(NamedTuple):
    #: What is timed: input conversion and the network alone.
    yardstick: Callable[[Frame], Any]
    detect: Callable[[Frame], list[Detection]]


def peers(width: int, height: int) -> dict[str, Peer]:
    with scratch() as folder:
        opencv = opencv_yunet(folder, width, height)

    def by_opencv(frame: Frame) -> list[Detection]:
        faces = opencv.detect(frame.bgr())[1]
        return [Detection(Box(x, y, x + w, y + h), rest[-1])
                for x, y, w, h, *rest in ([] if faces is None else faces.tolist())]

    return {'RetinaFace': _on_onnxruntime('retinaface', mean=MEAN_BGR),
            'YuNet, onnxruntime': _on_onnxruntime('yunet', multiple=32),
            'YuNet, OpenCV': Peer(by_opencv, by_opencv)}


def _on_onnxruntime(name: str, **conversion: Any) -> Peer:
    detector = Pipeline({'detector': name}).detector
    assert isinstance(detector, RetinaFace | YuNet)
    return Peer(lambda frame: detector._network(planar_tensor([frame.bgr()], **conversion)),
                lambda frame: detector.detect(frame.bgr(), detector.settings.threshold))
