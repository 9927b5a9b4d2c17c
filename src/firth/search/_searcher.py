"""A way of ranking a corpus's documents, and the questions that it answers."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from firth._base._table import Table
from firth.corpus._index import Index, Where
from firth.search._choices import Choices
from firth.search._engine import Engine
from firth.search._hits import Hits, Ranked


class Searcher:
    """One way to rank a corpus's documents, from `Corpus.searcher`. It always answers from the store's latest commit.

    Both methods take these arguments:

    - `where`: conditions on metadata, such as `"year>=1900"`. They pick among the hits, and change no score.
    - `syntax`: `lucene`; `plain`, in which all punctuation is ignored; or `auto`, which reads Lucene's syntax where it
      can and else plain words, with a note.
    """

    def __init__(self, current: Callable[[], Index], choices: Choices) -> None:
        self.engine = Engine(current, choices)

    def search(
        self,
        query: str = "",
        k: int = 10,
        *,
        start: int = 0,
        sort: str | Sequence[str] = (),
        where: Where = (),
        like: str | Sequence[str] = (),
        syntax: str = "auto",
    ) -> Hits:
        """Return a page of up to `k` hits for the query, best first.

        Its columns are `rank`, `id`, `score`, `title`, `snippet`, `highlights` and `metadata`. The table also has
        `total`, `added`, `explain()` and `facets(column)`.

        - `start`: how many hits to skip, for a later page.
        - `sort`: one or more fields or metadata columns to order by in place of the score, such as `year:desc`.
        - `like`: the ids of documents to find more of. If there is a query too, hits must match it as well.

        >>> import firth
        >>> records = [
        ...     {"id": "a", "text": "The barn owl hunts at dusk.", "year": 1990},
        ...     {"id": "b", "text": "Owls hoot, and owls hunt.", "year": 1950},
        ...     {"id": "c", "text": "Swallows nest in the barn.", "year": 1970},
        ... ]
        >>> searcher = firth.Corpus.build("birds.firth", records, space=False).searcher()
        >>> [(hit.id, hit.snippet) for hit in searcher.search("owl")]
        [('b', 'Owls hoot, and owls hunt.'), ('a', 'The barn owl hunts at dusk.')]
        >>> [hit.id for hit in searcher.search("+barn -owl")]
        ['c']
        >>> [hit.id for hit in searcher.search("barn owl", sort="year:desc", where="year>1960")]
        ['a', 'c']
        """
        return self.engine.search(query, k, start=start, sort=sort, where=where, like=like, syntax=syntax)

    def run(
        self, queries: Mapping[str, str] | Iterable[str], k: int = 1000, *, where: Where = (), syntax: str = "plain"
    ) -> Table[Ranked]:
        """Return the `k` best documents for each of many queries, as a table of `query`, `rank`, `id` and `score`.

        `queries` maps names to texts, or lists texts, which are then numbered from 1. This makes no snippets, and is
        far faster than a `search` for each.

        >>> import firth
        >>> texts = ["The barn owl hunts at dusk.", "Owls hoot, and owls hunt.", "Swallows nest in the barn."]
        >>> searcher = firth.Corpus.build("birds.firth", texts=texts, space=False).searcher()
        >>> [(row.query, row.rank, row.id) for row in searcher.run({"q1": "owl", "q2": "nests"})]
        [('q1', 1, '2'), ('q1', 2, '1'), ('q2', 1, '3')]
        """
        return Table(Ranked, self.engine.stream(queries, k, where, syntax))
