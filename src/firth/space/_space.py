"""A vector space, and the questions that it answers."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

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
from firth.space._rows import Rows
from firth.space._scoring import RowScorer
from firth.space._source import Source
from firth.space._step import Step

if TYPE_CHECKING:
    # Only so that editors know what `Space.recipe` is. A space gets it from its source, and never makes one.
    from firth.contexts._recipe import Recipe
    from firth.space._dimensions import Loading
    from firth.space.pairs._thesaurus import Thesaurus

_THESAURUS_NEIGHBOURS = 10


class CountsLike(Protocol):
    """What a space needs of a `Counts`, which stands above it since it makes spaces."""

    counted: Rows
    source: Source


class Space:
    """A vector for each item, such as a word, and the questions that can be asked of them.

    Get one from `Counts.fit`, `Corpus.space` or `read_vectors`. Items are looked up as the text was read: *Violin*
    finds *violin*. Asking about one with no vector raises `UnknownItemError`; `item in space` says whether it has one.

    >>> import firth
    >>> texts = ["She plays the violin. He plays the cello.", "She drives a car. He drives a van."]
    >>> corpus = firth.Corpus.build("small.firth", texts=texts, space=False)
    >>> space = corpus.count(firth.contexts.Window(2, within="sentence")).fit(firth.weight.PPMI())
    >>> space.similar("Violin", k=1)[0].item
    'cello'
    >>> "oboe" in space
    False
    """

    def __init__(self, model: Model, source: Source, requested: Sequence[Step], store: Path | None = None) -> None:
        self.model = model
        self.source = source
        # As they were asked for. The model's steps have the settings that follow the data filled in.
        self.requested_steps = tuple(requested)
        self.lookup = ItemLookup(model, source)
        self._store = store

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
        """The label of each row, even of one that has no contexts and so no vector."""
        return list(self.model.rows.labels)

    @property
    def frequencies(self) -> Array:
        """How often each of `items` occurs, as a new NumPy array. For imported vectors it is all zeros."""
        frequencies: Array = self.model.rows.frequencies[:].copy()
        return frequencies

    @property
    def dimensions(self) -> int:
        """How many numbers a vector has. With no reduction, there is one for each context."""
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
        """Return `ok`, or why the item has no vector: `absent`, `too rare`, `stop word`, `no contexts` and so on.

        >>> import firth
        >>> corpus = firth.Corpus.build("foxes.firth", texts=["red fox", "hermit"], space=False)
        >>> space = corpus.count(firth.contexts.Window(1)).fit()
        >>> [space.status(word) for word in ("fox", "hermit", "owl")]
        ['ok', 'no contexts', 'absent']
        """
        return self.lookup.status(item)

    def vector(self, item: str) -> Array:
        """Return a copy of the item's vector, as a dense NumPy array. It is not scaled to unit length.

        >>> import firth, numpy
        >>> table = numpy.array([[4, 3, 0], [3, 4, 0], [0, 3, 4]])
        >>> counts = firth.read_counts(table, rows=["cat", "dog", "car"], columns=["feed", "wash", "drive"])
        >>> counts.fit().vector("cat").tolist()
        [4.0, 3.0, 0.0]
        """
        one_row = self.model.matrix[[self.lookup.row(item)]]
        vector: Array = one_row[0] if isinstance(one_row, np.ndarray) else one_row.toarray()[0]
        return vector

    def similarity(self, a: str, b: str, *, measure: str | None = None) -> float:
        """Return how close `b` is to `a`. Higher is always closer, so a distance is negated.

        `measure` is by default the space's own. It may be another, such as `lin` or `skew:0.9`.

        >>> import firth, numpy
        >>> table = numpy.array([[4, 3, 0], [3, 4, 0], [0, 3, 4]])
        >>> counts = firth.read_counts(table, rows=["cat", "dog", "car"], columns=["feed", "wash", "drive"])
        >>> space = counts.fit()
        >>> space.similarity("cat", "dog")
        0.96
        >>> space.similarity("cat", "dog", measure="manhattan")
        -2.0
        """
        scorer = RowScorer.of(self.model, self.model.measure_named(measure), [self.lookup.row(a)])
        return scorer.similarity(self.lookup.row(b))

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
        """Return the `k` items nearest to the query, other than those in it, nearest first.

        - `query`: an item, or several, which are added together. `suit NOT lawsuit` takes out of *suit* all that lies
          along *lawsuit*. `violin OR piano` ranks by the cosine with the plane that the two span.
        - `among`: rank only these items.
        - `min_frequency`, `max_frequency`: rank only items that occur so often.
        - `measure`: as in `similarity`. `NOT` and `OR` need `cosine`.

        The columns are `item`, `similarity` and `frequency`. Ties break by item. In a sparse space, an item that shares
        no context with the query is not listed.

        >>> import firth, numpy
        >>> table = numpy.array([[4, 3, 0], [3, 4, 0], [0, 3, 4]])
        >>> counts = firth.read_counts(table, rows=["cat", "dog", "car"], columns=["feed", "wash", "drive"])
        >>> [(row.item, row.similarity) for row in counts.fit().similar("cat")]
        [('dog', 0.96), ('car', 0.36)]
        """
        k = _checked_k(k)
        compared_by = self.model.measure_named(measure)
        parsed = Query.parse(query, is_item=self.__contains__)
        rows = [self.lookup.row(item) for item in parsed.items]
        candidates = self.lookup.candidates(
            excluded=rows, among=among, min_frequency=min_frequency, max_frequency=max_frequency
        )
        if len(rows) > 1 and isinstance(compared_by, Cosine):
            directions = parsed.directions(self.lookup.unit)
            return Table(Neighbour, nearest_in_angle(self.model, directions, candidates, k))
        if parsed.negated or len(parsed.alternatives) > 1:
            raise InputError(
                f"NOT and OR work on angles, not with the measure {compared_by.spec_name()}. Add --measure cosine."
            )
        return Table(Neighbour, nearest(RowScorer.of(self.model, compared_by, rows), candidates, k))

    def thesaurus(
        self,
        k: int | None = None,
        *,
        threshold: float | None = None,
        items: Iterable[str] | None = None,
        measure: str | None = None,
        method: str = "exact",
    ) -> "Thesaurus":
        """Return the neighbours of every item, as a stream: the `k` best whose similarity reaches `threshold`.

        - `k`, `threshold`: give either or both. With neither, `k` is 10.
        - `items`: list the neighbours of these items only.
        - `measure`: as in `similarity`.
        - `method`: `exact`; or `minhash`, `lsh` or `ann`, which may miss some. The result has their `recall`.

        Each entry has an `item`, a `rank`, a `neighbour` and their `similarity`.

        >>> import firth, numpy
        >>> table = numpy.array([[4, 3, 0], [3, 4, 0], [0, 3, 4]])
        >>> counts = firth.read_counts(table, rows=["cat", "dog", "car"], columns=["feed", "wash", "drive"])
        >>> [(entry.item, entry.neighbour) for entry in counts.fit().thesaurus(1)]
        [('cat', 'dog'), ('dog', 'cat'), ('car', 'dog')]
        """
        from firth.space.pairs._problem import Wanted
        from firth.space.pairs._thesaurus import Thesaurus

        self.source.warn_if_stale()
        if k is not None:
            k = min(_checked_k(k), len(self))
        elif threshold is None:
            k = _THESAURUS_NEIGHBOURS
        if threshold is not None:
            threshold = checked_number("threshold", threshold, -1e30, 1e30)
        queries = self.lookup.candidates(among=items)
        compared_by = self.model.measure_named(measure)
        return Thesaurus(self.model, queries, compared_by, Wanted(k, threshold), method, self._store)

    def analogy(self, a: str, b: str, c: str, k: int = 10) -> Table[Neighbour]:
        """Return the `k` best answers to "`a` is to `b` as `c` is to what?", with the columns of `similar`.

        They are the items nearest to b - a + c, as unit vectors, other than those three. It is always by cosine.

        >>> import firth, numpy
        >>> table = numpy.array([[1, 0, 0], [0, 1, 0], [1, 0, 1], [0, 1, 1], [1, 1, 0]])
        >>> rows = ["man", "woman", "king", "queen", "child"]
        >>> space = firth.read_counts(table, rows=rows, columns=["he", "she", "reigns"]).fit()
        >>> space.analogy("man", "woman", "king", k=1)[0].item
        'queen'
        """
        k = _checked_k(k)
        target = self.lookup.unit(b) - self.lookup.unit(a) + self.lookup.unit(c)
        direction = target / (np.linalg.norm(target) or 1)
        candidates = self.lookup.candidates(excluded=[self.lookup.row(item) for item in (a, b, c)])
        return Table(Neighbour, nearest_in_angle(self.model, direction[None], candidates, k))

    def explain(self, a: str, b: str, k: int = 10, *, measure: str | None = None) -> Table[ContextShare]:
        """Return the `k` contexts that add most to `similarity(a, b)`, then any share of spelling, then the remainder.

        The shares sum to the similarity. Where it has no exact split, the rows are evidence, with no share.

        The columns are `context`, `share` and `kind`; `line_a` and `line_b`, a line of text where each item has the
        context; and `id_a` and `id_b`, those lines' documents. The `kind` is `direct` if both items have the context
        and `indirect` if only one has, or else `spelling`, `remainder` or `evidence`.

        >>> import firth
        >>> texts = ["She plays the violin. He plays the cello.", "She drives a car. He drives a van."]
        >>> corpus = firth.Corpus.build("small.firth", texts=texts, space=False)
        >>> space = corpus.count(firth.contexts.Window(2, within="sentence")).fit(firth.weight.PPMI())
        >>> shares = space.explain("violin", "cello", k=1)
        >>> [(row.context, round(row.share, 2)) for row in shares]
        [('plays', 0.5), ('(other contexts)', 0.5)]
        >>> shares[0].line_a
        'She plays the violin. He plays the cello.'
        """
        k = _checked_k(k)
        compared_by = self.model.measure_named(measure)
        shares = explain(self.model, self.source, compared_by, self.lookup.row(a), self.lookup.row(b), k)
        return Table(ContextShare, shares)

    def project(self, counts: CountsLike) -> Any:
        """Replay the fitted steps on other `Counts`, such as a sub-corpus's, and return their vectors in this space.

        The result is like `vectors`, with a row for each of `counts.rows`. Contexts are matched by name. Those that
        this space lacks are left out.

        >>> import firth, numpy
        >>> table = numpy.array([[4, 3, 0], [3, 4, 0], [0, 3, 4]])
        >>> counts = firth.read_counts(table, rows=["cat", "dog", "car"], columns=["feed", "wash", "drive"])
        >>> new = firth.read_counts(numpy.array([[2, 7]]), rows=["van"], columns=["drive", "park"])
        >>> counts.fit().project(new).toarray().tolist()
        [[0.0, 0.0, 2.0]]
        """
        from firth.space._align import aligned

        rows = aligned(counts.counted, like=self.model.rows)
        if _are_counted_differently(self.source, counts.source):
            note("These counts were made with other contexts or terms than the space's.")
        return self.model.replay(rows)

    def top_items(self, k: int = 10) -> "Table[Loading]":
        """Return the `k` items and the `k` contexts that stand highest in each dimension or topic of a reduced space.

        The columns are the `dimension` and its `strength`; the `kind`, which is `item` or `context`; and its `rank`,
        `label` and `loading`.

        >>> import firth, numpy
        >>> table = numpy.array([[4, 3, 0], [3, 4, 0], [0, 3, 4]])
        >>> counts = firth.read_counts(table, rows=["cat", "dog", "car"], columns=["feed", "wash", "drive"])
        >>> tops = counts.fit(firth.reduce.SVD(2)).top_items(1)
        >>> [(row.dimension, row.label) for row in tops]
        [(1, 'dog'), (1, 'wash'), (2, 'car'), (2, 'drive')]
        """
        from firth.space._dimensions import top_items

        self.source.warn_if_stale()
        return top_items(self.model, _checked_k(k))

    def export(self, path: StrPath, to: str | None = None) -> None:
        """Write the vectors to a file, in the format `to`.

        That is `word2vec`, `word2vec-binary`, `glove`, `matrix-market` or `projector`. By default, `.bin` is binary,
        `.mtx` is Matrix Market, `.tsv` is for the projector, and all else is `word2vec`. A sparse space can only be
        Matrix Market. Items with no vector are left out.

        >>> import firth, numpy
        >>> table = numpy.array([[4, 3, 0], [3, 4, 0], [0, 3, 4]])
        >>> counts = firth.read_counts(table, rows=["cat", "dog", "car"], columns=["feed", "wash", "drive"])
        >>> counts.fit(firth.reduce.SVD(2)).export("pets.txt")
        >>> firth.read_vectors("pets.txt")
        <Space: 3 items × 2 dimensions>
        """
        from firth.space._export import export

        self.source.warn_if_stale()
        export(self.model, path, format_by_name(path) if to is None else to)


def _checked_k(k: object) -> int:
    count: int = checked_number("k", k, 1, whole=True)
    return count


def _are_counted_differently(first: Source, second: Source) -> bool:
    """Return whether two sources are known to differ in their contexts, or in their terms but for the minimum count."""
    try:
        first_recipe = first.recipe((), "cosine")
        second_recipe = second.recipe((), "cosine")
    except InputError:  # Counts from outside have no recipe.
        return False
    second_terms = replace(second_recipe.terms, min_count=first_recipe.terms.min_count)
    return bool(first_recipe.contexts != second_recipe.contexts or first_recipe.terms != second_terms)
