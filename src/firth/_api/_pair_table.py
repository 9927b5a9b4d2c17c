"""A user's table of pairs, given back with their similarities."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from firth._api._corpus import Corpus
from firth._base._errors import InputError
from firth._base._report import note
from firth.read import _roles as roles
from firth.read._cells import cell_number, cell_text
from firth.read._sheet import Sheet, SheetFile, joined_columns
from firth.space._space import Space

# `firth.words.intervals`, which is in a package above this one.
Intervals = Callable[..., Iterable[Any]]

_FIRST_TWO = (0, 1)


def scored_file(
    corpus: Corpus, file: SheetFile, *, space: str, measure: str | None, intervals: Intervals | None = None
) -> Sheet:
    """Read a table of pairs, and return it with the columns that `scored` adds."""
    sheet = file.read(may_be_empty=True)
    if len(sheet.columns) < 2:
        raise InputError(f"{sheet.name} has one column. Pairs need two, parted by a comma, tab or semicolon.")
    pair_columns = _pair_columns(sheet)
    headers = [sheet.columns[column] for column in pair_columns]
    vectors = corpus.space(space)
    if pair_columns != _FIRST_TWO:
        note(f"{sheet.name}: took the pairs from the columns {' and '.join(headers)}.")
    elif file.header and all(header in vectors and not roles.EITHER_WORD.matches(header) for header in headers):
        note(f"The first row ({', '.join(headers)}) was read as the header. If it is a pair, add --no-header.")
    columns, rows = scored(
        corpus, space, measure, sheet.columns, sheet.rows, intervals=intervals, pair_columns=pair_columns
    )
    return Sheet(sheet.name, columns, rows, sheet.lines)


def _pair_columns(sheet: Sheet) -> tuple[int, int]:
    """Return the first two columns, unless their headers are not those of a pair and two columns of words have such."""
    first = roles.FIRST_WORD.find(sheet.columns)
    second = roles.SECOND_WORD.find(sheet.columns)
    if first is None or second is None or {first, second} == set(_FIRST_TWO):
        return _FIRST_TWO
    opens_with_pair = all(map(roles.EITHER_WORD.matches, sheet.columns[:2]))
    # Columns such as `a` and `b` may hold ratings.
    hold_words = any(row[first] != "" and cell_number(row[first]) is None for row in sheet.rows)
    return (first, second) if hold_words and not opens_with_pair else _FIRST_TWO


def scored(
    corpus: Corpus,
    name: str,
    measure: str | None,
    columns: list[str],
    rows: list[list[Any]],
    *,
    intervals: Intervals | None = None,
    pair_columns: tuple[int, int] = _FIRST_TWO,
) -> tuple[list[str], list[list[Any]]]:
    """Compare two cells of each row in the named space, and return the columns and rows with more added.

    Those are `similarity`, `status`, `frequency_a` and `frequency_b`. With `intervals`, `low` and `high` follow the
    similarity.
    """
    space = corpus.space(name)
    space.model.measure_named(measure)  # A wrong one is an error even if no pair is known.
    first_column, second_column = pair_columns
    pairs = [(cell_text(row[first_column]), cell_text(row[second_column])) for row in rows]
    items = dict.fromkeys(item for pair in pairs for item in pair)
    item_statuses = {item: space.status(item) for item in items}
    frequencies = _frequencies(corpus, name, space, [item for item in items if item])

    statuses = [_pair_status(pair, item_statuses) for pair in pairs]
    similarities = [
        space.similarity(*pair, measure=measure) if status == "ok" else None
        for pair, status in zip(pairs, statuses, strict=True)
    ]
    if None in similarities:
        note(f"No similarity for {similarities.count(None):,} of the {len(rows):,} pairs; their status says why.")

    added: dict[str, Sequence[Any]] = {"similarity": similarities}
    if intervals:
        bounds = list(intervals(corpus, pairs, measure=measure, space=name))
        added["low"] = [bound.low for bound in bounds]
        added["high"] = [bound.high for bound in bounds]
        # A pair that has a similarity may still lack an interval, and then its status says why.
        statuses = [
            status if bound.similarity is None else bound.status for status, bound in zip(statuses, bounds, strict=True)
        ]
    added["status"] = statuses
    added["frequency_a"] = [frequencies.get(first) for first, _ in pairs]
    added["frequency_b"] = [frequencies.get(second) for _, second in pairs]
    longer_rows = [[*row, *answer] for row, *answer in zip(rows, *added.values(), strict=True)]
    return joined_columns(columns, list(added)), longer_rows


def _pair_status(pair: tuple[str, str], item_statuses: dict[str, str]) -> str:
    faults = [
        f"{item}: {item_statuses[item]}" if item else "empty cell" for item in pair if item_statuses[item] != "ok"
    ]
    return "; ".join(dict.fromkeys(faults)) or "ok"


def _frequencies(corpus: Corpus, name: str, space: Space, items: list[str]) -> dict[str, int]:
    """Return the items' frequencies. A word's is known even if it has no vector, but imported vectors have none."""
    recipe = corpus.store.commit().recipe(name)
    if recipe and recipe.rows == "words":
        return {entry.word: entry.frequency for entry in corpus.frequency(items, space=name, where=recipe.where)}
    if not space.model.rows.blocks:
        return {}
    item_rows = {item: space.lookup.find(item) for item in items}
    return {item: int(space.model.rows.frequencies[row]) for item, row in item_rows.items() if row is not None}
