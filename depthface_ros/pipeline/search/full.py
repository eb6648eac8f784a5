"""The search that reads every pixel of every frame."""

from depthface_ros.arrays import Array
from depthface_ros.boxes import Box
from depthface_ros.detectors.base import Detector, DetectorSettings
from depthface_ros.face import Detection
from depthface_ros.pipeline.search.roll import CameraRoll
from depthface_ros.pipeline.search.verifier import distinct
from depthface_ros.pipeline.search.views import read_whole
from depthface_ros.rgbd.frame import Frame


class FullSearch:
    """While it sees no sure face, it tries the other quarter turns too."""

    saw_cut = False

    def __init__(self, detector: Detector[DetectorSettings], roll: CameraRoll) -> None:
        self._detector, self._roll = detector, roll
        #: The turn at which the last frame had sure faces, if that is not the camera's.
        self._turn: float | None = None

    def find(self, frame: Frame, expected: dict[Box, Detection], elapsed_s: float,
             camera_pose: Array) -> list[Detection]:
        detector, sure = self._detector, self._detector.sure_score
        faces = read_whole(detector, frame, self._roll.of(frame), detector.settings.threshold)
        turn, self._turn = self._turn, None
        if elapsed_s and all(face.score < sure for face in faces):
            turn = self._roll.other_turn(frame, elapsed_s) if turn is None else turn
            if turn is not None and (turned := read_whole(detector, frame, turn, sure)):
                faces, self._turn = distinct(faces + turned), turn
        self._roll.learn(frame, [face for face in faces if face.score >= sure])
        return faces
