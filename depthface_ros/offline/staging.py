"""Outputs appear under their names only when whole, and replace nothing unasked."""

import shutil
import tempfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from depthface_ros.errors import ConfigError

PARTIAL = '.partial'
# No recording holds files like these, so they may be rewritten inside an input folder.
_NEVER_INPUT = '.jsonl', '.mp4', '.html'
_BAG_FILES = '.db3', '.mcap', '.yaml'


def check_targets(targets: Collection[Path], inputs: Collection[Path], force: bool) -> None:
    if len({target.resolve() for target in targets}) < len(targets):
        raise ConfigError(f'two outputs have the same path: {", ".join(map(str, targets))}')
    for target in targets:
        if not target.exists():
            continue
        real = target.resolve()
        for source in (path.resolve() for path in inputs if path.exists()):
            inside = real.is_relative_to(source) and real.suffix not in _NEVER_INPUT
            if inside or source.is_relative_to(real) or source.samefile(real):
                raise ConfigError(f'{target} is an input, or part of one; choose another output')
        if not (target.is_file() or _is_bag(target)):
            raise ConfigError(f'{target} exists and is no file or bag; choose another output')
        if not force:
            raise ConfigError(f'{target} exists; add --force to replace it')


def _is_bag(path: Path) -> bool:
    return (path / 'metadata.yaml').exists() and all(
        file.is_file() and file.suffix in _BAG_FILES for file in path.iterdir())


def partial_name(target: Path) -> Path:
    return target.with_name(target.name + PARTIAL)


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """A path to write at, in a hidden folder beside `target` that is removed afterwards."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix='.depthface-', dir=target.parent) as folder:
        yield Path(folder, target.name)


def publish(written: Path, target: Path, whole: bool = True) -> Path:
    """Move a staged output to its name or, if it is not whole, to a name that says so."""
    final = target if whole else partial_name(target)
    for old in {final, partial_name(target)}:
        if old.is_dir() and not old.is_symlink():
            if _is_bag(old):
                shutil.rmtree(old)
        elif old != final or written.is_dir():
            old.unlink(missing_ok=True)
    return written.replace(final)


def write_file(target: Path, content: bytes) -> None:
    with staged(target) as path:
        path.write_bytes(content)
        publish(path, target)
