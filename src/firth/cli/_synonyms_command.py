"""The command that keeps a review sheet of synonyms, and exports those accepted."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import click

import firth
from firth._base._report import plural
from firth.cli import _options as shared
from firth.cli._draw import drawn
from firth.cli._file_options import chosen_words, words_option
from firth.cli._options import word_list
from firth.cli._render import Destination, check_only_cells
from firth.cli._terminal import say

_SHEET_FORMATS = {"csv", "tsv", "xlsx"}
# The later columns hold lines of text, which are too wide for a screen.
_COLUMNS_DRAWN = 8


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
    words_file: Path | None,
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
    language = corpus.store.index().language
    words = chosen_words(corpus, typed, words_file, encoding)
    earlier = _sheet_to_renew(out)
    reviewed: list[Any] = []
    if decisions:
        reviewed.extend(firth.words.read_review(decisions, language=language, encoding=encoding, sheet=sheet))
    if earlier:
        # Where there are two sheets, --encoding is that of --decisions.
        earlier_encoding = encoding if decisions in (None, earlier) else None
        reviewed.extend(firth.words.read_review(earlier, language=language, encoding=earlier_encoding))

    if export:
        if any(path and path.resolve() == export.resolve() for path in (decisions, out.path)):
            raise click.UsageError(
                f"--export would overwrite the sheet {export}. Name another file, such as synonyms.txt."
            )
        if not (decisions or earlier):
            raise click.UsageError(
                "--export needs a reviewed sheet, as in: --decisions review.csv --export synonyms.txt"
            )
        stops = _parsed_stop_words(stop_words, language)
        rule_count = firth.words.export_synonyms(reviewed, export, language=language, stop_words=stops)
        say(f"Wrote {plural(rule_count, 'rule')} to {export}.")
        if not (out.path or out.asked_format):
            return

    pairs = firth.words.synonyms(corpus, words or None, decisions=reviewed, **options)
    columns, rows = firth.words.merge_review(pairs, reviewed, language=language)
    if out.format in _SHEET_FORMATS and columns == pairs.columns:  # The reviewer has nowhere to write notes yet.
        columns = [*columns, "note"]
        rows = [[*row, None] for row in rows]
    out.write(columns, rows, _drawn_synonyms)
    if out.path:
        undecided = sum(not pair.decision for pair in pairs)
        decided = len(pairs) - undecided
        say(f"{out.path} has {undecided:,} pairs to review and {decided:,} decided. Write accept, reject or one way.")


def _sheet_to_renew(out: Destination) -> Path | None:
    """Return the file of -o, if it is a sheet that exists already. Refuse if writing it would lose anything."""
    if not out.path or not out.path.is_file():
        return None
    if out.format in _SHEET_FORMATS:
        check_only_cells(out.path, "Give it as --decisions, and another -o.")
        return out.path
    if out.path.suffix.lower()[1:] in _SHEET_FORMATS:
        raise click.UsageError(f"--format {out.format} would lose the decisions in {out.path}. Give another -o.")
    return None


def _parsed_stop_words(option: str | None, language: str) -> list[str] | None:
    if option is None:
        return None
    return [] if option == "none" else word_list(Path(option), language, None)


def _drawn_synonyms(columns: list[str], rows: Iterable[Sequence[Any]]) -> Iterator[str]:
    return drawn(columns[:_COLUMNS_DRAWN], (row[:_COLUMNS_DRAWN] for row in rows))
