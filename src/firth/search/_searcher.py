"""A way of ranking a corpus's documents, and the questions that it answers."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np

from firth._base._arrays import Array, offsets_of
from firth._base._errors import InputError
from firth._base._report import note, plural, some, stage
from firth._base._settings import checked_number
from firth._base._table import Table
from firth._runtime._tasks import slices
from firth.corpus._index import Index, Where
from firth.search._batch import leaders
from firth.search._choices import Choices, Plan
from firth.search._collection import Collection
from firth.search._expansion import telling_terms
from firth.search._hits import Hits
from firth.search._matching import MatchedClause, Matcher
from firth.search._order import best_first, ranks_of, sort_spec
from firth.search._query import Group, Node, open_but_for
from firth.search._rankers import ByBM25
from firth.search._reader import SYNTAXES
from firth.search._scoring import Scores, scores_of
from firth.search._spellings import close_spellings
from firth.space._retrieval_weights import BM25
from firth.text._fold import fold

_QUERIES_AT_ONCE = 4096
# Below this many queries × documents, loading the compiled search takes longer than it saves.
_WORTH_COMPILING = 50_000_000
_MOST_NAMED = 3


@dataclass(slots=True)
class Ranked:
    query: str
    rank: int
    id: str
    score: float


class Searcher:
    """What `Corpus.searcher` gives. It always answers from the store's latest commit.

    `where` picks among the hits, and changes no score. `syntax` is `lucene`; `plain`, in which all punctuation is
    ignored; or `auto`, which reads Lucene's syntax where it can and else plain words, with a note.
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
        """`k` hits after the first `start`, best first, or in the order of fields such as `year:desc`.

        `like` has the ids of documents to find more of. A query must then match as well.
        """
        plan, syntax = self.engine.plan(where), _checked(syntax)
        node = plan.reader.read(query, syntax)
        hits = _hits(plan, node, k, start, sort, like)
        if node == Group() and not like:
            note("The query holds no words; punctuation and symbols are not indexed.")
        if plan.method.translations and not like and node != Group() and not open_but_for(node):
            note("Only plain words are translated. Phrases, fields and required words must match as they are typed.")
        elif not plan.method.translations:
            _note_unknown(plan.collection, [clause for clause in hits._scores.clauses if clause.kind == "query"])
        return hits

    def run(
        self, queries: Mapping[str, str] | Iterable[str], k: int = 1000, *, where: Where = (), syntax: str = "plain"
    ) -> Table[Ranked]:
        """The `k` best ids and scores for each of many queries, which are numbered from 1 unless they have ids."""
        return Table(Ranked, self.engine.stream(queries, k, where, syntax))


class Engine:
    """What a `Searcher` offers firth's own packages: filters, streams and pages. `current` gives the latest index."""

    def __init__(self, current: Callable[[], Index], choices: Choices) -> None:
        self.current = current
        self._choices = choices

    def filtered(self, query: str, filters: Sequence[str], k: int, start: int, sort: Sequence[str]) -> Hits:
        """Each filter is a query that hits must match, and that changes no score."""
        plan = self.plan(())
        for text in filters:
            plan = replace(plan, allowed=_scored(plan, plan.reader.read(text, "lucene"))[1])
        return _hits(plan, plan.reader.read(query, "lucene"), k, start, sort, ())

    def plan(self, where: Where) -> Plan:
        return self._choices.applied(self.current(), where)

    def stream(self, queries: Mapping[str, str] | Iterable[str], k: int, where: Where, syntax: str) -> Iterator[Ranked]:
        k, given = checked_number("k", k, 1, whole=True), [queries] if isinstance(queries, str) else queries
        named = [
            (str(name), text) for name, text in (given.items() if isinstance(given, Mapping) else enumerate(given, 1))
        ]
        plan, syntax, unanswered = self.plan(where), _checked(syntax), list[str]()
        is_fast = len(named) * plan.collection.size >= _WORTH_COMPILING
        with stage("Searching", len(named)) as advance:
            for part in slices(len(named), _QUERIES_AT_ONCE):
                names, texts = map(list, zip(*named[part], strict=True))
                found = _fast_answers(plan, texts, syntax, k) if is_fast else {}
                advance(len(found))
                for n in [n for n in range(len(names)) if n not in found]:
                    with _blaming(names[n]):
                        scores, matched = _scored(plan, plan.reader.read(texts[n], syntax))
                    best = best_first(plan.collection, scores.totals, matched, k)
                    found[n] = best, scores.totals[best]
                    advance(1)
                unanswered += [name for n, name in enumerate(names) if not len(found[n][0])]
                yield from _ranked(plan.collection, names, [found[n] for n in range(len(names))], k)
        _note_unanswered(unanswered, len(named))

    def pages(
        self, queries: Mapping[str, str], k: int, *, start: int, sort: Sequence[str], where: Where, syntax: str
    ) -> Iterator[tuple[str, Hits]]:
        """What `search` gives for each query, all from one commit, and with no notes about single words."""
        plan, unanswered = self.plan(where), list[str]()
        with stage("Searching", len(queries)) as advance:
            for name, text in queries.items():
                with _blaming(name):
                    hits = _hits(plan, plan.reader.read(text, syntax), k, start, sort, ())
                unanswered += [name] * (not hits.total)
                advance(1)
                yield name, hits
        _note_unanswered(unanswered, len(queries))


