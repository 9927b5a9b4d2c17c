"""Files of queries: JSON, tables, TREC topics, or a query on each line."""

import re
from collections.abc import Iterator
from contextlib import ExitStack
from html import unescape
from itertools import islice
from typing import Any, NamedTuple

from firth._base._report import some
from firth.read import _roles as roles
from firth.read._cells import Row, cell_number, cell_text
from firth.read._decode import clean_text, text_lines, whole_text
from firth.read._header import HEADER_ROWS, find_header
from firth.read._json import streamed_values
from firth.read._source import InputFile, StrPath, file_source
from firth.read._table import TABLE_SUFFIXES, source_table

_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_JSON_OPENING = re.compile(r'(\[\s*)?\{\s*"')
_ID_AND_TAB = re.compile(r"\S+ *\t")
# TREC's older files close none of their tags.
_TOPIC = re.compile(r"<top(?:ic)?\b[^>]*>(?P<body>.*?)(?=<top(?:ic)?\b|\Z)", re.DOTALL | re.IGNORECASE)
_TOPIC_NUMBER = re.compile(r"""number=["']([^"']+)|<num>\s*(?:Number:)?\s*([^\s<]+)""", re.IGNORECASE)
_TOPIC_TITLE = re.compile(r"<(?:title|query)>\s*(?:Topic:)?([^<]*)", re.IGNORECASE)


class _ListedQuery(NamedTuple):
    """A query as its file gives it. `id` is None if the file has no ids."""

    line: int
    id: str | None
    text: str


def read_queries(path: StrPath, language: str, encoding: str | None = None, sheet: str | None = None) -> dict[str, str]:
    """Return each query's text by its id. Where the file has no ids, they are numbered from 1."""
    texts: dict[str, str] = {}
    with ExitStack() as cleanup:
        source = file_source(path, cleanup, encoding, language)
        for number, query in enumerate(_queries(source, sheet), 1):
            query_id = str(number) if query.id is None else query.id.strip()
            if not query_id:
                raise source.error("this query has no id.", query.line)
            if query_id in texts:
                raise source.error(f"the id {query_id} is used twice.", query.line)
            texts[query_id] = query.text
    if not texts:
        raise source.error("holds no queries.")
    return texts


def _queries(source: InputFile, sheet: str | None) -> Iterator[_ListedQuery]:
    """Read the file in the format that its suffix or its opening shows."""
    if source.suffix in TABLE_SUFFIXES:
        return _in_table(source, sheet)
    filled_lines = (line.strip() for line in text_lines(source) if line.strip())
    first_lines = list(islice(filled_lines, HEADER_ROWS))
    opening = " ".join(first_lines)
    if source.suffix in _JSON_SUFFIXES or _JSON_OPENING.match(opening):
        return _in_json(source)
    if opening.startswith("<") and _TOPIC.search(opening):
        return _in_topics(source)
    if first_lines and all(map(_ID_AND_TAB.match, first_lines)):
        return _in_table(source, sheet)
    return (_ListedQuery(line, None, text.strip()) for line, text in enumerate(text_lines(source), 1) if text.strip())


def _in_json(source: InputFile) -> Iterator[_ListedQuery]:
    for line, record in streamed_values(source):
        if isinstance(record, str):
            record = {"text": record}
        elif not isinstance(record, dict):
            record = {}
        names = list(record)
        values = list(record.values())
        text_column = roles.QUERY_TEXT.find(names)
        if text_column is None or not isinstance(values[text_column], str):
            raise source.error('a query must be a string, or a record such as {"id": "1", "text": "..."}.', line)
        id_column = roles.QUERY_ID.find(names)
        query_id = None if id_column is None else _json_id(values[id_column])
        yield _ListedQuery(line, query_id, clean_text(values[text_column]))


def _json_id(value: Any) -> str:
    """Return an id as text. A number keeps the spelling that it has in the file, so 1.10 is not 1.1."""
    return "" if value is None else clean_text(str(getattr(value, "spelling", value)))


def _in_topics(source: InputFile) -> Iterator[_ListedQuery]:
    text = whole_text(source)
    for topic in _TOPIC.finditer(text):
        line = text.count("\n", 0, topic.start()) + 1
        number = _TOPIC_NUMBER.search(topic[0])
        title = _TOPIC_TITLE.search(topic["body"])
        if not number or not title:
            raise source.error("a topic needs a <num> and a <title>.", line)
        query_id = number[1] or number[2]
        if query_id.isdecimal():
            # TREC's judgements call topic 051 by the name 51.
            query_id = str(int(query_id))
        yield _ListedQuery(line, query_id, " ".join(unescape(title[1]).split()))


def _in_table(source: InputFile, sheet: str | None) -> Iterator[_ListedQuery]:
    expected = roles.QUERY_TEXT.names
    every_row = list(source_table(source, header=False, sheet=sheet, expected=expected).rows)
    if not _has_header(every_row):
        yield from _without_header(source, every_row)
        return
    table = source_table(source, sheet=sheet, expected=expected)
    text_column = roles.QUERY_TEXT.find(table.columns)
    if text_column is None:
        raise source.error(f"has no column named query or text, only {some(table.columns)}.")
    id_column = roles.QUERY_ID.find(table.columns)
    if id_column is None and len(table.columns) > 1:
        source.note("has no column named id, so its queries are numbered from 1.")
    for line, cells in table.rows:
        query_id = None if id_column is None else cell_text(cells[id_column])
        yield _ListedQuery(line, query_id, cell_text(cells[text_column]))


def _has_header(rows: list[Row]) -> bool:
    """Below the first row a header must name both columns, since `question` alone could be a query like any other."""
    if not rows:
        return False
    opening = [list(map(cell_text, cells)) for _, cells in rows[:HEADER_ROWS]]
    if roles.QUERY_TEXT.find_all(opening[0]) or roles.SHORT_QUERY_ID.matches(opening[0][0]):
        return True
    return find_header(opening, [roles.QUERY_TEXT, roles.QUERY_ID]) is not None


def _without_header(source: InputFile, rows: list[Row]) -> list[_ListedQuery]:
    """Read a column of queries, or one of ids and one of queries."""
    if all(len(cells) == 1 for _, cells in rows):
        return [_ListedQuery(line, None, cell_text(cells[0])) for line, cells in rows]
    is_numbered = [cell_number(cells[0]) is not None for _, cells in rows]
    if len(rows) > 1 and not is_numbered[0] and all(is_numbered[1:]):
        source.note(f"took row {rows[0][0]} as the header.")
        rows = rows[1:]
    for line, cells in rows:
        if len(cells) != 2 or " " in cell_text(cells[0]):
            raise source.error("is not an id and then a query. Name the columns id and query in a header.", line)
    return [_ListedQuery(line, cell_text(cells[0]), cell_text(cells[1])) for line, cells in rows]
