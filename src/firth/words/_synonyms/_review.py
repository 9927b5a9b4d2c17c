"""A reviewer's sheet of synonyms: reading it, and carrying all that the reviewer wrote over to a new one."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import astuple, dataclass, fields
from typing import Any

from firth._base._errors import InputError
from firth._base._output import StrPath
from firth._base._table import Table
from firth.read._cells import cell_text
from firth.read._roles import column_key
from firth.read._table import read_table
from firth.words._synonyms._candidates import Synonym
from firth.words._synonyms._decisions import PairKey, pair_key
from firth.words._synonyms._kinds import KINDS

_NEEDED_COLUMNS = ("term", "synonym", "decision")
# Those that `synonyms` fills. Any other is the reviewer's.
_OUR_COLUMNS = tuple(field.name for field in fields(Synonym))


@dataclass(frozen=True)
class ReviewedPair:
    """A row of a review sheet. `notes` holds all else that the reviewer wrote in it, by column."""

    term: str
    synonym: str
    decision: str
    notes: dict[str, Any]


def read_review(
    path: StrPath, *, language: str = "en", encoding: str | None = None, sheet: str | None = None
) -> Table[ReviewedPair]:
    """Read a CSV, TSV or XLSX sheet of reviewed synonyms. Its rows serve as `decisions`.

    It needs the columns `term`, `synonym` and `decision`. `sheet` names the one to read in a workbook.

    Each row has those three, and `notes`: a mapping from each of the reviewer's own columns to its cell. A remark that
    was typed under `kind` or `status` is kept there too, as `kind_input` or `status_input`.
    """
    table = read_table(path, language=language, encoding=encoding, sheet=sheet, expected=_NEEDED_COLUMNS)
    rows = list(table.rows)
    keys = [column_key(column) for column in table.columns]
    for needed in _NEEDED_COLUMNS:
        if keys.count(needed) != 1:
            raise InputError(f"{table.name} is no review sheet: it needs one column {needed}. It is unchanged.")
    their_columns = [column for column in table.columns if column_key(column) not in _OUR_COLUMNS]
    if len(set(their_columns)) < len(their_columns):
        raise InputError(f"{table.name} has two columns of one name. Rename one.")

    pairs = Table[ReviewedPair](ReviewedPair)
    for line, cells in rows:
        term, synonym, decision = [_as_typed(cell_text(cells[keys.index(needed)])) for needed in _NEEDED_COLUMNS]
        if not (term and synonym):
            raise InputError(f"{table.name}, line {line}: needs a term and a synonym.")
        named_cells = list(zip(table.columns, cells, strict=True))
        notes = {column: cell for column, cell in named_cells if column in their_columns}
        for column, cell in named_cells:
            if _is_a_remark(column_key(column), cell, term, synonym):
                notes[f"{column}_input"] = cell
        pairs.append(ReviewedPair(term, synonym, decision, notes))
    return pairs


def _as_typed(cell: str) -> str:
    """Return the cell without the apostrophe that kept it from being a formula."""
    return cell[1:] if cell[:2] in ("'=", "'+", "'-", "'@") else cell


def _is_a_remark(column: str, cell: Any, term: str, synonym: str) -> bool:
    """Return whether the reviewer wrote this cell, in a column that is about to be filled afresh."""
    if cell in ("", None):
        return False
    if column == "status":
        says_why_lacking = _as_typed(str(cell)).startswith((f"{term}: ", f"{synonym}: "))
        return cell != "ok" and not says_why_lacking
    return column == "kind" and cell not in KINDS


def merge_review(
    rows: Iterable[Synonym], reviewed: Iterable[ReviewedPair], *, language: str = "en"
) -> tuple[list[str], list[list[Any]]]:
    """Return the columns and the cells of a new sheet: the `rows` of `synonyms`, and then the reviewer's notes on each.

    `reviewed` are the rows of `read_review`, from one sheet or several. Where they have different notes on a pair in
    one column, its cell is a list of them.

    >>> import firth, pathlib
    >>> corpus = firth.Corpus.build("tiny.firth", texts=["reset my password", "reset my passcode"] * 5, space=False)
    >>> _ = pathlib.Path("review.csv").write_text("term,synonym,decision,why\\npasscode,password,yes,asked Ops\\n")
    >>> reviewed = firth.words.read_review("review.csv")
    >>> columns, cells = firth.words.merge_review(firth.words.synonyms(corpus, decisions=reviewed), reviewed)
    >>> columns[-1], cells[-1][:3], cells[-1][-1]
    ('why', ['accept', 'passcode', 'password'], 'asked Ops')
    """
    notes_by_pair = defaultdict[PairKey, list[Mapping[str, Any]]](list)
    their_columns: dict[str, None] = {}
    for pair in reviewed:
        notes_by_pair[pair_key(pair.term, pair.synonym, language)].append(pair.notes)
        their_columns |= dict.fromkeys(pair.notes)
    merged = []
    for row in rows:
        notes = notes_by_pair[pair_key(row.term, row.synonym, language)]
        merged.append([*astuple(row), *(_merged_cell(notes, column) for column in their_columns)])
    return [*_OUR_COLUMNS, *their_columns], merged


def _merged_cell(notes: list[Mapping[str, Any]], column: str) -> Any:
    """Return what the notes on a pair have in one column: None, the one cell, or a list of those that differ."""
    cells = (row_notes.get(column, "") for row_notes in notes)
    distinct = [cell for cell in dict.fromkeys(cells) if cell != ""]
    if len(distinct) == 1:
        return distinct[0]
    return distinct or None
