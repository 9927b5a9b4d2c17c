"""A document's metadata as JSON: a list of pairs of a name and a value, in which a date is `{"date": "1901-02-03"}`."""

import json
from collections.abc import Mapping
from datetime import date, datetime

from firth.text._document import Scalar, Value


def _encode_date(moment: date) -> dict[str, str]:
    return {"date": moment.isoformat()}


def _decode_date(record: dict[str, str]) -> date:
    text = record["date"]
    return datetime.fromisoformat(text) if "T" in text else date.fromisoformat(text)


_encoder = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=_encode_date)
_decoder = json.JSONDecoder(object_hook=_decode_date)


def encode(metadata: Mapping[str, Value]) -> str:
    """Return the metadata as it is stored, which is an empty string if there is none."""
    return _encoder.encode(list(metadata.items())) if metadata else ""


def decode(text: str) -> dict[str, Value]:
    """Return the metadata that `encode` gave this text for."""
    return dict(_decoder.decode(text)) if text else {}


def decode_values(text: str) -> list[Scalar]:
    """Return the values in a JSON list, with its dates as dates."""
    return list(_decoder.decode(text))
