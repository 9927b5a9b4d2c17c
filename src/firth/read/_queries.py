"""Files of queries: JSON, tables, TREC topics, or a query on each line."""

import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from html import unescape
from itertools import islice

from firth._base._report import some
from firth.read._cells import cell_number, cell_text
from firth.read._decode import clean_text, text_lines, whole_text
from firth.read._json import streamed_values
from firth.read._source import InputFile, StrPath, file_source
from firth.read._table import Row, find_column, source_table
from firth.read._workbook import WORKBOOK_SUFFIXES

ID_NAMES = ("_id", "id", "qid", "query_id", "query-id", "query id", "queryid", "topic_id", "topic", "num", "number")
_TEXT_NAMES = ("query", "text", "question", "queries", "questions", "query_text", "title")
_HEADER_ROWS = 20
_TOPIC = re.compile(r"<top(?:ic)?\b(?P<attributes>[^>]*)>(?P<body>.*?)(?=<top(?:ic)?\b|\Z)", re.DOTALL | re.IGNORECASE)

# The line, the id if there is one, and the text.
Entry = tuple[int, str | None, str]


def read_queries(path: StrPath, language: str, encoding: str | None = None, sheet: str | None = None) -> dict[str, str]:
    """Each query by its id. Where the file has no ids, they are numbered from 1."""
    queries: dict[str, str] = {}
    with ExitStack() as cleanup:
        source = file_source(path, cleanup, encoding, language)
        for count, (line, given, text) in enumerate(_entries(source, sheet), 1):
            id_ = str(count) if given is None else given.strip()
            if not id_ or id_ in queries:
                raise source.error(f"the id {id_} is used twice." if id_ else "this query has no id.", line)
            queries[id_] = text
    if not queries:
        raise source.error("holds no queries.")
    return queries


def _entries(source: InputFile, sheet: str | None) -> Iterator[Entry]:
    if source.suffix in (*WORKBOOK_SUFFIXES, ".csv", ".tsv", ".tab"):
        return _in_table(source, sheet)
    opening = list(islice(filter(None, map(str.strip, text_lines(source))), _HEADER_ROWS))
    if source.suffix in (".json", ".jsonl", ".ndjson") or re.match(r'(\[\s*)?\{\s*"', " ".join(opening)):
        return _in_json(source)
    if opening and opening[0].startswith("<") and _TOPIC.search(" ".join(opening)):
        return _in_topics(source)
    if opening and all(re.match(r"\S+ *\t", line) for line in opening):
        return _in_table(source, sheet)
    return ((line, None, text.strip()) for line, text in enumerate(text_lines(source), 1) if text.strip())


def _in_json(source: InputFile) -> Iterator[Entry]:
    for line, value in streamed_values(source):
        record = {"text": value} if isinstance(value, str) else value if isinstance(value, dict) else {}
        names, values = list(record), list(record.values())
        id_at, text_at = find_column(names, *ID_NAMES), find_column(names, *_TEXT_NAMES)
        if text_at is None or not isinstance(values[text_at], str):
            raise source.error('a query must be a string, or a record such as {"id": "1", "text": "..."}.', line)
        id_ = None if id_at is None else getattr(values[id_at], "spelling", values[id_at])
        yield line, None if id_at is None else clean_text("" if id_ is None else str(id_)), clean_text(values[text_at])


def _in_topics(source: InputFile) -> Iterator[Entry]:
    text = whole_text(source)
    for topic in _TOPIC.finditer(text):
        line = text.count("\n", 0, topic.start()) + 1
        number = re.search(r"""(?i)number=["']([^"']+)|<num>\s*(?:Number:)?\s*([^\s<]+)""", topic[0])
        title = re.search(r"(?i)<(?:title|query)>\s*(?:Topic:)?([^<]*)", topic["body"])
        if not number or not title:
            raise source.error("a topic needs a <num> and a <title>.", line)
        id_ = number[1] or number[2]
        # TREC's judgements call topic 051 by the name 51.
        yield line, str(int(id_)) if id_.isdecimal() else id_, " ".join(unescape(title[1]).split())


def _in_table(source: InputFile, sheet: str | None) -> Iterator[Entry]:
    workbook = source.suffix in WORKBOOK_SUFFIXES
    bare = list(source_table(source, workbook=workbook, header=False, sheet=sheet, expected=_TEXT_NAMES).rows)
    if not any(_is_header(cells, at) for at, (_, cells) in enumerate(bare[:_HEADER_ROWS])):
        return _without_header(source, bare)
    table = source_table(source, workbook=workbook, sheet=sheet, expected=_TEXT_NAMES)
    id_at, text_at = find_column(table.columns, *ID_NAMES), find_column(table.columns, *_TEXT_NAMES)
    if text_at is None:
        raise source.error(f"has no column named query or text, only {some(table.columns)}.")
    if id_at is None and len(table.columns) > 1:
        source.note("has no column named id, so its queries are numbered from 1.")
    return (
        (line, None if id_at is None else cell_text(cells[id_at]), cell_text(cells[text_at]))
        for line, cells in table.rows
    )


def _is_header(cells: Sequence[object], at: int) -> bool:
    """Below the first row, `question` alone could be a query like any other."""
    found = [find_column(list(map(str, cells)), *names) is not None for names in (_TEXT_NAMES, ID_NAMES)]
    return all(found) if at else found[0] or str(cells[0]).lower() in ID_NAMES[:3]


def _without_header(source: InputFile, rows: list[Row]) -> Iterator[Entry]:
    if all(len(cells) == 1 for _, cells in rows):
        return ((line, None, cell_text(cells[0])) for line, cells in rows)
    is_number = [cell_number(cells[0]) is not None for _, cells in rows]
    if len(rows) > 1 and not is_number[0] and all(is_number[1:]):
        source.note(f"took row {rows[0][0]} as the header.")
        rows = rows[1:]
    for line, cells in rows:
        if len(cells) != 2 or " " in cell_text(cells[0]):
            raise source.error("is not an id and then a query. Name the columns id and query in a header.", line)
    return ((line, cell_text(cells[0]), cell_text(cells[1])) for line, cells in rows)
