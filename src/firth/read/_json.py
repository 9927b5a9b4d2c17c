"""JSON Lines and JSON arrays, one record at a time."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, Self

import orjson

from firth._base._errors import InputError
from firth._base._report import plural
from firth.read._decode import text_blocks, text_lines
from firth.read._options import Options, note_missing_ids
from firth.read._records import (
    ID_NAMES,
    MAX_NESTING,
    TEXT_NAMES,
    Record,
    RecordLayout,
    flat_document,
    flatten,
    uniform_documents,
)
from firth.read._source import InputFile
from firth.read._table import column_key
from firth.read._values import looks_like_date
from firth.text._document import Document

_SAMPLE_RECORDS = 50
_RECORDS_AT_ONCE = 128
# An array, or an object spread over lines, whatever the file's suffix says.
_NOT_LINES = re.compile(r"\s*(\[|\{[ \t]*\n)")
_BETWEEN = re.compile(r"[\s,]*")


class _Written(float):
    """A number that remembers its spelling, so that the ids 1.1 and 1.10 stay distinct."""

    spelling: str

    def __new__(cls, spelling: str) -> Self:
        number = super().__new__(cls, spelling)
        number.spelling = spelling
        return number


# Slower than orjson, but it takes what Python and JavaScript write: NaN, huge integers and lone surrogates.
_TOLERANT = json.JSONDecoder(parse_float=_Written, strict=False)


def _invalid(source: InputFile, error: Exception, line: int) -> InputError:
    if isinstance(error, RecursionError):
        return source.error(f"is nested over {MAX_NESTING} deep, which is the limit.", line)
    cause = getattr(error, "msg", str(error)).removesuffix(" at").removesuffix(" starting")
    return source.error(f"is not valid JSON ({cause}). Mend it, or name another format with --kind.", line)


def streamed_values(source: InputFile) -> Iterator[tuple[int, Any]]:
    """The items of top-level arrays, and any other top-level values, each with its line."""
    blocks = text_blocks(source)
    buffer, position, line = "", 0, 1
    in_array = finished = False
    while True:
        gap = _BETWEEN.match(buffer, position)
        assert gap
        line += gap[0].count("\n")
        position = gap.end()
        if buffer.startswith("]" if in_array else "[", position):
            in_array = not in_array
            position += 1
            continue
        if position < len(buffer):
            try:
                value, end = _TOLERANT.raw_decode(buffer, position)
            except json.JSONDecodeError as error:
                cut_short = error.msg.startswith("Unterminated") or len(buffer) - error.pos < 16
                if finished or not cut_short:
                    raise _invalid(source, error, line + buffer.count("\n", position, error.pos)) from None
            except (RecursionError, ValueError) as error:
                raise _invalid(source, error, line) from None
            else:
                yield line, value
                line += buffer.count("\n", position, end)
                position = end
                continue
        elif finished:
            if in_array:
                raise source.error("ends before its closing ]. It may have been cut short.", line)
            return
        # Doubling the buffer keeps the cost of parsing a long record again linear.
        pieces = [buffer[position:]]
        source.check_size(wanted := len(pieces[0]), line)
        while wanted >= 0 and not finished:
            block = next(blocks, None)
            finished = block is None
            pieces.append(block or "")
            wanted -= len(pieces[-1])
        buffer, position = "".join(pieces), 0


def _is_rounded(value: Any, ids: Sequence[str]) -> bool:
    """Whether orjson has made a float of an id, or of an integer of over 64 bits."""
    if type(value) is not dict or float not in map(type, value.values()):
        return False
    return any(type(item) is float and (abs(item) >= 1 << 63 or column_key(key) in ids) for key, item in value.items())


def _line_values(source: InputFile, options: Options) -> Iterator[tuple[int, Any]]:
    ids = [column_key(options.id_column)] if options.id_column else ID_NAMES
    for number, line in enumerate(text_lines(source), 1):
        if not line or line.isspace():
            continue
        try:
            value = orjson.loads(line)
            exact = not _is_rounded(value, ids)
        except orjson.JSONDecodeError:
            exact = False
        if not exact:
            try:
                value = _TOLERANT.decode(line.strip().removesuffix(","))
            except (RecursionError, ValueError) as error:
                raise _invalid(source, error, number) from None
        yield number, value


def _unwrapped(values: Iterator[tuple[int, Any]], options: Options) -> Iterator[tuple[int, Any]]:
    """Exports often put their records under one key of a single object: `{"data": [...]}`."""
    start = list(islice(values, 2))
    if len(start) == 1 and isinstance(wrapper := start[0][1], dict):
        lists = [v for v in wrapper.values() if isinstance(v, list) and v and isinstance(v[0], dict)]
        wanted = {name.partition(".")[0] for name in options.text_columns} or set(TEXT_NAMES)
        if len(lists) == 1 and not wanted & {key.strip().lower() for key in wrapper}:
            return ((start[0][0], value) for value in lists[0])
    return chain(start, values)


def _records(source: InputFile, values: Iterable[tuple[int, Any]]) -> Iterator[tuple[int, Record]]:
    for line, value in values:
        if not isinstance(value, dict | str):
            raise source.error('each record must be a string or an object such as {"text": "..."}.', line)
        try:
            yield line, {"text": value} if isinstance(value, str) else flatten(value)
        except InputError as error:
            raise source.error(str(error), line) from None


def _documents(source: InputFile, stem: str, options: Options, values: Iterator[tuple[int, Any]]) -> Iterator[Document]:
    values = _unwrapped(values, options)
    opening = list(islice(values, _SAMPLE_RECORDS))
    if not (sample := [record for _, record in _records(source, opening)]):
        return
    columns = list(dict.fromkeys(name for record in sample for name in record))
    layout = options.layout(source, columns, sample)
    for name in columns:
        if name not in layout.used:
            _note_unread_dates(source, name, [flat_document({name: r.get(name)}, layout) for r in sample])
    count = no_id = 0
    textless: list[int] = []
    for group in _groups(chain(opening, values)):
        uniform = uniform_documents([value for _, value in group], layout)
        for document in uniform or _one_by_one(source, group, layout, textless):
            count += 1
            if document.id is None:
                document.id = f"{stem}:{count}"
                no_id += 1
            yield document
    note_missing_ids(source, layout, no_id)
    if textless:
        names = " or ".join(map(repr, layout.fields.values()))
        source.note(f"{plural(len(textless), 'record')} had no {names}, and so no text to index.")


def _groups(values: Iterator[tuple[int, Any]]) -> Iterator[list[tuple[int, Any]]]:
    """What comes before a fault is given before the fault is raised."""
    while True:
        group: list[tuple[int, Any]] = []
        try:
            group.extend(islice(values, _RECORDS_AT_ONCE))
        except InputError:
            yield group
            raise
        if not group:
            return
        yield group


def _one_by_one(
    source: InputFile, group: list[tuple[int, Any]], layout: RecordLayout, textless: list[int]
) -> Iterator[Document]:
    """Adds the lines of records with no text to `textless`."""
    for line, record in _records(source, group):
        try:
            document = flat_document(record, layout)
        except InputError as error:
            raise source.error(str(error), line) from None
        if layout.id and isinstance(number := record.get(layout.id), _Written) and not number.is_integer():
            document.id = number.spelling
        if all(record.get(column) is None for column in layout.fields.values()):
            textless.append(line)
        yield document


def _note_unread_dates(source: InputFile, name: str, sample: list[Document]) -> None:
    for document in sample:
        if isinstance(value := document.metadata.get(name), str) and looks_like_date(value):
            source.note(f"dates like {value} in {name!r} are kept as text. Write them as YYYY-MM-DD.")
            return


def read_json_lines(source: InputFile, stem: str, options: Options) -> Iterator[Document]:
    if _NOT_LINES.match(next(text_blocks(source))):
        return read_json(source, stem, options)
    return _documents(source, stem, options, _line_values(source, options))


def read_json(source: InputFile, stem: str, options: Options) -> Iterator[Document]:
    return _documents(source, stem, options, streamed_values(source))
