"""Running the demo's recording, through the real node where there is ROS."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from depthface_ros.arrays import Array
from depthface_ros.config.config import Config
from depthface_ros.demo.scene.hall import RATE_HZ
from depthface_ros.face import Result
from depthface_ros.offline.writers import VideoWriter
from depthface_ros.outputs.messages import ResultMessages
from depthface_ros.outputs.pictures import draw
from depthface_ros.pipeline.pipeline import Pipeline
from depthface_ros.recordings.folder import Folder
from depthface_ros.recordings.frames import FrameReader, Origin, Selection
from depthface_ros.rgbd.frame import Frame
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
    messages = ResultMessages(store.new_message, Config())
    detections, rejected = [], []
    for frame, origin, result in _explained(recording, detector):
        detections.append(messages.detections(result, origin.header))
        rejected.append(messages.rejected(result, origin.header))
        picture = draw(frame, result, origin.number)
    return Observed(detections, rejected, picture)


def write_video(recording: Path, detector: str, path: Path) -> None:
    """The node's debug image skips frames, so this does not go through it."""
    with closing(VideoWriter(path, RATE_HZ)) as writer:
        for each in _explained(recording, detector):
            writer.write(*each)


def _explained(recording: Path, detector: str) -> Iterator[tuple[Frame, Origin, Result]]:
    pipeline = Pipeline({'detector': detector, 'explain': True})
    reader = FrameReader(Folder(recording), Selection(), pipeline.config.input)
    return ((frame, origin, pipeline.process(frame)) for frame, origin in reader.with_origins())


def describe(observed: Observed) -> str:
    lines = [f'{len(observed.detections)} frames gave a result.']
    for verb, arrays in (('Published', observed.detections), ('Rejected', observed.rejected)):
        seen: dict[str, list[Any]] = {}
        for detection in (each for array in arrays for each in array.detections):
            name = detection.results[0].hypothesis.class_id
            what = f'{name} {detection.id}' if detection.id else f'by {name}'
            seen.setdefault(what, []).append(detection.results[0].pose.pose.position)
        lines += [f'{verb} {what}: {len(places)} frames, last at x={places[-1].x:.2f} '
                  f'y={places[-1].y:.2f} z={places[-1].z:.2f} m' for what, places in seen.items()]
    return '\n'.join(lines)
