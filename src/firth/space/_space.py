"""A vector space, and the questions that it answers."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from firth._base._arrays import Array
from firth._base._errors import InputError
from firth._base._exchange import format_by_name
from firth._base._output import StrPath
from firth._base._report import note
from firth._base._settings import checked_number
from firth._base._table import Table
from firth.space._explain import ContextShare, explain
from firth.space._lookup import ItemLookup
from firth.space._measures import Cosine
from firth.space._model import Model
from firth.space._neighbours import Neighbour, nearest, nearest_in_angle
from firth.space._query import Query
from firth.space._scoring import RowScorer
from firth.space._source import Source
from firth.space._step import Step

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
        self.model, self.source, self.requested_steps, self._store = model, source, tuple(requested), store
        self.lookup = ItemLookup(model, source)

    def __repr__(self) -> str:
        return f"<Space: {len(self):,} items × {self.dimensions:,} dimensions>"

    def __len__(self) -> int:
        return len(self.model.rows)

    def __iter__(self) -> Iterator[str]:
        return iter(self.items)

    def __contains__(self, item: str) -> bool:
        return self.lookup.usable_row(item) is not None

    @property
    def items(self) -> list[str]:
        return list(self.model.rows.labels)

    @property
    def frequencies(self) -> Array:
        frequencies: Array = self.model.rows.frequencies[:].copy()
        return frequencies

    @property
    def dimensions(self) -> int:
        rows = self.model.rows
        return rows.width if rows.vectors is None else len(rows.vectors[0])

    @property
    def vectors(self) -> Any:
        """A copy, with a row for each of `items`: a NumPy array or, with no reduction, a SciPy `csr_array`."""
        return self.model.matrix.copy()

    @property
    def recipe(self) -> "Recipe":
        """Every setting that made this space, with those that follow the corpus's size filled in."""
        recipe: Recipe = self.source.recipe(self.model.steps, self.model.measure)
        return recipe

    def status(self, item: str) -> str:
        """`ok`, or why the item has no vector: `absent`, `too rare`, `stop word`, `no contexts` and so on."""
        return self.lookup.status(item)

    def vector(self, item: str) -> Array:
        vector = self.model.matrix[[self.lookup.row(item)]]
        dense: Array = vector[0] if isinstance(vector, np.ndarray) else vector.toarray()[0]
        return dense

    def similarity(self, a: str, b: str, *, measure: str | None = None) -> float:
        """How close `b` is to `a`, by the space's own measure or another, such as `lin` or `skew:0.9`."""
        scorer = RowScorer.of(self.model, self.model.measure_named(measure), [self.lookup.row(a)])
        return float(scorer.scores(np.array([self.lookup.row(b)]))[0][0])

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
        k, chosen = checked_number("k", k, 1, whole=True), self.model.measure_named(measure)
        parsed = Query.parse(query, self.__contains__)
        rows = list(map(self.lookup.row, parsed.items))
        candidates = self.lookup.candidates(rows, among, min_frequency, max_frequency)
        if len(rows) > 1 and isinstance(chosen, Cosine):
            return Table(Neighbour, nearest_in_angle(self.model, parsed.directions(self.lookup.unit), candidates, k))
        if parsed.negated or len(parsed.alternatives) > 1:
            raise InputError(
                f"NOT and OR work on angles, not with the measure {chosen.spec_name()}. Add --measure cosine."
            )
        return Table(Neighbour, nearest(RowScorer.of(self.model, chosen, rows), candidates, k))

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

        self.source.warn_if_stale()
        wanted = Wanted(
            (10 if threshold is None else None) if k is None else min(checked_number("k", k, 1, whole=True), len(self)),
            None if threshold is None else checked_number("threshold", threshold, -1e30, 1e30),
        )
        return Thesaurus(
            self.model,
            self.lookup.candidates([], items),
            self.model.measure_named(measure),
            wanted,
            method,
            self._store,
        )

    def analogy(self, a: str, b: str, c: str, k: int = 10) -> Table[Neighbour]:
        """`a` is to `b` as `c` is to what? The items nearest to b - a + c, other than those three, always by cosine."""
        k = checked_number("k", k, 1, whole=True)
        offset = self.lookup.unit(b) - self.lookup.unit(a) + self.lookup.unit(c)
        direction = offset / (np.linalg.norm(offset) or 1)
        candidates = self.lookup.candidates(list(map(self.lookup.row, (a, b, c))))
        return Table(Neighbour, nearest_in_angle(self.model, direction[None], candidates, k))

    def explain(self, a: str, b: str, k: int = 10, *, measure: str | None = None) -> Table[ContextShare]:
        """The `k` contexts that add most to the similarity, then spelling's share, then the remainder.

        The shares sum to `similarity(a, b)`. Where it has no exact split, the rows are evidence, with no share.
        """
        k = checked_number("k", k, 1, whole=True)
        return Table(
            ContextShare,
            explain(
                self.model, self.source, self.model.measure_named(measure), self.lookup.row(a), self.lookup.row(b), k
            ),
        )

    def project(self, counts: "Counts") -> Any:
        """Replay the fitted steps on other counts, such as a sub-corpus's: a matrix with a row for each of theirs.

        Contexts are matched by name. Those that this space lacks are left out.
        """
        from firth.space._align import aligned

        rows = aligned(counts.counted, self.model.rows)
        with suppress(InputError):  # Counts from outside have no recipe.
            old, new = (source.recipe((), "cosine") for source in (self.source, counts.source))
            if (old.contexts, old.terms) != (new.contexts, replace(new.terms, min_count=old.terms.min_count)):
                note("These counts were made with other contexts or terms than the space's.")
        return self.model.replay(rows)

    def top_items(self, k: int = 10) -> "Table[Loading]":
        """The `k` items and contexts that stand highest in each dimension or topic."""
        from firth.space._dimensions import top_items

        self.source.warn_if_stale()
        return top_items(self.model, checked_number("k", k, 1, whole=True))

    def export(self, path: StrPath, to: str | None = None) -> None:
        """Write the vectors as `word2vec`, `word2vec-binary`, `glove`, `matrix-market` or `projector`.

        By default, `.bin` is binary, `.mtx` is Matrix Market, `.tsv` is for the projector, and all else is `word2vec`.
        """
        from firth.space._export import export

        self.source.warn_if_stale()
        export(self.model, path, format_by_name(path) if to is None else to)
