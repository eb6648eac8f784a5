"""The one check that every path passes before a command creates, replaces or removes it."""

import itertools
import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from depthface_ros.errors import ConfigError

BAG_CONTENTS = 'metadata.yaml', '*.db3', '*.mcap'
# No recording holds files like these, so they may be replaced inside an input folder.
_NEVER_INPUT = '.jsonl', '.mp4', '.html', '.done'


class Target(NamedTuple):
    """A path that has passed the check."""

    path: Path
    #: Whether something is there now, and may be replaced.
    replaces: bool


class TargetCheck:
    """`inputs` are the files and folders that the command reads. None of them is ever a target."""

    def __init__(self, inputs: Iterable[Path], force: bool) -> None:
        self.force = force
        self._inputs = {_real(path) for path in inputs}
        self._holding_inputs = _with_parents(self._inputs)
        self._identities = {_identity(path) for path in self._inputs if path.exists()}
        self._holding_outputs: set[Path] = set()

    def reserve(self, paths: Iterable[Path]) -> None:
        """Refuse outputs that share a path or lie inside each other. Call it first, with all."""
        outputs: set[Path] = set()
        for path in map(_real, paths):
            if path in outputs:
                raise ConfigError(f'two outputs have the same path: {path}')
            outputs.add(path)
        for path in outputs:
            if outer := outputs.intersection(path.parents):
                raise ConfigError(f'the output {path} is inside the output {outer.pop()}; '
                                  'choose another path for one')
        self._holding_outputs = _with_parents(outputs)

    def target(self, path: Path, contents: Sequence[str] = BAG_CONTENTS,
               is_ours: bool = False) -> Target:
        """A folder is replaced only if all that it holds matches the patterns in `contents`.

        `is_ours` is for our own bookkeeping files, which need no --force.
        """
        exists = _exists(path)
        if self.holds_input(path) or (exists and self._is_part_of_input(path)):
            raise ConfigError(f'{path} is an input, or part of one; choose another output')
        if exists and not (path.is_file() or _holds_only(path, contents)):
            raise ConfigError(f'{path} exists, and is no file or earlier output; '
                              'choose another output')
        if exists and not (self.force or is_ours):
            raise ConfigError(f'{path} exists; add --force to replace it')
        return Target(path, exists)

    def partial(self, path: Path) -> Target:
        """Where an incomplete output goes: NAME.partial, or NAME.2.partial if that is taken."""
        for number in itertools.count(1):
            name = path.with_name(f'{path.name}{"" if number == 1 else f".{number}"}.partial')
            if self.holds_input(name) or _real(name) in self._holding_outputs:
                continue
            if not _exists(name):
                break
            with suppress(ConfigError):
                return self.target(name)
        return Target(name, replaces=False)

    def holds_input(self, path: Path) -> bool:
        return _real(path) in self._holding_inputs

    def _is_part_of_input(self, path: Path) -> bool:
        real = _real(path)
        inside = real.suffix not in _NEVER_INPUT and not self._inputs.isdisjoint(real.parents)
        # Identity catches what names cannot: a second mount, or a file system that ignores case.
        return inside or (real.exists() and _identity(real) in self._identities)


def _with_parents(paths: set[Path]) -> set[Path]:
    return paths.union(*((folder, *folder.parents) for folder in {path.parent for path in paths}))


def _real(path: Path) -> Path:
    # Path.resolve raises on a loop of links.
    return Path(os.path.realpath(path))


def _identity(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_dev, status.st_ino


def _exists(path: Path) -> bool:
    """A broken link exists too. A path that cannot be made is refused now, not after the work."""
    try:
        path.lstat()
    except FileNotFoundError:
        return False
    except OSError as error:
        raise ConfigError(f'cannot write {path}: {error.strerror}') from None
    return True


def _holds_only(folder: Path, patterns: Sequence[str]) -> bool:
    """The first pattern must be there, so that a folder of other recordings is never taken."""
    known = {path for pattern in patterns for path in folder.glob(pattern)}
    return (folder / patterns[0]).is_file() and all(path in known for path in folder.rglob('*'))
