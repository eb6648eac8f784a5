"""Reading ROS parameter files and KEY=VALUE pairs without ROS."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from depthface_ros.config.yaml_files import MAX_DEPTH, parse_yaml, read_yaml
from depthface_ros.errors import ConfigError
from depthface_ros.names import NODE_NAME

_MARKER = 'ros__parameters'


def flattened(tree: Mapping[str, Any], prefix: str = '') -> dict[str, Any]:
    if prefix.count('.') > MAX_DEPTH:
        raise ConfigError(f'{prefix} is nested past the limit of {MAX_DEPTH} levels')
    flat: dict[str, Any] = {}
    for key, value in tree.items():
        if isinstance(value, Mapping):
            flat.update(flattened(value, f'{prefix}{key}.'))
        else:
            flat[f'{prefix}{key}'] = value
    return flat


def parse_assignment(text: str) -> tuple[str, Any]:
    name, equals, value = text.replace(':=', '=', 1).partition('=')
    if not equals:
        raise ConfigError(f'expected KEY=VALUE, as in head_size.max_m=0.3, but got {text!r}')
    source = f'the value of {name}'
    return name.strip(), parse_yaml(os.fsencode(value), source) if value.strip() else ''


def read_parameter_file(path: Path) -> dict[str, Any]:
    """The values that the node would take from the file, by dotted name."""
    sections = list(_sections(read_yaml(path), '', path))
    wildcards = {node for node, _ in sections if node.endswith('*')}
    named = {node for node, _ in sections} - wildcards
    ours = {node for node in named if node.split('/')[-1] == NODE_NAME}
    if not ours and not wildcards:
        ours = named
    if len({node.removeprefix('/**') for node in ours}) > 1 or len(wildcards - {'/**'}) > 1:
        raise ConfigError(f'{path} has parameters for several nodes '
                          f'({", ".join(sorted(ours | wildcards))}); keep one')
    return {name: value for node, values in sections if node in wildcards | ours
            for name, value in flattened(values).items()}


def _sections(tree: Any, node: str, path: Path) -> Iterator[tuple[str, Mapping[str, Any]]]:
    if not isinstance(tree, Mapping):
        where = f'{node.strip("/")} is not under' if node else 'found no'
        raise ConfigError(f'{path}: {where} "{_MARKER}:". A parameter file starts with "/**:", '
                          f'then "{_MARKER}:" indented below it, then the parameters below that')
    for key, value in tree.items():
        if key != _MARKER:
            yield from _sections(value, f'{node}/{str(key).strip("/")}', path)
        elif isinstance(value or {}, Mapping):
            yield node, value or {}
        else:
            raise ConfigError(f'{path}: "{_MARKER}:" must hold lines of "name: value"')
