"""Finding a camera's four topics among all those of a recording."""

import posixpath
import re
from dataclasses import dataclass, fields
from typing import NamedTuple

from depthface_ros.errors import RecordingError
from depthface_ros.names import (
    CAMERA_INFO,
    COMPRESSED_IMAGE,
    IMAGE,
    POINT_CLOUD,
    TRANSFORMS,
    frame_name,
)
from depthface_ros.recordings.base import Recording, Topic
from depthface_ros.rgbd.color import LAYOUTS
from depthface_ros.streams.decoding import DEPTH_TYPES, encoding_of

# Namespaces that name one of a camera's streams and not the camera.
_STREAM = re.compile(r'(/(rgb|colou?r|rect|raw|[hs]d|qhd|depth(_registered|_to_rgb|_raw)?'
                     r'|rgb_to_depth|aligned_depth_to_\w+|sensor_\d+/(Color|Depth|Infrared)_\d+/image'
                     r'))*$')
_NEITHER = {'ir', 'infra', 'infra1', 'infra2', 'Infrared', 'confidence', 'disparity', 'debug'}


@dataclass(frozen=True)
class CameraTopics:
    """Empty where there is none or, as the user's choice, where it is to be found."""

    color: str = ''
    depth: str = ''
    color_info: str = ''
    depth_info: str = ''


@dataclass(frozen=True)
class _Stream:
    topic: str
    frame_id: str
    encoding: str
    compressed: bool

    @property
    def image_topic(self) -> str:
        return re.sub('/compressed(Depth)?$', '', self.topic)

    @property
    def namespace(self) -> str:
        return self.image_topic.rpartition('/')[0]

    @property
    def camera(self) -> str:
        return _STREAM.sub('', self.namespace)

    @property
    def words(self) -> set[str]:
        """Of the stream's own name; a camera may well be called depth_cam."""
        tail = '/'.join(self.image_topic.split('/')[-2:])
        own = self.image_topic.removeprefix(self.camera)
        return set(re.split('[/_]', tail if set(tail.split('/')) & _NEITHER else own))

    @property
    def is_depth(self) -> bool:
        named = 'depth' in self.words and not {'rgb', 'color'} & self.words
        if self.encoding in ('', 'mono16'):
            return named
        return self.encoding in DEPTH_TYPES


def find_topics(recording: Recording, chosen: CameraTopics) -> CameraTopics:
    images, infos = _survey(recording)
    for field in fields(chosen):
        name, known = getattr(chosen, field.name), infos if 'info' in field.name else images
        if name in recording.topics and name not in known and (
                advice := unreadable_streams(recording)):
            raise RecordingError(f'cannot read {name}{advice}')
        if name and name not in known:
            raise RecordingError(f'--{field.name.replace("_", "-")}-topic {name} is not among '
                                 f'these: {", ".join(known) or "(none)"}')
    usable = [stream for stream in images.values() if not stream.words & _NEITHER]
    depths = [images[chosen.depth]] if chosen.depth else [s for s in usable if s.is_depth]
    colors = [s for s in usable if not s.is_depth and s.topic != chosen.depth]
    color = images[chosen.color] if chosen.color else _the_color(colors, depths, recording)

    own = [stream for stream in depths if stream.camera == color.camera
           or (color.frame_id and stream.frame_id == color.frame_id)]
    # Another camera's depth is worse than none.
    strays = [s for s in depths if all(s.camera != other.camera for other in colors)]
    if chosen.depth or (not own and len({stream.camera for stream in strays}) == 1):
        own = depths if chosen.depth else strays
    depth = max(own, default=None, key=lambda stream: (
        stream.frame_id == color.frame_id, _shared(stream.topic, color.topic),
        not stream.compressed, stream.topic.endswith('compressedDepth')))

    color_info = chosen.color_info or _info_for(color, infos)
    depth_info = chosen.depth_info or (_info_for(depth, infos) if depth else '')
    if not chosen.depth_info and depth_info == color_info:
        depth_info = ''
    return CameraTopics(color.topic, depth.topic if depth else '', color_info, depth_info)


