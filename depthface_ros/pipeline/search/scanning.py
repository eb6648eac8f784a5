"""Reading the planned tiles for new faces."""


from depthface_ros.detectors.base import Detector, DetectorSettings
from depthface_ros.face import Detection
from depthface_ros.pipeline.search.hints import could_be_a_head, is_shaped_like_a_head
from depthface_ros.pipeline.search.leads import Scores, apart
from depthface_ros.pipeline.search.looks import is_whole, look, useful_scale
from depthface_ros.pipeline.search.plan import ScanPlanner
from depthface_ros.pipeline.search.tiles import Tile
from depthface_ros.rgbd.frame import Frame

# In a thorough scan, depth may vouch for hints this much fainter, as rolled and blurred faces give.
FAINT = 0.25
MAX_WEAK_HINTS = 8


class Scanner:
    def __init__(self, detector: Detector[DetectorSettings], max_range_m: float) -> None:
        self._detector, self._scores = detector, Scores.of(detector)
        self._planner = ScanPlanner(detector.scan_px, detector.call_px, max_range_m)

    def scan(self, frame: Frame, known: list[Detection],
             is_thorough: bool) -> tuple[list[Detection], list[Detection]]:
        """New faces that need no closer look, and hints that do.

        Unless it is thorough, a scan reads only what has changed.
        """
        tiles = self._planner.plan(frame, only_new=not is_thorough)
        lowest = self._scores.hint * (FAINT if is_thorough else 1)
        if any(tile.box == frame.bounds and tile.scale >= useful_scale(frame) for tile in tiles):
            # That has cost as much as a full search, so only near misses are worth more.
            lowest = self._scores.suspect
        clear: list[Detection] = []
        hints: list[Detection] = []
        for tile, found in zip(tiles, look(self._detector, frame, tiles, lowest), strict=True):
            for hint in found:
                (clear if self._is_clear(hint, tile, frame) else hints).append(hint)
        clear = apart(clear, known, frame)
        hints.sort(key=lambda hint: -hint.score)
        strong = apart([h for h in hints if h.score >= self._scores.face], known + clear, frame)
        weak = (h for h in hints if h.score < self._scores.face and self._is_plausible(h, frame))
        return clear, strong + apart(weak, known + clear + strong, frame, MAX_WEAK_HINTS)

    def _is_clear(self, hint: Detection, tile: Tile, frame: Frame) -> bool:
        """Whether a closer look would show nothing more."""
        if hint.score < self._scores.face or not is_whole(hint.box, tile.box, frame):
            return False
        is_large = hint.box.longer_side * tile.scale >= 0.6 * self._detector.best_px
        return (is_large and hint.score >= self._scores.sure) or tile.scale >= useful_scale(frame)

    def _is_plausible(self, hint: Detection, frame: Frame) -> bool:
        test = could_be_a_head if hint.score >= self._scores.hint else is_shaped_like_a_head
        return test(hint.box, frame)
