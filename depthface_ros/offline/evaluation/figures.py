"""What an evaluation measures. Its JSON file is these dataclasses."""

from dataclasses import dataclass, field
from typing import Any

from depthface_ros.offline.evaluation.matching import Matches


@dataclass
class Score:
    faces: int = 0
    found: int = 0
    false: int = 0

    def add(self, matches: Matches) -> None:
        self.faces += matches.found + len(matches.missed)
        self.found += matches.found
        self.false += len(matches.false)

    @property
    def detection_rate(self) -> float:
        return 100 * self.found / self.faces if self.faces else 0.0


@dataclass
class FilterEffect:
    """One filter alone, on the whole frame's detections at the configured threshold."""

    candidates: int = 0
    abstained: int = 0
    false_removed: int = 0
    faces_lost: int = 0
    seconds: float = 0.0
    #: What it measured on the detections that are faces, and on the false ones.
    on_faces: list[float] = field(default_factory=list)
    on_false: list[float] = field(default_factory=list)
    #: By the name of the parameter that sets each.
    limits: dict[str, float] = field(default_factory=dict)


@dataclass
class Figures:
    parameters: dict[str, Any]
    format: int = 1
    frames: int = 0
    faces_with_eyes: int = 0
    #: The configured pipeline as it really runs, in all and for each set.
    pipeline: Score = field(default_factory=Score)
    sets: dict[str, Score] = field(default_factory=dict)
    #: By threshold, then by combination of filters.
    sweep: dict[str, dict[str, Score]] = field(default_factory=dict)
    filters: dict[str, FilterEffect] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)
