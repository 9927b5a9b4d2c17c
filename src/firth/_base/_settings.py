"""Frozen settings that go to JSON and back."""

import math
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, fields
from typing import Any, ClassVar, Self

from firth._base._errors import InputError


@dataclass(frozen=True)
class Settings:
    """A kind that users can choose has a `_spec`, its name on the command line."""

    _spec: ClassVar[str]
    _by_name: ClassVar[dict[str, type["Settings"]]] = {}

    def __init_subclass__(cls) -> None:
        Settings._by_name[cls.__name__] = cls

    @classmethod
    def spec_name(cls) -> str:
        """Return the name by which users choose this kind."""
        return cls._spec

    def to_record(self) -> dict[str, Any]:
        return {"kind": type(self).__name__} | {f.name: getattr(self, f.name) for f in fields(self)}

    @classmethod
    def kinds(cls) -> list[type[Self]]:
        """Those whose modules have been imported."""
        family = [kind for kind in Settings._by_name.values() if issubclass(kind, cls)]
        return [kind for kind in family if "_spec" in vars(kind)] or [cls]

    @classmethod
    def from_record(cls, record: object) -> Self:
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
        object.__setattr__(self, name, value)

    def check_number(
        self, name: str, low: float, high: float = math.inf, *, whole: bool = False, optional: bool = False
    ) -> None:
        if not (optional and getattr(self, name) is None):
            label = f"{type(self).__name__}'s {name}"
            self.set_field(name, checked_number(label, getattr(self, name), low, high, whole=whole))

    def check_choice(self, name: str, choices: Collection[object]) -> None:
        if (value := getattr(self, name)) not in choices:
            listed = ", ".join(map(repr, choices))
            raise InputError(f"{type(self).__name__}'s {name} must be one of {listed}, not {value!r}.")

    def check_flags(self, *names: str) -> None:
        for name in names:
            self.check_choice(name, (False, True))
            self.set_field(name, bool(getattr(self, name)))

    def check_words(self, name: str) -> None:
        self.set_field(name, checked_words(f"{type(self).__name__}'s {name}", getattr(self, name)))


def checked_words(name: str, value: Any) -> tuple[str, ...] | None:
    """None, or one or more strings."""
    if value is None:
        return None
    words = tuple(value) if isinstance(value, Iterable) and not isinstance(value, str) else (value,)
    if not words or not all(isinstance(word, str) for word in words):
        raise InputError(f"{name} must be one or more strings, not {value!r}.")
    return words


def checked_count(value: object) -> int:
    count: int = checked_number("A count", value, 1, whole=True)
    return count


def checked_number(name: str, value: Any, low: float, high: float = math.inf, *, whole: bool = False) -> Any:
    """`value` as a plain int or float, if it is in range."""
    is_number = hasattr(value, "__index__" if whole else "__float__") and not isinstance(value, bool)
    if not is_number or not low <= value <= high or value == math.inf:
        span = f"from {low:,} up" if high == math.inf else f"from {low:,} to {high:,}"
        raise InputError(f"{name} must be a {'whole ' * whole}number {span}, not {value!r}.")
    return int(value) if whole else float(value)
