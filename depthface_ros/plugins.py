"""Finding detectors, segmenters and filters through entry points."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.metadata import entry_points
from typing import ClassVar, Generic, TypeVar

from depthface_ros.errors import ConfigError

S = TypeVar('S', covariant=True)

KINDS = ('detectors', 'segmenters', 'filters')


@dataclass(frozen=True)
class NoSettings:
    pass


class Plugin(Generic[S]):
    """A plugin names its frozen settings dataclass, and is built from an instance of it."""

    Settings: ClassVar[type] = NoSettings

    def __init__(self, settings: S) -> None:
        self.settings = settings


@cache
def installed(kind: str) -> Mapping[str, type[Plugin[object]]]:
    found: dict[str, type[Plugin[object]]] = {}
    for entry in sorted(entry_points(group=f'depthface_ros.{kind}'), key=lambda e: e.name):
        try:
            plugin = entry.load()
        except Exception as error:
            raise ConfigError(f'the plugin {entry.name} ({entry.value}) failed to load: {error!r}. '
                              'Mend or uninstall its package.') from error
        if not (isinstance(plugin, type) and issubclass(plugin, Plugin)):
            raise ConfigError(f'{entry.value} is not a Detector, Segmenter or Filter subclass')
        if found.setdefault(entry.name, plugin) is not plugin:
            raise ConfigError(f'two installed {kind} are both named {entry.name}')
    if not found:
        raise ConfigError(f'no {kind} are registered: install depthface_ros with pip or colcon')
    return found
