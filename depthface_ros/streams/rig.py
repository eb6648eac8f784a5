"""What the camera_info and TF topics have said so far."""

from collections.abc import Mapping
from typing import Any

from depthface_ros.config.core_settings import RECTIFIED_CHOICES, InputSettings
from depthface_ros.names import frame_name
from depthface_ros.rgbd.poses import OPTICAL_IN_LINK
from depthface_ros.streams.alignment import Calibration, StreamInfo
from depthface_ros.streams.axes import FrameAxes
from depthface_ros.streams.calibration import is_calibrated, is_rectified
from depthface_ros.streams.pairing import Pair
from depthface_ros.streams.placement import FrameNames, place
from depthface_ros.streams.transforms import Moment, Transforms

# How long depth images flow before we conclude that they have no camera_info.
DEPTH_INFO_WAIT_NS = 1_000_000_000


class Rig:
    """`topics` names the 'color' and 'depth' images. A name shows whether they are rectified."""

    def __init__(self, settings: InputSettings, topics: Mapping[str, str], frames: FrameNames,
                 is_live: bool = False) -> None:
        self.settings, self.frames = settings, frames
        self.transforms = Transforms()
        self._axes = FrameAxes(self.transforms)
        self._topics, self._is_live = topics, is_live
        #: By stream, and then by input.rectified, which may change at any time.
        self._infos: dict[str, dict[str, StreamInfo]] = {}
        self._first_depth_ns: int | None = None

    def add_info(self, stream: str, info: Any) -> None:
        if is_calibrated(info):
            self._infos[stream] = {
                setting: StreamInfo(info, is_rectified(self._topics[stream], setting))
                for setting in RECTIFIED_CHOICES}

    def has_info(self, stream: str) -> bool:
        return stream in self._infos

    def calibration(self, pair: Pair) -> Calibration:
        color, depth = self._stream_info('color'), self._stream_info('depth')
        color_id = self._color_frame(pair)
        at = Moment(pair.color.stamp_ns) if pair.color.time_ns == pair.color.stamp_ns > 0 else (
            Moment(pair.color.arrival_ns, is_arrival=True))
        placement = place(self.transforms, color_id, at, self.frames, self._is_x_forward(color_id))
        if pair.depth is None:
            return Calibration(self.settings, color, placement=placement)
        if self._first_depth_ns is None:
            self._first_depth_ns = pair.depth.arrival_ns
        depth_id = frame_name(pair.depth.message.header.frame_id)
        to_color = (self.transforms.between(depth_id, color_id)
                    if depth and depth_id != color_id else None)
        if to_color is not None and placement.is_x_forward:
            to_color = OPTICAL_IN_LINK.T @ to_color
        if to_color is not None and self._is_x_forward(depth_id):
            to_color = to_color @ OPTICAL_IN_LINK
        waited_ns = pair.depth.arrival_ns - self._first_depth_ns
        return Calibration(self.settings, color, depth, to_color,
                           self._is_live and waited_ns < DEPTH_INFO_WAIT_NS, placement,
                           self._topics['depth'])

    def _is_x_forward(self, frame: str) -> bool:
        return self._axes.is_x_forward(frame, self.settings.frame_axes)

    def _color_frame(self, pair: Pair) -> str:
        """Some drivers name the frame only in camera_info, and kinect_ros2 names it nowhere."""
        info = self._stream_info('color')
        return frame_name(pair.color.message.header.frame_id or (
            info.message.header.frame_id if info else ''))

    def _stream_info(self, stream: str) -> StreamInfo | None:
        return self._infos.get(stream, {}).get(self.settings.rectified)
