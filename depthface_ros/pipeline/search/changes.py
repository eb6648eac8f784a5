"""Which parts of the picture are new since a scan last read them."""

from functools import cached_property

import cv2
import numpy as np

from depthface_ros.arrays import Array
from depthface_ros.rgbd.frame import Frame
from depthface_ros.rgbd.overview import Overview
from depthface_ros.rgbd.poses import angle_between

# Grey levels for each unit of log brightness. On that scale a dark face has its full contrast.
LOG_GAIN = 80
# A quarter brighter or darker than any neighbour was.
MIN_CHANGE = 0.25
_NEIGHBOURS = np.ones((3, 3), np.uint8)


class ChangeMap:
    """It allows for a camera that turns or changes its exposure. The first frame counts as read."""

    def __init__(self, frame: Frame, camera_pose: Array) -> None:
        self._first = frame.overview, camera_pose
        self._last: tuple[Array, Array] | None = None
        self._read: tuple[Array, Array] | None = None

    def is_sudden(self, frame: Frame, camera_pose: Array, share: float) -> bool:
        """Whether more than this share of the picture differs from the last frame's."""
        now = self._log(frame.overview)
        before, last_pose = self._last or (self._log(self._first[0]), self._first[1])
        self._last = now, camera_pose
        # The plain difference clears most frames. It overstates a real change about twofold.
        if cv2.countNonZero(_over_limit(cv2.absdiff(now, before))) <= 1.7 * share * now.size:
            return False
        before = _as_seen_now(before, last_pose, frame, camera_pose)
        return bool(cv2.countNonZero(cv2.min(_changed(now, before), before)) > share * now.size)

    def turned_by(self, camera_pose: Array) -> float:
        """Radians, since the last read."""
        return angle_between((self._read or self._first)[1], camera_pose)

    def take(self, frame: Frame, camera_pose: Array) -> Array:
        """A mask of what is new, which from now on counts as read."""
        now = self._log(frame.overview)
        read, read_pose = self._read or (self._log(self._first[0]), self._first[1])
        read = _as_seen_now(read, read_pose, frame, camera_pose)
        mask = _changed(now, read)
        # The rest keeps its old looks, so that slow change adds up.
        self._read = cv2.copyTo(now, cv2.dilate(mask, _NEIGHBOURS), read.copy()), camera_pose
        return mask

    def _log(self, overview: Overview) -> Array:
        return cv2.LUT(overview.gray, self._to_log)

    @cached_property
    def _to_log(self) -> Array:
        """It never gives zero, which marks what has just come into view."""
        overview = self._first[0]
        # It leaves room below the darkest pixel, or a dark coat would not show on a plain wall.
        black = max(overview.levels[0] - 32 * overview.contrast, 0)
        brightness = (np.arange(256) - black).clip(0) / overview.contrast
        return np.asarray((LOG_GAIN * np.log(brightness / 16 + 1) + 1).clip(max=255), np.uint8)


def _as_seen_now(image: Array, pose: Array, frame: Frame, camera_pose: Array) -> Array:
    if pose is camera_pose:
        return image
    lens = frame.lens.scaled(frame.overview.scale).matrix
    turn = lens @ pose[:3, :3].T @ camera_pose[:3, :3] @ cv2.invert(lens)[1]
    return cv2.warpPerspective(image, turn, image.shape[::-1],
                               flags=cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP)


def _changed(now: Array, before: Array) -> Array:
    steps = np.sort(now[::8, ::8].astype(np.int16) - before[::8, ::8], axis=None)
    now = cv2.convertScaleAbs(now, beta=-steps.item(len(steps) // 2))
    change = cv2.max(cv2.subtract(now, cv2.dilate(before, _NEIGHBOURS)),
                     cv2.subtract(cv2.erode(before, _NEIGHBOURS), now))
    # Lone pixels are noise, or a sharp edge that was sampled elsewhere.
    return _over_limit(cv2.blur(change, (3, 3)))


def _over_limit(change: Array) -> Array:
    return cv2.threshold(change, MIN_CHANGE * LOG_GAIN, 1, cv2.THRESH_BINARY)[1]
