"""A user's table of pairs, given back with their similarities."""

from collections.abc import Callable, Iterable
from typing import Any

from firth._api._corpus import Corpus
from firth._base._report import note
from firth.read._cells import cell_text
from firth.space._space import Space

_ADDED = ["similarity", "status", "frequency_a", "frequency_b"]


def scored(
    corpus: Corpus,
    name: str,
    measure: str | None,
    columns: list[str],
    rows: list[list[Any]],
    *,
    intervals: Callable[..., Iterable[Any]] | None = None,
) -> tuple[list[str], list[list[Any]]]:
    space = corpus.space(name)
    space.model.measure_named(measure)  # A wrong one is an error even if no pair is known.
    statuses = {item: space.status(item) for item in dict.fromkeys(cell_text(c) for row in rows for c in row[:2])}
    frequencies, results = _frequencies(corpus, name, space, list(filter(None, statuses))), []
    for row in rows:
        pair = list(map(cell_text, row[:2]))
        faults = [f"{item}: {statuses[item]}" if item else "empty cell" for item in pair if statuses[item] != "ok"]
        similarity = None if faults else space.similarity(*pair, measure=measure)
        results.append([*row, similarity, "; ".join(dict.fromkeys(faults)) or "ok", *map(frequencies.get, pair)])
    if lacking := sum(row[len(columns)] is None for row in results):
        note(f"No similarity for {lacking:,} of the {len(rows):,} pairs; their status says why.")
    added, after = list(_ADDED), len(columns) + 1
    if intervals:
        added[1:1] = "low", "high"
        pairs = [list(map(cell_text, row[:2])) for row in rows]
        for row, found in zip(results, intervals(corpus, pairs, measure=measure, space=name), strict=True):
            row[after : after + 1] = found.low, found.high, row[after] if found.similarity is None else found.status
    return distinct(columns, added) + added, results


def _frequencies(corpus: Corpus, name: str, space: Space, items: list[str]) -> dict[str, int]:
    """A word's is known even if it has no vector. Imported vectors have none."""
    recipe, rows = corpus.store.commit().recipe(name), space.model.rows
    if recipe and recipe.rows == "words":
        return {entry.word: entry.frequency for entry in corpus.frequency(items, space=name, where=recipe.where)}
    found = {item: space.lookup.find(item) for item in items} if rows.blocks else {}
    return {item: int(rows.frequencies[row]) for item, row in found.items() if row is not None}


def distinct(columns: list[str], added: list[str]) -> list[str]:
    names: list[str] = []
    for column in columns:
        name, number = column, 1
        while name in names or name.lower() in added or (name != column and name in columns):
            name = f"{column}_{'input' if number == 1 else number}"
            number += 1
        if name != column:
            note(f"The file's column {column} is named {name} here, as the name is taken.")
        names.append(name)
    return names
