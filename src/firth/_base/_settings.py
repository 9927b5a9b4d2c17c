"""Frozen settings that go to JSON and back, and the checks that settings and arguments share."""

import math
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, fields
from typing import Any, ClassVar, Self

from firth._base._errors import InputError

# Every subclass of Settings that has been imported, by the name that stores know it by.
_KINDS: dict[str, type["Settings"]] = {}


@dataclass(frozen=True)
class Settings:
    """The base of contexts, steps, measures, rankers and methods.

    A subclass is a frozen dataclass that checks its fields in `__post_init__`. If users can choose it, it declares
    `_spec`, its name on the command line. The names of the class and its fields are written into stores.
    """

    _spec: ClassVar[str]

    def __init_subclass__(cls) -> None:
        _KINDS[cls.__name__] = cls

    @classmethod
    def spec_name(cls) -> str:
        """Return the name by which users choose this kind."""
        return cls._spec

    @classmethod
    def kinds(cls) -> list[type[Self]]:
        """Return the subclasses that users can choose, among the modules imported; or, with none, this class."""
        family = [kind for kind in _KINDS.values() if issubclass(kind, cls)]
        return [kind for kind in family if "_spec" in vars(kind)] or [cls]

    def to_record(self) -> dict[str, Any]:
        """Return the class's name, as `kind`, and every field, ready for JSON."""
        return {"kind": type(self).__name__} | {field.name: getattr(self, field.name) for field in fields(self)}

    @classmethod
    def from_record(cls, record: object) -> Self:
        """Return the settings that `to_record` described. They must be of one of this class's kinds."""
        kinds = {kind.__name__: kind for kind in cls.kinds()}
        if not isinstance(record, Mapping) or str(record.get("kind")) not in kinds:
            raise InputError(f'Expected settings whose "kind" is one of {", ".join(kinds)}, not {record!r}.')
        kind = kinds[record["kind"]]
        values = {name: value for name, value in record.items() if name != "kind"}
        try:
            return kind(**values)
        except TypeError as error:
            names = ", ".join(field.name for field in fields(kind))
            raise InputError(f"The settings of {kind.__name__} are {names}; got {values}.") from error

    def set_field(self, name: str, value: object) -> None:
        """Put a field in its standard form. This is only for `__post_init__`, since settings are frozen."""
        object.__setattr__(self, name, value)

    def check_number(
        self, name: str, low: float, high: float = math.inf, *, whole: bool = False, optional: bool = False
    ) -> None:
        """Require a field to be a number in this range, or None if it is `optional`."""
        value = getattr(self, name)
        if not (optional and value is None):
            self.set_field(name, checked_number(f"{type(self).__name__}'s {name}", value, low, high, whole=whole))

    def check_choice(self, name: str, choices: Collection[object]) -> None:
        """Require a field to be one of the choices."""
        value = getattr(self, name)
        if value not in choices:
            listed = ", ".join(map(repr, choices))
            raise InputError(f"{type(self).__name__}'s {name} must be one of {listed}, not {value!r}.")

    def check_flags(self, *names: str) -> None:
        """Require each of these fields to be true or false."""
        for name in names:
            self.check_choice(name, (False, True))
            self.set_field(name, bool(getattr(self, name)))

    def check_words(self, name: str) -> None:
        """Require a field to be None, or one or more strings, which become a tuple."""
        self.set_field(name, checked_words(f"{type(self).__name__}'s {name}", getattr(self, name)))


def checked_words(name: str, value: Any) -> tuple[str, ...] | None:
    """Return one or more strings as a tuple, and None as it is. An error calls the value by `name`."""
    if value is None:
        return None
    words = tuple(value) if isinstance(value, Iterable) and not isinstance(value, str) else (value,)
    if not words or not all(isinstance(word, str) for word in words):
        raise InputError(f"{name} must be one or more strings, not {value!r}.")
    return words


def checked_count(value: object) -> int:
    """Return `value` as a plain int, if it is a whole number from 1 up."""
    count: int = checked_number("A count", value, 1, whole=True)
    return count


def checked_number(name: str, value: Any, low: float, high: float = math.inf, *, whole: bool = False) -> Any:
    """Return `value` as a plain int or float, if it is finite and in range. An error calls it by `name`."""
    is_number = hasattr(value, "__index__" if whole else "__float__") and not isinstance(value, bool)
    if not is_number or not low <= value <= high or value == math.inf:
        noun = "whole number" if whole else "number"
        span = f"from {low:,} up" if high == math.inf else f"from {low:,} to {high:,}"
        raise InputError(f"{name} must be a {noun} {span}, not {value!r}.")
    return int(value) if whole else float(value)
