"""The files that a run reads. They are protected from outputs, and decide whether to run again."""

import os
from contextlib import suppress
from pathlib import Path

from depthface_ros.config.config import Config
from depthface_ros.detectors import models
from depthface_ros.errors import RecordingError
from depthface_ros.recordings.cut_bag import storage_files
from depthface_ros.recordings.folder import folder_files, is_folder


def recording_files(source: Path) -> list[Path]:
    """A TUM folder's images may lie outside it, and a bag's files may be links."""
    with suppress(OSError, RecordingError):
        if is_folder(source):
            return folder_files(source)
        if source.is_dir():
            return [source / 'metadata.yaml', *storage_files(source)]
    return [source]


def configured_files(config: Config) -> list[Path]:
    """The files that parameters name, such as a model of the user's own."""
    texts = [item for value in config.values()
             for item in (value if isinstance(value, tuple) else [value]) if isinstance(item, str)]
    return [Path(path) for path in map(os.path.expanduser, texts) if os.path.isfile(path)]


def files_read(sources: list[Path], config: Config, *others: object) -> list[Path]:
    """Of `others`, those count that are paths."""
    return [*sources, *(file for source in sources for file in recording_files(source)),
            *configured_files(config), *(models.folder() / name for name in models.MODELS),
            *(each for each in others if isinstance(each, Path))]
