"""Judgements of relevance (*qrels*), in BEIR's or TREC's layout, and the queries that go with them."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

from firth._base._errors import InputError
from firth.read import _roles as roles
from firth.read._cells import cell_number, cell_text
from firth.read._header import find_header
from firth.read._source import InputFile, StrPath, file_source
from firth.read._table import source_table

# For each query's id, the grade of each judged document by its id.
Judgements = dict[str, dict[str, int]]

_QRELS_FILES = ("qrels.tsv", "qrels/test.tsv", "qrels/dev.tsv")
_QUERY_FILES = ("queries.jsonl", "queries.jsonl.gz", "queries.tsv", "queries.csv", "queries.txt")
_MAX_GRADE = 1000


def is_qrels(path: Path) -> bool:
    """Return whether the name of a file or of its folder says that it holds judgements, or a folder has such a file."""
    if path.is_dir():
        return _first_in(path, _QRELS_FILES) is not None
    return "qrel" in path.name.lower() or path.parent.name == "qrels"


def qrels_file(path: Path) -> Path:
    """Return the file of judgements in a BEIR folder, or `path` itself if it is no folder."""
    file = _first_in(path, _QRELS_FILES) if path.is_dir() else path
    if file is None:
        raise InputError(f"{path} holds neither qrels.tsv nor qrels/test.tsv. Name the file of judgements.")
    return file


def dataset_name(file: Path) -> str:
    """Return the name of the set that these judgements belong to, such as `scifact/test`."""
    folder = file.absolute().parent
    if folder.name == "qrels":
        return f"{folder.parent.name}/{file.stem}"
    return folder.name if file.stem == "qrels" else file.stem


def queries_beside(file: Path) -> Path:
    """Return the file of queries that BEIR's layout puts beside these judgements."""
    folder = file.absolute().parent
    queries = _first_in(folder.parent if folder.name == "qrels" else folder, _QUERY_FILES)
    if queries is None:
        raise InputError(f"There is no queries.jsonl beside {file}. Name the file of queries with --queries.")
    return queries


def _first_in(folder: Path, names: Sequence[str]) -> Path | None:
    return next((folder / name for name in names if (folder / name).exists()), None)


def read_qrels(path: StrPath, language: str, encoding: str | None) -> Judgements:
    """Return the judgements in a file. Two different grades for one query and document are an error."""
    judgements: Judgements = {}
    with ExitStack() as cleanup:
        source = file_source(path, cleanup, encoding, language)
        for line, (query, document, typed_grade) in _judgement_rows(source):
            grade = cell_number(typed_grade)
            if not query or not document or grade is None or not grade.is_integer() or abs(grade) > _MAX_GRADE:
                raise source.error(f"needs a query's id, a document's id and a whole grade up to {_MAX_GRADE}.", line)
            grades = judgements.setdefault(query, {})
            if grades.setdefault(document, int(grade)) != grade:
                raise source.error(f"gives {document} a second grade for the query {query}.", line)
    if not judgements:
        raise source.error("holds no judgements.")
    return judgements


def _judgement_rows(source: InputFile) -> Iterator[tuple[int, list[str]]]:
    """Yield each judgement's line, with its query, document and grade as they are typed."""
    table = source_table(source, header=False)
    rows = [(line, list(map(cell_text, cells))) for line, cells in table.rows]
    header = find_header((texts for _, texts in rows), [roles.JUDGED_QUERY, roles.JUDGED_DOCUMENT, roles.RELEVANCE])
    if header:
        _, header_texts = rows[header.position]
        for line, texts in rows[header.position + 1 :]:
            if texts != header_texts:
                yield line, [texts[column] for column in header.columns]
        return

    if len(table.columns) < 3:
        # TREC's columns are parted by spaces.
        rows = [(line, " ".join(texts).split()) for line, texts in rows]
    for position, (line, texts) in enumerate(rows):
        if len(texts) not in (3, 4) or len(texts) != len(rows[0][1]):
            raise source.error("is neither `query document grade` nor TREC's `query 0 document grade`.", line)
        is_header = position == 0 and cell_number(texts[-1]) is None
        if not is_header:
            yield line, [texts[0], texts[-2], texts[-1]]
