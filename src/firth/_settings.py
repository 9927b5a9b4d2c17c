"""Frozen settings that go to JSON and back."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, fields
from typing import Any, ClassVar, Self

from firth._errors import InputError


@dataclass(frozen=True)
class Settings:
    _by_name: ClassVar[dict[str, type["Settings"]]] = {}

    def __init_subclass__(cls) -> None:
        Settings._by_name[cls.__name__] = cls

    def _to_record(self) -> dict[str, Any]:
        return {"kind": type(self).__name__} | {f.name: getattr(self, f.name) for f in fields(self)}

    @classmethod
    def _from_record(cls, record: object) -> Self:
        kinds = {n: k for n, k in Settings._by_name.items() if issubclass(k, cls) and not k.__subclasses__()}
        if not isinstance(record, Mapping) or str(record.get("kind")) not in kinds:
            raise InputError(f'Expected settings whose "kind" is one of {", ".join(kinds)}, not {record!r}.')
        kind = kinds[record["kind"]]
        values = {name: value for name, value in record.items() if name != "kind"}
        try:
            return kind(**values)
        except TypeError as error:
            names = ", ".join(field.name for field in fields(kind))
            raise InputError(f"The settings of {kind.__name__} are {names}; got {values}.") from error

    def _set(self, name: str, value: object) -> None:
        object.__setattr__(self, name, value)

    def _check_number(
        self, name: str, low: float, high: float = math.inf, *, whole: bool = False, optional: bool = False
    ) -> None:
        if not (optional and getattr(self, name) is None):
            label = f"{type(self).__name__}'s {name}"
            self._set(name, checked_number(label, getattr(self, name), low, high, whole=whole))

    def _check_choice(self, name: str, choices: Collection[object]) -> None:
        if (value := getattr(self, name)) not in choices:
            listed = ", ".join(map(repr, choices))
            raise InputError(f"{type(self).__name__}'s {name} must be one of {listed}, not {value!r}.")


def checked_number(name: str, value: Any, low: float, high: float = math.inf, *, whole: bool = False) -> Any:
    """`value` as a plain int or float, if it is in range."""
    is_number = hasattr(value, "__index__" if whole else "__float__") and not isinstance(value, bool)
    if not is_number or not low <= value <= high or value == math.inf:
        span = f"from {low:,} up" if high == math.inf else f"from {low:,} to {high:,}"
        raise InputError(f"{name} must be a {'whole ' * whole}number {span}, not {value!r}.")
    return int(value) if whole else float(value)
