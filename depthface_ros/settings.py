"""Settings dataclasses: the one source of parameters, their checks and their documentation."""

import dataclasses
import typing
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

from depthface_ros.errors import ConfigError

T = TypeVar('T')

_KIND_NAMES = {bool: 'true or false', int: 'a whole number', float: 'a number', str: 'text'}


def setting(default: T, doc: str, low: float | None = None, high: float | None = None, *,
            choices: tuple[str, ...] = ()) -> T:
    """Declare a field of a settings dataclass. `low` and `high` are inclusive."""
    limits = None if low is None or high is None else (low, high)
    return dataclasses.field(default=default,
                             metadata={'doc': doc, 'limits': limits, 'choices': choices})


def require_order(settings: object, low: str, high: str) -> None:
    """For `__post_init__`: refuse a lower limit above its upper limit."""
    if getattr(settings, low) > getattr(settings, high):
        raise ConfigError(f'{low} ({getattr(settings, low)}) must not be above '
                          f'{high} ({getattr(settings, high)})')


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: type
    is_list: bool
    default: Any
    doc: str = ''
    limits: tuple[float, float] | None = None
    choices: tuple[str, ...] = ()

    @property
    def allowed(self) -> str:
        text = ', '.join(self.choices) or _KIND_NAMES[self.kind]
        if self.limits:
            text += f' from {self.limits[0]:g} to {self.limits[1]:g}'
        return f'a list of: {text}' if self.is_list else text

    def checked(self, value: Any) -> Any:
        """The value in this parameter's own type, from any way that people write it."""
        if not self.is_list:
            return self._checked_item(value)
        if isinstance(value, str):
            value = [item.strip() for item in value.split(',')]
        elif not isinstance(value, list | tuple):
            value = [] if value is None else [value]
        # A ROS parameter file cannot hold an empty list, so these spell it.
        if [str(item).lower() for item in value] in (['none'], ['']):
            return ()
        return tuple(self._checked_item(item) for item in value)

    def _checked_item(self, given: Any) -> Any:
        error = ConfigError(f'{self.name} is {given!r}, but must be {self.allowed}')
        value: Any = given
        if self.kind in (int, float) and not isinstance(given, bool):
            try:
                value = float(given)
            except (TypeError, ValueError, OverflowError):
                raise error from None
            if self.kind is int and value.is_integer():
                value = int(value)
        if type(given) is int and str(given) in self.choices:
            value = str(given)
        is_kind = type(value) is self.kind
        if (not is_kind or (self.limits and not self.limits[0] <= value <= self.limits[1])
                or (self.choices and value not in self.choices)):
            raise error
        return value


@cache
def parameters_of(settings_type: type, block: str) -> Mapping[str, Parameter]:
    """A settings dataclass's parameters, by field name."""
    hints = typing.get_type_hints(settings_type)
    parameters = {}
    for field in dataclasses.fields(settings_type):
        is_list = typing.get_origin(hints[field.name]) is tuple
        kind = typing.get_args(hints[field.name])[0] if is_list else hints[field.name]
        name = f'{block}.{field.name}' if block else field.name
        if kind not in _KIND_NAMES or field.default is dataclasses.MISSING:
            raise ConfigError(f'{name} must be a bool, int, float, str or a tuple of one of them, '
                              'and have a default')
        parameters[field.name] = Parameter(name, kind, is_list, field.default, **field.metadata)
    return parameters
