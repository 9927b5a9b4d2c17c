"""Specs: settings written in a few characters, as in `window:5,taper,within=sentence`.

A spec is a kind's name and then, after a colon and between commas, the first setting's value, any flags, and any
settings as `name=value`. A setting that is annotated as a `Sequence` is written `a+b`.
"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import MISSING, Field, fields, replace
from typing import Any, TypeVar

from firth._base._errors import InputError
from firth._base._settings import Settings

Kind = TypeVar("Kind", bound=Settings)

_KEYWORDS = {"none": None, "true": True, "yes": True, "false": False, "no": False}


def parse_spec(spec: str, kinds: Iterable[type[Kind]], what: str, like: Iterable[Settings] = ()) -> Kind:
    """Return the settings that a spec describes, which are of one of the `kinds`. An error calls those `what`.

    If one of `like` is of the same kind, it supplies the settings that are not given.
    """
    by_name = {kind.spec_name(): kind for kind in kinds}
    name, _, rest = str(spec).partition(":")
    name = name.strip()
    kind = by_name.get(name.lower().replace("_", "-"))
    if not kind:
        raise InputError(f"There is no {what} {name!r}. Choose from: {', '.join(by_name)}.")
    values = {}
    parts = [part.strip() for part in rest.split(",") if part.strip()]
    for place, part in enumerate(parts):
        field, text = _field_and_text(kind, part, is_first=place == 0)
        if not field or field.name in values:
            raise InputError(f"Cannot read {part!r} in {spec!r}. The form is {usage(kind)}")
        values[field.name] = _value(text, field)
    if any(field.default is MISSING and field.name not in values for field in fields(kind)):
        raise InputError(f"{spec!r} needs a value. The form is {usage(kind)}")
    for model in like:
        if type(model) is kind:
            return replace(model, **values)
    return kind(**values)


def _field_and_text(kind: type[Settings], part: str, *, is_first: bool) -> tuple[Field[Any] | None, str]:
    """Return the field that one part of a spec sets, if any, and the text of its value."""
    name, equals_sign, text = part.partition("=")
    by_name = {field.name: field for field in fields(kind)}
    field = by_name.get(name.strip().lower().replace("-", "_"))
    if equals_sign:
        return field, text.strip()
    if field and field.type is bool:
        return field, "true"
    if is_first and by_name:
        return _in_order(kind)[0], part
    return None, part


def _in_order(kind: type[Settings]) -> list[Field[Any]]:
    """Return the fields as the constructor takes them: those that are keyword-only come last."""
    return sorted(fields(kind), key=lambda field: field.kw_only is True)


def _value(text: str, field: Field[Any]) -> object:
    if text.lower() == "none":
        return None
    if "Sequence" in str(field.type):
        return [_scalar(part.strip()) for part in text.split("+")]
    return text if field.type in (str, str | None) else _scalar(text)


def _scalar(text: str) -> object:
    for number in (int, float):
        with suppress(ValueError):
            return number(text)
    return _KEYWORDS.get(text.lower(), text)


def usage(kind: type[Settings]) -> str:
    """Return the kind's spec with each setting at its default, as in `window:SIZE=5,[taper]`.

    The setting whose name may be left out is in capitals, and a flag that is off stands in brackets.
    """
    parts = []
    for place, field in enumerate(_in_order(kind)):
        name = field.name.replace("_", "-")
        if place == 0 and not isinstance(field.default, bool):
            name = name.upper()
        if field.default is False:
            parts.append(f"[{name}]")
        elif field.default is MISSING:
            parts.append(name)
        else:
            defaults = field.default if isinstance(field.default, tuple) else [field.default]
            parts.append(f"{name}={'+'.join(map(str, defaults)).lower()}")
    return f"{kind.spec_name()}:{','.join(parts)}" if parts else kind.spec_name()


def summary(kind: type[Settings]) -> str:
    """Return the first line of the kind's docstring, as plain text for help."""
    return (kind.__doc__ or "").partition("\n")[0].replace("`", "")
