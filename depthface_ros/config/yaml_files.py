"""Reading YAML within limits, so that a malformed file can neither hang nor crash the reader."""

from pathlib import Path
from typing import Any

import yaml

from depthface_ros.errors import ConfigError

MAX_DEPTH = 32
MAX_BYTES, MAX_VALUES = 1_000_000, 20_000
#: How much text a document's aliases may stand for, in all.
MAX_ALIASED_CHARACTERS = 200_000


class LimitError(yaml.YAMLError):
    pass


def read_yaml(path: Path) -> Any:
    # From bytes, YAML's reader follows a UTF-8 or UTF-16 byte order mark.
    return parse_yaml(read_bytes(path), str(path))


def read_bytes(path: Path) -> bytes:
    """Just enough to tell whether the file is within the limit."""
    try:
        with path.open('rb') as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise ConfigError(f'cannot read {path}: {error}') from None


def parse_yaml(data: bytes, source: str) -> Any:
    try:
        if len(data) > MAX_BYTES:
            raise yaml.YAMLError(f'it is over the limit of {MAX_BYTES:,} bytes')
        check_structure(data)
        return yaml.safe_load(data)
    except yaml.MarkedYAMLError as error:
        is_tab = error.problem_mark and repr('\t') in str(error.problem)
        raise ConfigError(f'cannot read {source}: ' + (
            f'line {error.problem_mark.line + 1} has a tab, which YAML does not allow there. Use '
            'spaces' if is_tab and error.problem_mark else str(error))) from None
    # A value that does not fit its type, such as the date 2020-13-45, raises any kind of error.
    except Exception as error:
        raise ConfigError(f'cannot read {source}: {error}') from None


def check_structure(data: bytes, max_values: int = MAX_VALUES) -> None:
    """Raises LimitError past the limits. It reads events only, so nothing is expanded."""
    sizes: dict[str | None, int] = {}
    parents: list[tuple[str | None, int]] = []
    size = aliased = values = 0
    for event in yaml.parse(data, yaml.SafeLoader):
        fault = ''
        values += isinstance(event, yaml.NodeEvent)
        if isinstance(event, yaml.CollectionStartEvent):
            parents.append((event.anchor, size))
            size += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, size_before = parents.pop()
            sizes[anchor] = size - size_before
        elif isinstance(event, yaml.ScalarEvent):
            sizes[event.anchor] = 1 + len(event.value)
            size += sizes[event.anchor]
        elif isinstance(event, yaml.AliasEvent):
            size += sizes.get(event.anchor, 0)
            aliased += sizes.get(event.anchor, 0)
            if any(anchor == event.anchor for anchor, _ in parents):
                fault = f'the alias *{event.anchor} refers to itself'
        if len(parents) > MAX_DEPTH:
            fault = f'it is nested past the limit of {MAX_DEPTH} levels'
        elif aliased > MAX_ALIASED_CHARACTERS:
            fault = f'its aliases expand past the limit of {MAX_ALIASED_CHARACTERS:,} characters'
        elif values > max_values:
            fault = f'it is over the limit of {max_values:,} values'
        if fault:
            line = event.start_mark.line + 1 if event.start_mark else 1
            raise LimitError(f'line {line}: {fault}')
