"""Judgements of relevance, in BEIR's or TREC's layout, and the queries that go with them."""

from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from firth._base._errors import InputError
from firth.read._cells import cell_number, cell_text
from firth.read._queries import ID_NAMES
from firth.read._source import InputFile, StrPath, file_source
from firth.read._table import find_column, source_table
from firth.read._workbook import WORKBOOK_SUFFIXES

Judgements = dict[str, dict[str, int]]

_DOCUMENT_NAMES = ("corpus-id", "corpus_id", "doc_id", "doc-id", "docid", "docno", "document", "document_id", "pid")
_GRADE_NAMES = ("score", "relevance", "rel", "grade", "label")
_IN_A_FOLDER = ("qrels.tsv", "qrels/test.tsv", "qrels/dev.tsv")
_QUERY_FILES = ("queries.jsonl", "queries.jsonl.gz", "queries.tsv", "queries.csv", "queries.txt")
_MOST_GRADE = 1000


def is_qrels(path: Path) -> bool:
    """By its name, or its folder's."""
    if path.is_dir():
        return any((path / name).exists() for name in _IN_A_FOLDER)
    return "qrel" in path.name.lower() or path.parent.name == "qrels"


def located(path: Path) -> tuple[str, Path]:
    """The set's name, and the file."""
    if path.is_dir():
        if not (found := [path / name for name in _IN_A_FOLDER if (path / name).exists()]):
            raise InputError(f"{path} holds neither qrels.tsv nor qrels/test.tsv. Name the file of judgements.")
        path = found[0]
    whole = path.absolute()
    if whole.parent.name == "qrels":
        return f"{whole.parent.parent.name}/{path.stem}", path
    return whole.parent.name if path.stem == "qrels" else path.stem, path


def queries_beside(path: Path) -> Path:
    folder = path.absolute().parent
    folder = folder.parent if folder.name == "qrels" else folder
    if not (found := [folder / name for name in _QUERY_FILES if (folder / name).exists()]):
        raise InputError(f"There is no queries.jsonl beside {path}. Name the file of queries with --queries.")
    return found[0]


def read_qrels(path: StrPath, language: str, encoding: str | None) -> Judgements:
    judged: Judgements = {}
    with ExitStack() as cleanup:
        source = file_source(path, cleanup, encoding, language)
        for line, query, document, typed in _entries(source):
            grade = cell_number(typed)
            if not query or not document or grade is None or grade % 1 or abs(grade) > _MOST_GRADE:
                raise source.error(f"needs a query's id, a document's id and a whole grade up to {_MOST_GRADE}.", line)
            if judged.setdefault(query, {}).setdefault(document, int(grade)) != grade:
                raise source.error(f"gives {document} a second grade for the query {query}.", line)
    if not judged:
        raise source.error("holds no judgements.")
    return judged


def _entries(source: InputFile) -> Iterator[tuple[int, str, str, str]]:
    table = source_table(source, workbook=source.suffix in WORKBOOK_SUFFIXES, header=False)
    rows = [(line, list(map(cell_text, cells))) for line, cells in table.rows]
    for at, (_, header) in enumerate(rows[:20], 1):
        places = [find_column(header, *names) for names in ((*ID_NAMES, "query"), _DOCUMENT_NAMES, _GRADE_NAMES)]
        if len(named := [place for place in places if place is not None]) == 3:
            yield from ((line, *map(row.__getitem__, named)) for line, row in rows[at:] if row != header)  # type: ignore[misc]
            return
    if len(table.columns) < 3:
        rows = [(line, " ".join(row).split()) for line, row in rows]
    for at, (line, row) in enumerate(rows):
        if len(row) not in (3, 4) or len(row) != len(rows[0][1]):
            raise source.error("is neither `query document grade` nor TREC's `query 0 document grade`.", line)
        if at or cell_number(row[-1]) is not None:
            yield line, row[0], row[-2], row[-1]
