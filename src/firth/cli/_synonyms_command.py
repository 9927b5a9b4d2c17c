"""The command that keeps a review sheet of synonyms, and exports those accepted."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple, fields
from pathlib import Path
from typing import Any

import click

import firth
from firth._base._report import plural
from firth._base._table import Table
from firth.cli import _options as shared
from firth.cli._draw import drawn
from firth.cli._file_options import chosen_words, words_option
from firth.cli._recipe_options import word_list
from firth.cli._render import Destination, check_only_cells
from firth.cli._terminal import say
from firth.read._roles import column_key
from firth.read._sheet import Sheet, SheetFile

_REVIEWED = ("term", "synonym", "decision")
_SHEET_FORMATS = {"csv", "tsv", "xlsx"}


@click.command("synonyms")
@shared.store
@click.argument("typed", nargs=-1, metavar="[TERM...]")
@words_option
@shared.limit(200, "new candidates")
@click.option("--min-frequency", type=click.IntRange(0), default=5, metavar="N", help="For each term. Default: 5.")
@click.option("--decisions", type=shared.PATH, metavar="FILE", help="A reviewed sheet. Default: that of -o, if any.")
@click.option("--export", type=shared.PATH, metavar="FILE", help="Write the accepted pairs for Solr or Elasticsearch.")
@click.option("--stop-words", metavar="FILE|none", help="Your search engine's, for --export. Default: the language's.")
@click.option("--space", metavar="NAME", help="Default: one that is built for the purpose, with phrases.")
@shared.encoding
@shared.sheet
@shared.answers
def synonyms_command(
    store: Path,
    typed: tuple[str, ...],
    listed: Path | None,
    decisions: Path | None,
    export: Path | None,
    stop_words: str | None,
    encoding: str | None,
    sheet: str | None,
    out: Destination,
    **options: Any,
) -> None:
    """Offer synonyms for review. With -o review.csv, the decisions and notes in that file are kept."""
    corpus = firth.Corpus.open(store)
    language, words = corpus.store.index().language, chosen_words(corpus, typed, listed, encoding)
    earlier = (
        out.path
        if out.path and {out.format, out.path.suffix.lower()[1:]} & _SHEET_FORMATS and out.path.is_file()
        else None
    )
    if earlier and out.format not in _SHEET_FORMATS:
        raise click.UsageError(f"--format {out.format} would lose the decisions in {earlier}. Give another -o.")
    sheets = [_reviewed(decisions, language, encoding, sheet)] if decisions else []
    if earlier:
        check_only_cells(earlier, "Give it as --decisions, and another -o.")
        sheets += [_reviewed(earlier, language, encoding if decisions in (None, earlier) else None, None)]
    entries = [entry for own in sheets for entry in _entries(own)]
    if export and any(path and path.resolve() == export.resolve() for path in (decisions, out.path)):
        raise click.UsageError(f"--export would overwrite the sheet {export}. Name another file, such as synonyms.txt.")
    if export and not sheets:
        raise click.UsageError("--export needs a reviewed sheet, as in: --decisions review.csv --export synonyms.txt")
    if export:
        stops = (
            None if stop_words is None else [] if stop_words == "none" else word_list(Path(stop_words), language, None)
        )
        rules = firth.words.export_synonyms([own[:3] for own in entries], export, language=language, stop_words=stops)
        say(f"Wrote {plural(rules, 'rule')} to {export}.")
    if export and not (out.path or out.asked):
        return
    found = firth.words.synonyms(corpus, words or None, decisions=[own[:3] for own in entries], **options)
    out.write(*_with_notes(found, entries, language, out.format in _SHEET_FORMATS), _drawn_synonyms)
    if out.path:
        new = sum(not row.decision for row in found)
        say(
            f"{out.path} has {new:,} pairs to review and {len(found) - new:,} decided. Write accept, reject or one way."
        )


def _reviewed(path: Path, language: str, encoding: str | None, sheet: str | None) -> Sheet:
    found = SheetFile(path, sheet=sheet, encoding=encoding, language=language).read(_REVIEWED, may_be_empty=True)
    for name in _REVIEWED:
        if list(map(column_key, found.columns)).count(name) != 1:
            raise firth.InputError(f"{found.name} is no review sheet: it needs one column {name}. It is unchanged.")
    return found


def _entries(sheet: Sheet) -> Iterator[tuple[str, str, str, dict[str, Any]]]:
    """Each row's pair, its decision, and the cells of the reviewer's own columns."""
    from firth.words._synonyms._candidates import Synonym

    ours = {field.name for field in fields(Synonym)}
    theirs = {name: at for at, name in enumerate(sheet.columns) if column_key(name) not in ours}
    if len(theirs) < sum(column_key(name) not in ours for name in sheet.columns):
        raise firth.InputError(f"{sheet.name} has two columns of one name. Rename one.")
    columns = ([_as_typed(cell) for cell in sheet.column(name)] for name in _REVIEWED)
    for line, row, term, synonym, decision in zip(sheet.lines, sheet.rows, *columns, strict=True):
        if not (term and synonym):
            raise firth.InputError(f"{sheet.name}, line {line}: needs a term and a synonym.")
        cells = {name: row[at] for name, at in theirs.items()}
        for name, cell in zip(sheet.columns, row, strict=True):
            if _is_a_remark(column_key(name), cell, (term, synonym)):
                cells[f"{name}_input"] = cell
        yield term, synonym, decision, cells


def _is_a_remark(column: str, cell: Any, terms: tuple[str, str]) -> bool:
    """Whether the reviewer wrote it, in a column that is about to be filled afresh."""
    from firth.words._synonyms._kinds import KINDS

    if column == "status":
        return cell not in ("", None, "ok") and not _as_typed(str(cell)).startswith(tuple(f"{t}: " for t in terms))
    return column == "kind" and cell not in ("", None, *KINDS)


def _as_typed(cell: str) -> str:
    """Without the apostrophe that kept it from being a formula."""
    return cell[1:] if cell[:2] in ("'=", "'+", "'-", "'@") else cell


def _with_notes(
    found: Table[Any], entries: list[Any], language: str, is_sheet: bool
) -> tuple[list[str], list[list[Any]]]:
    from firth.words._synonyms._decisions import pair_key

    added = list(dict.fromkeys(name for entry in entries for name in entry[3])) or ["note"] * is_sheet
    notes: dict[tuple[frozenset[str], str], dict[Any, None]] = {}
    for term, synonym, _, cells in entries:
        for name, cell in cells.items():
            notes.setdefault((pair_key(term, synonym, language), name), {}).update({cell: None} if cell != "" else {})
    rows = []
    for row in found:
        own = [list(notes.get((pair_key(row.term, row.synonym, language), name), ())) for name in added]
        rows.append([*astuple(row), *(cells[0] if len(cells) == 1 else cells or None for cells in own)])
    return found.columns + added, rows


def _drawn_synonyms(columns: list[str], rows: Iterable[Sequence[Any]]) -> Iterator[str]:
    """The lines of text are too wide for a screen."""
    return drawn(columns[:8], (row[:8] for row in rows))