def unreadable_streams(recording: Recording) -> str:
    """If it holds camera data in a form that is not read: which, and what is needed."""
    clouds = [name for name, topic in recording.topics.items() if topic.type == POINT_CLOUD]
    if packed := [name for name, topic in recording.topics.items() if _is_zstd(name, topic)]:
        return (f'. It holds images in the zstd transport ({", ".join(packed)}), which is not '
                'read. Record the raw, compressed or compressedDepth topics, or unpack these with '
                "image_transport's republish")
    return (f'. It holds point clouds ({", ".join(clouds)}), which are not read. Record the colour '
            'image, the depth image and camera_info') * bool(clouds)


def _is_zstd(name: str, topic: Topic) -> bool:
    return topic.type == COMPRESSED_IMAGE and name.endswith('/zstd')


class TransformTopics(NamedTuple):
    static: list[str]
    moving: list[str]


def transform_topics(recording: Recording, color_topic: str) -> TransformTopics:
    """Two robots in one bag may use the same frame names, so the camera's own TF is preferred."""
    names = [name for name, topic in recording.topics.items() if topic.type == TRANSFORMS]
    names = [name for name in names
             if color_topic.startswith(f'{name.rpartition("/")[0]}/')] or names
    return TransformTopics([name for name in names if name.endswith('_static')],
                           [name for name in names if not name.endswith('_static')])


def _survey(recording: Recording) -> tuple[dict[str, _Stream], dict[str, str]]:
    """The image streams, and each camera_info's frame id."""
    images, infos = {}, {}
    for name, topic in sorted(recording.topics.items()):
        if topic.type in (IMAGE, COMPRESSED_IMAGE, CAMERA_INFO) and not _is_zstd(name, topic):
            first = next(recording.opening_messages(name), None)
            frame_id = frame_name(first.header.frame_id) if first else ''
            if topic.type == CAMERA_INFO:
                infos[name] = frame_id
            else:
                images[name] = _Stream(name, frame_id, encoding_of(first) if first else '',
                                       topic.type == COMPRESSED_IMAGE)
    return images, infos


def _the_color(colors: list[_Stream], depths: list[_Stream], recording: Recording) -> _Stream:
    if not colors:
        raise RecordingError('found no colour image topic' + (unreadable_streams(recording) or (
            '; name one with --color-topic. The topics are: '
            f'{", ".join(recording.topics) or "(none)"}')))

    def merit(stream: _Stream) -> tuple[bool, ...]:
        return (not stream.encoding or stream.encoding in LAYOUTS,
                not stream.encoding.startswith('mono'), 'depth' not in stream.words,
                'sd' not in stream.words, any(stream.namespace == d.namespace for d in depths),
                'rect' in stream.words, not stream.compressed)

    colors = [s for s in colors if any(s.camera == d.camera for d in depths)] or colors
    best = {(s.camera, s.frame_id): s for s in reversed(colors)
            if merit(s) == max(merit(other) for other in colors if other.camera == s.camera)}
    if len(best) > 1:
        choices = ''.join(sorted(f'\n  --color-topic {stream.topic}' for stream in best.values()))
        raise RecordingError(f'there are {len(best)} cameras; choose one:{choices}')
    return best.popitem()[1]


def _info_for(stream: _Stream, infos: dict[str, str]) -> str:
    if (sibling := f'{stream.namespace}/camera_info') in infos:
        return sibling
    related = [name for name, frame_id in infos.items() if frame_id == stream.frame_id
               and (frame_id or name.startswith(f'{stream.camera}/'))]
    return max(related, default='', key=lambda name: _shared(name, stream.topic))


def _shared(a: str, b: str) -> int:
    return len(posixpath.commonpath([f'/{a}', f'/{b}']))
