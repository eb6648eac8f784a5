"""Outputs are written in a hidden folder, and get their names only when they are whole."""

import os
import shutil
import sqlite3
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from depthface_ros.errors import OutputError
from depthface_ros.offline.targets import BAG_CONTENTS, Target, TargetCheck

_PREFIX = '.depthface-'
# The system frees the lock however its process ends. The marker is made once the lock is held.
_LOCK, _MARKER = 'lock', 'depthface-staging'


def checked_targets(paths: list[Path], inputs: Iterable[Path], force: bool,
                    contents: Sequence[str] = BAG_CONTENTS) -> list[Target]:
    """For a command whose outputs are either whole or not written at all."""
    check = TargetCheck(inputs, force)
    check.reserve(paths)
    targets = [check.target(path, contents) for path in paths]
    remove_abandoned(paths, check)
    return targets


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """A path to write at, in a hidden folder beside `target` that is removed afterwards."""
    with ExitStack() as stack:
        with writing(target):
            target.parent.mkdir(parents=True, exist_ok=True)
            folder = Path(stack.enter_context(
                tempfile.TemporaryDirectory(prefix=_PREFIX, dir=target.parent)))
            stack.enter_context(FileLock(folder / _LOCK))
            (folder / _MARKER).touch()
            (folder / 'new').mkdir()
        yield folder / 'new' / target.name


def remove_abandoned(targets: Iterable[Path], check: TargetCheck) -> None:
    """Remove the hidden folders that killed runs left beside these targets."""
    for parent in {target.parent for target in targets}:
        for marker in parent.glob(f'{_PREFIX}*/{_MARKER}'):
            folder = marker.parent
            # A lock that is held raises Timeout, which is an OSError.
            with suppress(OSError):
                if not folder.is_symlink() and not check.holds_input(folder):
                    FileLock(folder / _LOCK, timeout=0).acquire().lock.release()
                    shutil.rmtree(folder)


@contextmanager
def writing(target: object) -> Iterator[None]:
    """Report a failure to write under the output's own name."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise OutputError(f'cannot write {target}: {error.strerror or error}') from None
    except sqlite3.Error as error:
        raise OutputError(f'cannot write {target}: {error}. The disk may be full, or the file '
                          'too large for it') from None


def publish(written: Path, target: Target) -> Path:
    """Move a staged output to its name."""
    path = target.path
    with writing(path):
        if not os.path.lexists(path):
            return written.replace(path)
        if not target.replaces:
            raise OutputError(f'{path} appeared during the run, and was left as it is')
        if not (written.is_dir() or path.is_dir()):
            return written.replace(path)
        # A folder cannot be replaced in one step, so the old one is kept until the new is there.
        old = path.replace(written.parent.with_name('old'))
        try:
            return written.replace(path)
        except BaseException:
            old.replace(path)
            raise


def write_files(contents: Mapping[Target, bytes]) -> None:
    """No file is replaced until all are written."""
    with ExitStack() as stack:
        paths = {target: stack.enter_context(staged(target.path)) for target in contents}
        for target, path in paths.items():
            with writing(target.path):
                path.write_bytes(contents[target])
        for target, path in paths.items():
            publish(path, target)
