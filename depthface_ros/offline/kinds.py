"""The kinds of output that `depthface run` writes."""

from enum import Enum


class Kind(Enum):
    """The value ends the output's name when there are several inputs."""

    JSONL = '.jsonl'
    BAG = '_faces'
    COCO = '_labels.json'
    VIDEO = '.mp4'
