"""Running the demo's recording, through the real node where there is ROS."""

from pathlib import Path
from typing import Any, NamedTuple

from depthface_ros.arrays import Array
from depthface_ros.outputs.drawing import annotated
from depthface_ros.outputs.messages import ResultMessages
from depthface_ros.pipeline.pipeline import Pipeline
from depthface_ros.recordings.folder import Folder
from depthface_ros.recordings.frames import FrameReader, Selection
from depthface_ros.ros.environment import confine_to_loopback
from depthface_ros.streams import store
from depthface_ros.streams.decoding import decode_color


class Observed(NamedTuple):
    """A Detection2DArray for each frame on both topics, and the last debug image."""

    detections: list[Any]
    rejected: list[Any]
    picture: Array


def through_node(recording: Path, detector: str) -> Observed:
    confine_to_loopback()
    from depthface_ros.ros.listener import replay_through_node

    heard = replay_through_node(recording, detector)
    return Observed(heard['detections'], heard['rejected'],
                    decode_color(heard['debug_image'][-1])[0])


def through_pipeline(recording: Path, detector: str) -> Observed:
    pipeline = Pipeline({'detector': detector})
    messages = ResultMessages(store.new_message, pipeline.config)
    detections, rejected = [], []
    for frame, header in FrameReader(Folder(recording), Selection(), pipeline.config.input):
        result = pipeline.process(frame)
        detections.append(messages.detections(result, header))
        rejected.append(messages.rejected(result, header))
    return Observed(detections, rejected, annotated(frame, result))


def describe(observed: Observed) -> str:
    lines = [f'{len(observed.detections)} frames gave a result.']
    for verb, arrays in (('Published', observed.detections), ('Rejected', observed.rejected)):
        seen: dict[str, list[Any]] = {}
        for detection in (each for array in arrays for each in array.detections):
            name = detection.results[0].hypothesis.class_id
            column = round(detection.bbox.center.position.x / 320)
            what = f'{name} {detection.id}' if detection.id else (
                f'by {name}, on the {("left", "middle", "right")[column]}')
            seen.setdefault(what, []).append(detection.results[0].pose.pose.position)
        lines += [f'{verb} {what}: {len(places)} frames, last at x={places[-1].x:.2f} '
                  f'y={places[-1].y:.2f} z={places[-1].z:.2f} m' for what, places in seen.items()]
    return '\n'.join(lines)
