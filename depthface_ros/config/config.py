"""A whole, validated set of parameters."""

import difflib
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from depthface_ros import plugins
from depthface_ros.config.core_settings import (
    InputSettings,
    NodeSettings,
    PipelineSettings,
    TrackingSettings,
)
from depthface_ros.config.parameter_file import flattened, read_parameter_file
from depthface_ros.errors import ConfigError
from depthface_ros.rgbd.noise import SensorNoise
from depthface_ros.settings import Parameter, parameters_of

S = TypeVar('S')

# These belong to ROS, and turn up in the node's parameter files.
_ROS_PARAMETERS = ('use_sim_time', 'start_type_description_service', 'qos_overrides')


def belongs_to_ros(name: str) -> bool:
    return name.split('.')[0] in _ROS_PARAMETERS


@cache
def blocks() -> Mapping[str, type]:
    """The settings dataclass for each block of the parameter file; '' is the top level."""
    found: dict[str, type] = {'': PipelineSettings, 'sensor': SensorNoise,
                              'tracking': TrackingSettings, 'input': InputSettings,
                              'node': NodeSettings}
    for kind in plugins.KINDS:
        for name, plugin in plugins.installed(kind).items():
            if name in found:
                raise ConfigError(f'the plugin name {name} is taken by another block of parameters')
            found[name] = plugin.Settings
    return found


@cache
def all_parameters() -> Mapping[str, Parameter]:
    found = {parameter.name: parameter for block, settings_type in blocks().items()
             for parameter in parameters_of(settings_type, block).values()}
    for name, kind in zip(('detector', 'segmenter', 'filters'), plugins.KINDS, strict=True):
        found[name] = replace(found[name], choices=tuple(plugins.installed(kind)))
    return found


class Config(Mapping[str, Any]):
    """Every parameter by its dotted name. Built from the values that differ from the defaults."""

    def __init__(self, values: Mapping[str, Any] | None = None) -> None:
        parameters = all_parameters()
        self._values = {name: parameter.default for name, parameter in parameters.items()}
        for name, value in flattened(values or {}).items():
            if name in parameters:
                self._values[name] = parameters[name].checked(value)
            elif not belongs_to_ros(name) and not (name in blocks() and value is None):
                raise ConfigError(_unknown_parameter(name))
        self._settings = {block: self._build(block) for block in blocks()}
        self.pipeline = self._core('', PipelineSettings)
        self.sensor = self._core('sensor', SensorNoise)
        self.tracking = self._core('tracking', TrackingSettings)
        self.input = self._core('input', InputSettings)
        self.node = self._core('node', NodeSettings)

    @classmethod
    def from_file(cls, path: str | Path) -> 'Config':
        """Read the node's own parameter file."""
        values = read_parameter_file(Path(path))
        try:
            return cls(values)
        except ConfigError as error:
            raise ConfigError(f'{path}: {error}') from None

    def updated(self, changes: Mapping[str, Any]) -> 'Config':
        return Config({**self._values, **flattened(changes)})

    def settings(self, block: str) -> object:
        return self._settings[block]

    def _core(self, block: str, settings_type: type[S]) -> S:
        settings = self._settings[block]
        assert isinstance(settings, settings_type)
        return settings

    def _build(self, block: str) -> object:
        settings_type = blocks()[block]
        fields = parameters_of(settings_type, block)
        try:
            return settings_type(**{field: self._values[p.name] for field, p in fields.items()})
        except ValueError as error:
            raise ConfigError(f'{block}.{error}' if block else str(error)) from None

    def __getitem__(self, name: str) -> Any:
        return self._values[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)


def _unknown_parameter(name: str) -> str:
    known = list(all_parameters())
    block = name.split('.')[0]
    choices = [other for other in known if other.startswith(f'{block}.')] or [
        *(other for other in known if '.' not in other), *(f'{b}.*' for b in blocks() if b)]
    close = difflib.get_close_matches(name, known, n=1)
    hint = f' Did you mean {close[0]}?' if close else ''
    return f'unknown parameter {name}.{hint} Valid here: {", ".join(choices)}'
