"""A document's metadata as JSON, in which a date is `{"date": "1901-02-03"}`."""

import json
from collections.abc import Mapping
from datetime import date, datetime

from firth.text._document import Scalar, Value


def _decode_date(record: dict[str, str]) -> date:
    text = record["date"]
    return datetime.fromisoformat(text) if "T" in text else date.fromisoformat(text)


_encoder = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=lambda d: {"date": d.isoformat()})
_decoder = json.JSONDecoder(object_hook=_decode_date)


def encode(metadata: Mapping[str, Value]) -> str:
    return _encoder.encode(list(metadata.items())) if metadata else ""


def decode(text: str) -> dict[str, Value]:
    return dict(_decoder.decode(text)) if text else {}


def decode_values(text: str) -> list[Scalar]:
    return list(_decoder.decode(text))