@contextmanager
def _blaming(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"Query {name}: {error}") from None


def _scored(plan: Plan, node: Node) -> tuple[Scores, Array]:
    scores = scores_of(Matcher(plan.collection), node, plan.method)
    return scores, scores.matched if plan.allowed is None else scores.matched & plan.allowed


def _hits(plan: Plan, node: Node, k: int, start: int, sort: str | Sequence[str], like: str | Sequence[str]) -> Hits:
    k, start = checked_number("k", k, 1, whole=True), checked_number("start", start, 0, whole=True)
    if examples := _numbers(plan.collection, like):
        terms = telling_terms(plan.collection, dict.fromkeys(examples, 1.0))
        alike = Group(should=tuple(Group(should=(t,), boost=boost / max(terms.values())) for t, boost in terms.items()))
        node = alike if node == Group() else Group(must=(node, alike))
        plan = replace(plan, method=replace(plan.method, feedback=0, expand=None))
    scores, matched = _scored(plan, node)
    matched[examples], keys = False, [sort] if isinstance(sort, str) else list(sort)
    if keys and sort_spec(keys[0]) != ("score", True):
        matched = matched & scores.direct
    order = best_first(plan.collection, scores.totals, matched, start + k, keys)
    return Hits(scores, matched, order[start:], start)


def _fast_answers(plan: Plan, queries: list[str], syntax: str, k: int) -> dict[int, tuple[Array, Array]]:
    ranker = plan.method.ranker
    if not isinstance(ranker, ByBM25) or not plan.method.is_one_pass:
        return {}
    bags = plan.reader.bags(queries, syntax)
    found = leaders(plan.collection, BM25(ranker.k1, ranker.b), list(bags.values()), k, plan.allowed) if bags else []
    return dict(zip(bags, found, strict=True))


def _ranked(collection: Collection, names: list[str], found: list[tuple[Array, Array]], k: int) -> Iterator[Ranked]:
    lengths = [len(documents) for documents, _ in found]
    owners, scores = np.repeat(np.arange(len(found)), lengths), np.concatenate([scores for _, scores in found])
    distinct, which = np.unique(np.concatenate([documents for documents, _ in found]), return_inverse=True)
    ids = collection.ids(distinct)
    order, ranks = (
        np.lexsort([ranks_of(ids)[which], -scores, owners]),
        np.arange(len(owners)) - offsets_of(lengths)[owners] + 1,
    )
    kept = order[ranks <= k]
    queries, documents = map(names.__getitem__, owners[kept].tolist()), map(ids.__getitem__, which[kept].tolist())
    return map(Ranked, queries, ranks[ranks <= k].tolist(), documents, scores[kept].tolist())


def _checked(syntax: str) -> str:
    if syntax not in SYNTAXES:
        raise InputError(f"The syntax is one of {', '.join(SYNTAXES)}, not {syntax!r}.")
    return syntax


def _numbers(collection: Collection, given: str | Sequence[str]) -> list[int]:
    ids = list(map(str, [given] if isinstance(given, str | int) else given))
    if missing := [id_ for id_ in ids if id_ not in collection.numbers]:
        raise InputError(f"No document has the id {some(missing)}.")
    return [collection.numbers[id_] for id_ in ids]


def _note_unanswered(names: list[str], asked: int) -> None:
    if names:
        note(f"No hits for {len(names):,} of the {asked:,} queries: {some(names)}.")


def _note_unknown(collection: Collection, clauses: list[MatchedClause]) -> None:
    unknown = list({clause.text.label: clause.text for clause in clauses if not len(clause.documents)}.values())
    for text in unknown[:_MOST_NAMED]:
        is_word = text.term is not None
        close = (
            close_spellings(fold(text.words[0], collection.analyser.language), collection.segments) if is_word else []
        )
        note(f"{text.label} is absent: no document has it." + f" Close spellings: {', '.join(close)}." * bool(close))
    if rest := unknown[_MOST_NAMED:]:
        note(f"No document has {plural(len(rest), 'other term')} either: {some([text.label for text in rest])}.")
