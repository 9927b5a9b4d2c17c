"""A vector space, and the questions that it answers."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import compress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from firth._arrays import Array
from firth._errors import InputError, UnknownItemError
from firth._exchange import format_by_name
from firth._output import StrPath
from firth._report import note, some
from firth._settings import checked_number
from firth._table import Table
from firth.space._explain import Share, explain
from firth.space._measures import Cosine, Measure, measure_of
from firth.space._model import Model
from firth.space._neighbours import Neighbour, nearest, nearest_in_angle
from firth.space._query import Query
from firth.space._scoring import Scorer
from firth.space._source import Source
from firth.space._step import Step, check_steps

if TYPE_CHECKING:
    from firth.contexts._recipe import Recipe
    from firth.space._counts import Counts
    from firth.space._dimensions import Loading
    from firth.space.pairs._thesaurus import Thesaurus


class Space:
    """What `Counts.fit` and `Corpus.space` give. Items are looked up as the text was read: *Violin* finds
    *violin*. One with no vector raises `UnknownItemError`.
    """

    def __init__(self, model: Model, source: Source, requested: Sequence[Step], store: Path | None = None) -> None:
        self._model, self._source, self._requested, self._store = model, source, tuple(requested), store

    def __repr__(self) -> str:
        return f"<Space: {len(self):,} items × {self.dimensions:,} dimensions>"

    def __len__(self) -> int:
        return len(self._model.rows)

    def __iter__(self) -> Iterator[str]:
        return iter(self.items)

    def __contains__(self, item: str) -> bool:
        return self._usable_row(item) is not None

    @property
    def items(self) -> list[str]:
        return list(self._model.rows.labels)

    @property
    def frequencies(self) -> Array:
        frequencies: Array = self._model.rows.frequencies[:].copy()
        return frequencies

    @property
    def dimensions(self) -> int:
        rows = self._model.rows
        return rows.width if rows.vectors is None else len(rows.vectors[0])

    @property
    def vectors(self) -> Any:
        """A copy, with a row for each of `items`: a NumPy array or, with no reduction, a SciPy `csr_array`."""
        return self._model.matrix.copy()

    @property
    def recipe(self) -> "Recipe":
        """Every setting that made this space, with those that follow the corpus's size filled in."""
        recipe: Recipe = self._source.recipe(self._model.steps, self._model.measure)
        return recipe

    def status(self, item: str) -> str:
        """`ok`, or why the item has no vector: `absent`, `too rare`, `stop word`, `no contexts` and so on."""
        row = self._find(item)
        if row is None:
            return self._source.why_absent(item)
        return "ok" if self._model.lengths[row] else "no contexts"

    def vector(self, item: str) -> Array:
        vector = self._model.matrix[[self._row(item)]]
        dense: Array = vector[0] if isinstance(vector, np.ndarray) else vector.toarray()[0]
        return dense

    def similarity(self, a: str, b: str, *, measure: str | None = None) -> float:
        """How close `b` is to `a`, by the space's own measure or another, such as `lin` or `skew:0.9`."""
        scorer = Scorer.of(self._model, self._measure(measure), [self._row(a)])
        return float(scorer.scores(np.array([self._row(b)]))[0][0])

    def similar(
        self,
        query: str | Sequence[str],
        k: int = 10,
        *,
        among: Iterable[str] | None = None,
        min_frequency: int = 0,
        max_frequency: int | None = None,
        measure: str | None = None,
    ) -> Table[Neighbour]:
        """The `k` items nearest to the query, other than its own.

        Several items are added together. `suit NOT lawsuit` takes out of *suit* all that lies along
        *lawsuit*. `violin OR piano` ranks by the cosine with the plane that the two span.
        """
        k, chosen = checked_number("k", k, 1, whole=True), self._measure(measure)
        parsed = Query.parse(query, self.__contains__)
        rows = list(map(self._row, parsed.items))
        candidates = self._candidates(rows, among, min_frequency, max_frequency)
        if len(rows) > 1 and isinstance(chosen, Cosine):
            return Table(Neighbour, nearest_in_angle(self._model, parsed.directions(self._unit), candidates, k))
        if parsed.negated or len(parsed.alternatives) > 1:
            raise InputError(f"NOT and OR work on angles, not with the measure {chosen._spec}. Add --measure cosine.")
        return Table(Neighbour, nearest(Scorer.of(self._model, chosen, rows), candidates, k))

    def thesaurus(
        self,
        k: int | None = None,
        *,
        threshold: float | None = None,
        items: Iterable[str] | None = None,
        measure: str | None = None,
        method: str = "exact",
    ) -> "Thesaurus":
        """The neighbours of each item, or only of `items`, as a stream: the `k` best that reach `threshold`.

        With neither, `k` is 10. The methods `minhash`, `lsh` and `ann` may miss some; the result has their `recall`.
        """
        from firth.space.pairs._problem import Wanted
        from firth.space.pairs._thesaurus import Thesaurus

        self._source.warn_if_stale()
        wanted = Wanted(
            (10 if threshold is None else None) if k is None else min(checked_number("k", k, 1, whole=True), len(self)),
            None if threshold is None else checked_number("threshold", threshold, -1e30, 1e30),
        )
        return Thesaurus(self._model, self._candidates([], items), self._measure(measure), wanted, method, self._store)

    def analogy(self, a: str, b: str, c: str, k: int = 10) -> Table[Neighbour]:
        """`a` is to `b` as `c` is to what? The items nearest to b - a + c, other than those three, always by cosine."""
        k = checked_number("k", k, 1, whole=True)
        offset = self._unit(b) - self._unit(a) + self._unit(c)
        direction = offset / (np.linalg.norm(offset) or 1)
        candidates = self._candidates(list(map(self._row, (a, b, c))))
        return Table(Neighbour, nearest_in_angle(self._model, direction[None], candidates, k))

    def explain(self, a: str, b: str, k: int = 10, *, measure: str | None = None) -> Table[Share]:
        """The `k` contexts that add most to the similarity, then spelling's share, then the remainder.

        The shares sum to `similarity(a, b)`. Where it has no exact split, the rows are evidence, with no share.
        """
        k = checked_number("k", k, 1, whole=True)
        return Table(Share, explain(self._model, self._source, self._measure(measure), self._row(a), self._row(b), k))

    def project(self, counts: "Counts") -> Any:
        """Replay the fitted steps on other counts, such as a sub-corpus's: a matrix with a row for each of theirs.

        Contexts are matched by name. Those that this space lacks are left out.
        """
        from firth.space._align import aligned

        rows = aligned(counts._rows, self._model.rows)
        with suppress(InputError):  # Counts from outside have no recipe.
            old, new = (source.recipe((), "cosine") for source in (self._source, counts._source))
            if (old.contexts, old.terms) != (new.contexts, replace(new.terms, min_count=old.terms.min_count)):
                note("These counts were made with other contexts or terms than the space's.")
        return self._model.replay(rows)

    def top_items(self, k: int = 10) -> "Table[Loading]":
        """The `k` items and contexts that stand highest in each dimension or topic."""
        from firth.space._dimensions import top_items

        self._source.warn_if_stale()
        return top_items(self._model, checked_number("k", k, 1, whole=True))

    def export(self, path: StrPath, to: str | None = None) -> None:
        """Write the vectors as `word2vec`, `word2vec-binary`, `glove`, `matrix-market` or `projector`.

        By default, `.bin` is binary, `.mtx` is Matrix Market, `.tsv` is for the projector, and all else is `word2vec`.
        """
        from firth.space._export import export

        self._source.warn_if_stale()
        export(self._model, path, format_by_name(path) if to is None else to)

    def _find(self, item: str) -> int | None:
        if not isinstance(item, str):
            raise InputError(f"An item must be a string, not {item!r}.")
        self._source.warn_if_stale()
        keys, order = self._model.rows.keys, self._model.key_order
        for key in self._source.keys(item):
            at = bisect_left(order, key, key=keys.__getitem__)
            if at < len(order) and keys[order[at]] == key:
                return int(order[at])
        return None

    def _usable_row(self, item: str) -> int | None:
        row = self._find(item)
        return row if row is not None and self._model.lengths[row] else None

    def _row(self, item: str) -> int:
        if (row := self._usable_row(item)) is not None:
            return row
        reason = self.status(item)
        raise UnknownItemError(f"{item!r} has no vector: {reason}.{self._suggestion(item)}", item, reason)

    def _suggestion(self, item: str) -> str:
        from rapidfuzz import fuzz, process

        if self._find(item) is not None:
            return ""
        usable = list(compress(self._model.rows.labels, self._model.lengths.tolist()))
        close = [
            label for label, *_ in process.extract(item.lower(), usable, scorer=fuzz.ratio, limit=3, score_cutoff=75)
        ]
        return f" Close spellings: {', '.join(close)}." if close else ""

    def _unit(self, item: str) -> Array:
        return self._model.unit(self._row(item))

    def _measure(self, spec: str | None) -> Measure:
        model = self._model
        return measure_of(model.measure if spec is None else spec, check_steps(model.steps, len(model.rows.blocks)))

    def _listed(self, items: Iterable[str]) -> Array:
        """The rows of those items that have a vector, each once."""
        rows = {item: self._usable_row(item) for item in ([items] if isinstance(items, str) else items)}
        if missing := [item for item, row in rows.items() if row is None]:
            note(f"No vector for {len(missing):,} of the {len(rows):,} listed items: {some(missing)}.")
        return np.array([row for row in dict.fromkeys(rows.values()) if row is not None], np.int64)

    def _candidates(
        self, own: list[int], among: Iterable[str] | None = None, low: int = 0, high: int | None = None
    ) -> Array:
        rows = np.flatnonzero(self._model.lengths > 0) if among is None else self._listed(among)
        if checked_number("min_frequency", low, 0) or high is not None:
            if not self._model.rows.blocks:
                raise InputError("Imported vectors have no frequencies to limit. List the items wanted with --among.")
            frequencies = self._model.rows.frequencies[:][rows]
            most = np.inf if high is None else checked_number("max_frequency", high, low)
            rows = rows[(frequencies >= low) & (frequencies <= most)]
        for row in own:
            rows = rows[rows != row]
        return rows
