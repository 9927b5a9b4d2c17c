"""JSON Lines and JSON arrays, one record at a time."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, Self

import orjson

from firth._base._errors import InputError
from firth._base._report import plural
from firth.read import _roles as roles
from firth.read._decode import text_blocks, text_lines
from firth.read._options import Options, note_missing_ids
from firth.read._records import (
    MAX_NESTING,
    Record,
    RecordLayout,
    flat_document,
    flatten,
    uniform_documents,
)
from firth.read._roles import column_key
from firth.read._source import InputFile
from firth.text._document import Document
from firth.text._values import looks_like_date

# The line that a value starts on, and the value. There is one for every record, so it is a bare tuple.
LineValue = tuple[int, Any]

_SAMPLE_RECORDS = 50
_RECORDS_AT_ONCE = 128
# An array, or an object spread over lines, whatever the file's suffix says.
_NOT_LINES = re.compile(r"\s*(\[|\{[ \t]*\n)")
_SEPARATORS = re.compile(r"[\s,]*")
# A fault this near the end of the buffer may be only a word or an escape that the next block completes.
_LONGEST_TOKEN = 16


class _SpelledFloat(float):
    """A number that remembers its spelling, so that the ids 1.1 and 1.10 stay distinct."""

    spelling: str

    def __new__(cls, spelling: str) -> Self:
        number = super().__new__(cls, spelling)
        number.spelling = spelling
        return number


# Slower than orjson, but it takes what Python and JavaScript write: NaN, huge integers and lone surrogates.
_TOLERANT_DECODER = json.JSONDecoder(parse_float=_SpelledFloat, strict=False)


def read_json_lines(source: InputFile, stem: str, options: Options) -> Iterator[Document]:
    """Yield a document for each line. A file that is really an array, or is indented, is read as JSON."""
    if _NOT_LINES.match(next(text_blocks(source))):
        return read_json(source, stem, options)
    return _documents(source, stem, options, _line_values(source, options))


def read_json(source: InputFile, stem: str, options: Options) -> Iterator[Document]:
    """Yield a document for each record of an array, of a run of objects, or of one object around a list."""
    return _documents(source, stem, options, streamed_values(source))


def streamed_values(source: InputFile) -> Iterator[LineValue]:
    """Yield the items of top-level arrays, and any other top-level values, each after its line.

    The standard library parses each value, and this only steps from one to the next. ijson 3.6 would do both, but it
    refuses the NaN that `json.dump` writes for a missing number, and names no line in its errors. Its compiled parser
    also misreads half an emoji, as in a truncated tweet, and its other parser took 4 to 12 times as long as this.
    """
    blocks = text_blocks(source)
    buffer = ""
    position = 0
    line = 1
    is_in_array = False
    is_all_read = False
    while True:
        separators = _SEPARATORS.match(buffer, position)
        assert separators
        line += separators[0].count("\n")
        position = separators.end()
        if buffer.startswith("]" if is_in_array else "[", position):
            is_in_array = not is_in_array
            position += 1
            continue
        if position < len(buffer):
            try:
                value, end = _TOLERANT_DECODER.raw_decode(buffer, position)
            except json.JSONDecodeError as error:
                may_go_on = error.msg.startswith("Unterminated") or len(buffer) - error.pos < _LONGEST_TOKEN
                if is_all_read or not may_go_on:
                    raise _invalid_json(source, error, line + buffer.count("\n", position, error.pos)) from None
            except (RecursionError, ValueError) as error:
                raise _invalid_json(source, error, line) from None
            else:
                yield line, value
                line += buffer.count("\n", position, end)
                position = end
                continue
        elif is_all_read:
            if is_in_array:
                raise source.error("ends before its closing ]. It may have been cut short.", line)
            return
        source.check_size(len(buffer) - position, line)
        buffer, is_all_read = _doubled(buffer[position:], blocks)
        position = 0


def _doubled(text: str, blocks: Iterator[str]) -> tuple[str, bool]:
    """Return `text` with blocks added until it is over twice as long, and whether the blocks ran out.

    Doubling keeps the cost of parsing a long record again and again linear.
    """
    pieces = [text]
    added = 0
    for block in blocks:
        pieces.append(block)
        added += len(block)
        if added > len(text):
            return "".join(pieces), False
    return "".join(pieces), True


def _line_values(source: InputFile, options: Options) -> Iterator[LineValue]:
    """Yield the value on each line that is not blank."""
    id_names = [column_key(options.id_column)] if options.id_column else roles.ID.names
    for number, line in enumerate(text_lines(source), 1):
        if not line or line.isspace():
            continue
        try:
            value = orjson.loads(line)
            is_exact = not _is_rounded(value, id_names)
        except orjson.JSONDecodeError:
            is_exact = False
        if not is_exact:
            try:
                value = _TOLERANT_DECODER.decode(line.strip().removesuffix(","))
            except (RecursionError, ValueError) as error:
                raise _invalid_json(source, error, number) from None
        yield number, value


def _is_rounded(record: Any, id_names: Sequence[str]) -> bool:
    """Return whether orjson has made a float of an id, or of an integer of over 64 bits."""
    if type(record) is not dict or float not in map(type, record.values()):
        return False
    return any(
        type(value) is float and (abs(value) >= 1 << 63 or column_key(key) in id_names) for key, value in record.items()
    )


def _invalid_json(source: InputFile, error: Exception, line: int) -> InputError:
    if isinstance(error, RecursionError):
        return source.error(f"is nested over {MAX_NESTING} deep, which is the limit.", line)
    cause = getattr(error, "msg", str(error)).removesuffix(" at").removesuffix(" starting")
    return source.error(f"is not valid JSON ({cause}). Mend it, or name another format with --kind.", line)


def _documents(source: InputFile, stem: str, options: Options, values: Iterator[LineValue]) -> Iterator[Document]:
    """Yield a document for each value. The first few settle which keys hold the text and the id."""
    values = _unwrapped(values, options)
    opening = list(islice(values, _SAMPLE_RECORDS))
    sample = [record for _, record in _flat_records(source, opening)]
    if not sample:
        return
    columns = list(dict.fromkeys(name for record in sample for name in record))
    layout = options.layout(source, columns, sample)
    for column in columns:
        if column not in layout.used:
            _note_unread_dates(source, column, sample, layout)

    count = 0
    missing_ids = 0
    textless_lines: list[int] = []
    for group in _groups(chain(opening, values)):
        uniform = uniform_documents([value for _, value in group], layout)
        for document in uniform or _irregular_documents(source, group, layout, textless_lines):
            count += 1
            if document.id is None:
                document.id = f"{stem}:{count}"
                missing_ids += 1
            yield document
    note_missing_ids(source, layout, missing_ids)
    if textless_lines:
        names = " or ".join(map(repr, layout.fields.values()))
        source.note(f"{plural(len(textless_lines), 'record')} had no {names}, and so no text to index.")


def _unwrapped(values: Iterator[LineValue], options: Options) -> Iterator[LineValue]:
    """Return the records of an export that puts them in one object, as `{"data": [...]}`, or else the values."""
    first_two = list(islice(values, 2))
    if len(first_two) == 1 and isinstance(first_two[0][1], dict):
        line, wrapper = first_two[0]
        record_lists = [
            value for value in wrapper.values() if isinstance(value, list) and value and isinstance(value[0], dict)
        ]
        text_keys = {name.partition(".")[0] for name in options.text_columns} or set(roles.TEXT.names)
        has_text = any(key.strip().lower() in text_keys for key in wrapper)
        if len(record_lists) == 1 and not has_text:
            return ((line, record) for record in record_lists[0])
    return chain(first_two, values)


def _groups(values: Iterator[LineValue]) -> Iterator[list[LineValue]]:
    """Yield the values in groups. Those that come before a fault are yielded before it is raised."""
    while True:
        group: list[LineValue] = []
        try:
            group.extend(islice(values, _RECORDS_AT_ONCE))
        except InputError:
            yield group
            raise
        if not group:
            return
        yield group


def _flat_records(source: InputFile, values: Iterable[LineValue]) -> Iterator[tuple[int, Record]]:
    """Yield each value's line, and the value as a record with no nesting. A bare string is a record's text."""
    for line, value in values:
        if not isinstance(value, dict | str):
            raise source.error('each record must be a string or an object such as {"text": "..."}.', line)
        try:
            yield line, {"text": value} if isinstance(value, str) else flatten(value)
        except InputError as error:
            raise source.error(str(error), line) from None


def _irregular_documents(
    source: InputFile, group: list[LineValue], layout: RecordLayout, textless_lines: list[int]
) -> Iterator[Document]:
    """Yield the documents of records that are nested or unalike. Add the lines of any with no text to the list."""
    for line, record in _flat_records(source, group):
        try:
            document = flat_document(record, layout)
        except InputError as error:
            raise source.error(str(error), line) from None
        id_value = record.get(layout.id) if layout.id else None
        if isinstance(id_value, _SpelledFloat) and not id_value.is_integer():
            document.id = id_value.spelling
        if all(record.get(column) is None for column in layout.fields.values()):
            textless_lines.append(line)
        yield document


def _note_unread_dates(source: InputFile, column: str, sample: list[Record], layout: RecordLayout) -> None:
    """Note a column whose values look like dates, but are too ambiguous to be read as dates."""
    for record in sample:
        value = flat_document({column: record.get(column)}, layout).metadata.get(column)
        if isinstance(value, str) and looks_like_date(value):
            source.note(f"dates like {value} in {column!r} are kept as text. Write them as YYYY-MM-DD.")
            return
