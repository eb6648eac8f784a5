"""The rgb.txt and depth.txt of a folder in the TUM RGB-D layout."""

import re
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path

from depthface_ros.errors import RecordingError

TUM_UNIT_M = 0.0002
# The most that a ROS time stamp holds.
MAX_STAMP_S = 2**31 - 1

_LINE = re.compile(r'(\d+\.?\d*(?:[eE][-+]?\d{1,2})?)\s+(.+)')


def is_tum_folder(path: Path) -> bool:
    return (path / 'rgb.txt').exists()


def listed_files(folder: Path) -> list[Path]:
    """The lists and every file that they name, even where a list has faults."""
    lists = [path for path in (folder / 'rgb.txt', folder / 'depth.txt') if path.exists()]
    return lists + [_file(path, match) for path in lists for _, _, match in _lines(path) if match]


def read_list(path: Path) -> list[tuple[int, Path]]:
    """The stamps in nanoseconds and the files of rgb.txt or depth.txt, in order of time."""
    rows = []
    for number, text, match in _lines(path):
        if not match or Decimal(match[1]) > MAX_STAMP_S:
            raise RecordingError(f'{path}, line {number}: expected a time in seconds and a file, '
                                 f'as in "1305031102.175304 rgb/1.png", but got {text!r}')
        if not (file := _file(path, match)).is_file():
            raise RecordingError(f'{path}, line {number}: there is no file {file}')
        rows.append((int(Decimal(match[1]) * 10**9), file))
    return sorted(rows, key=lambda row: row[0])


def _lines(path: Path) -> Iterator[tuple[int, str, re.Match[str] | None]]:
    try:
        lines = path.read_text(encoding='utf-8-sig').splitlines()
    except (OSError, UnicodeError) as error:
        raise RecordingError(f'cannot read {path} as UTF-8 text: {error}') from None
    for number, line in enumerate(lines, 1):
        if text := re.sub(r'(^|\s)#.*', '', line).strip():
            yield number, text, _LINE.fullmatch(text)


def _file(list_path: Path, match: re.Match[str]) -> Path:
    return list_path.parent / match[2].replace('\\', '/')
