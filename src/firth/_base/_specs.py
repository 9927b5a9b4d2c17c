"""Settings in a few characters: `window:5,taper,within=sentence`."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import MISSING, Field, fields, replace
from typing import Any, TypeVar

from firth._base._errors import InputError
from firth._base._settings import Settings

Kind = TypeVar("Kind", bound=Settings)

_WORDS = {"none": None, "true": True, "yes": True, "false": False, "no": False}


def parse_spec(spec: str, kinds: Iterable[type[Kind]], what: str, like: Iterable[Settings] = ()) -> Kind:
    """A name; then, after a colon, the first setting's value, flags, and `name=value`. A list is `a+b`.

    If one of `like` is of the same kind, it supplies the settings that are not given.
    """
    by_name = {kind._spec: kind for kind in kinds}
    name, _, rest = (piece.strip() for piece in str(spec).partition(":"))
    if not (kind := by_name.get(name.lower().replace("_", "-"))):
        raise InputError(f"There is no {what} {name!r}. Choose from: {', '.join(by_name)}.")
    settings, given = {field.name: field for field in fields(kind)}, {}
    for at, part in enumerate(filter(str.strip, rest.split(","))):
        key, has_value, text = (piece.strip() for piece in part.partition("="))
        field = settings.get(key.lower().replace("-", "_"))
        if not has_value and field and field.type is bool:
            text = "true"
        elif not has_value:
            field, text = None if at else next(iter(settings.values()), None), key
        if not field or field.name in given:
            raise InputError(f"Cannot read {part.strip()!r} in {spec!r}. The form is {usage(kind)}")
        given[field.name] = _value(text, field)
    if any(field.default is MISSING and field.name not in given for field in settings.values()):
        raise InputError(f"{spec!r} needs a value. The form is {usage(kind)}")
    return next((replace(old, **given) for old in like if type(old) is kind), None) or kind(**given)


def _value(text: str, field: Field[Any]) -> object:
    if "Sequence" in str(field.type) and text.lower() != "none":
        return [_scalar(part.strip()) for part in text.split("+")]
    return text if field.type in (str, str | None) and text.lower() != "none" else _scalar(text)


def _scalar(text: str) -> object:
    for number in (int, float):
        with suppress(ValueError):
            return number(text)
    return _WORDS.get(text.lower(), text)


def usage(kind: type[Settings]) -> str:
    """The spec with every setting at its default. A flag that is off stands in brackets."""
    parts = []
    for at, field in enumerate(fields(kind)):
        name = field.name.replace("_", "-")
        if field.default is False:
            parts.append(f"[{name}]")
        elif at == 0 and field.default is not True:
            parts.append(name.upper())
        else:
            parts.append(f"{name}={str(field.default).lower()}")
    return kind._spec + ":" * bool(parts) + ",".join(parts)


def summary(kind: type[Settings]) -> str:
    return (kind.__doc__ or "").partition("\n")[0].replace("`", "")
