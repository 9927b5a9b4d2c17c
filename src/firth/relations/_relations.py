"""`Relations`: the questions that can be asked about relations. Each method checks its arguments, and hands on."""

from collections.abc import Iterable, Sequence

from firth._api._arguments import checked_corpus
from firth._api._commit import DEFAULT_SPACE, check_name
from firth._api._corpus import Corpus
from firth._api._models import save_model
from firth._base._errors import InputError, UnknownItemError
from firth._base._report import note, plural, some
from firth._base._settings import checked_count, checked_number, checked_words
from firth._base._specs import parse_spec
from firth._base._table import Table
from firth.contexts.pairs._members import members_of, pair_of
from firth.contexts.pairs._patterns import Patterns
from firth.relations import _clusters, _comparing, _finding, _hearst, _mapping
from firth.relations._arguments import (
    MAX_TERMS,
    Typed,
    comparisons_of,
    couples_of,
    distinct_terms,
    labelled_pairs,
    pairs_of,
)
from firth.relations._classifier import RelationClassifier
from firth.relations._clusters import ClusteredRelation
from firth.relations._evidence import PairEvidence
from firth.relations._finding import FoundPair
from firth.relations._methods import PatternShare, RelationMethod
from firth.relations._paraphrases import Paraphraser
from firth.relations._questions import Question, questions_from
from firth.relations._rows import Chosen, ClassifiedPair, ComparedPairs, MappedTerm, PairPattern, Paraphrase
from firth.relations._rules import Rules, absence
from firth.relations._taxonomy import Taxonomy, links_of

# A search that a classifier will filter finds this many times as many pairs as are wanted.
_SURPLUS_FOR_A_FILTER = 20


class Relations:
    """The relations between words in a corpus. It always answers from the store's latest commit.

    A pair is written `mason:stone` or `("mason", "stone")`. A `method` is `joined`, `lra` or `offset`, with any
    settings as in `lra:dimensions=100`. With `paths`, patterns are dependency paths, which need parsed text.

    >>> import firth
    >>> texts = ["The mason cuts the stone.", "The tailor cuts the cloth.", "The bird lives in the nest."]
    >>> relations = firth.relations.Relations(firth.Corpus.build("small.firth", texts=texts))
    >>> relations.choose([("mason:stone", ["tailor:cloth", "bird:nest"])])[0].choice
    'tailor:cloth'
    """

    def __init__(self, corpus: Corpus, *, space: str = DEFAULT_SPACE) -> None:
        self._corpus = checked_corpus(corpus)
        self._space = space

    def _evidence(self) -> PairEvidence:
        return PairEvidence.of(self._corpus.store.commit(), self._space)

    def _rules(self, *, paths: bool) -> Rules:
        return Rules.of(self._evidence().locator, paths=paths)

    def patterns(self, pair: Typed, k: int = 20, *, wildcards: bool = False, paths: bool = False) -> Table[PairPattern]:
        """Return the `k` commonest phrases of up to three words between the members, in either order.

        `wildcards` adds those with `*` for some of their words. The columns are `pattern` and `frequency`, and the
        `id` and `line` of one use.

        >>> import firth
        >>> corpus = firth.Corpus.build("small.firth", texts=["The mason cuts the stone."], space=False)
        >>> firth.relations.Relations(corpus).patterns("mason:stone")[0].pattern
        'X cuts the Y'
        """
        index = self._evidence().index
        k = checked_count(k)
        members = pair_of(pair)
        search = Patterns(least=0, wildcards=wildcards, commas=True, paths=paths).search(index, None, [members])
        rows = Table[PairPattern](PairPattern)
        for label, frequency, occurrences in list(search.patterns(0))[:k]:
            line = search.occurrences.quote(occurrences, index.segments)
            rows.append(PairPattern(label, frequency, line.id, line.text))
        if not rows:
            note(f"The text never has {' and '.join(members)} {'linked' if paths else 'within three words'}.")
        return rows

    def similarity(self, a: Typed, b: Typed, *, method: str = "joined") -> float:
        """Return how alike the two relations are, up to 1. Triples and longer tuples are compared through their pairs.

        Raises `UnknownItemError` if there is no evidence.
        """
        (row,) = self.compare([(a, b)], method=method)
        if row.similarity is None:
            raise _comparing.no_similarity(row.status)
        return row.similarity

    def compare(self, comparisons: Iterable[tuple[Typed, Typed]], *, method: str = "joined") -> Table[ComparedPairs]:
        """Return `similarity` for many comparisons at once. Only with `lra` does a score depend on the others.

        The columns are `a`, `b`, `similarity`, the `evidence` that it rests on, and `status`: `ok`, or why it is None.
        """
        rows = _comparing.compared(self._evidence(), _method(method), comparisons_of(comparisons))
        return Table(ComparedPairs, rows)

    def explain(self, a: Typed, b: Typed, k: int = 10, *, method: str = "joined") -> Table[PatternShare]:
        """Return the `k` patterns that add most, each with a line for both pairs, and the similarity's other parts.

        The shares sum to it. With `lra` they belong to the pairs' versions, and the patterns are evidence only.
        The columns are `context`, `share`, `kind`, `line_a`, `line_b`, `id_a` and `id_b`.
        """
        shares = _comparing.explained(self._evidence(), _method(method), pair_of(a), pair_of(b), checked_count(k))
        return Table(PatternShare, shares)

    def choose(self, questions: Iterable[tuple[Typed, Sequence[Typed]]], *, method: str = "joined") -> Table[Chosen]:
        """Return, for each stem and its choices, the most analogous choice, if one score stands alone at the top.

        The columns are `stem`, `choice`, `similarity`, `evidence` and `status`.
        """
        couples = couples_of(questions, 'A question is a stem and a list of choices, as in ("a:b", ["c:d", "e:f"])')
        asked = [(stem, [choices] if isinstance(choices, str) else list(choices)) for stem, choices in couples]
        compared = iter(self.compare([(stem, choice) for stem, choices in asked for choice in choices], method=method))
        rows = Table[Chosen](Chosen)
        for stem, choices in asked:
            scored_choices = [next(compared) for _ in choices]
            rows.append(_comparing.best_choice(":".join(members_of(stem, 0)), scored_choices))
        return rows

    def cluster(self, pairs: Iterable[Typed] | int = 500, count: int | None = None) -> Table[ClusteredRelation]:
        """Group some pairs, or that many mined from the corpus, into `count` clusters; by default √(pairs / 2).

        Each pair's row has its `cluster`, the patterns that `label` that, the pair as `item`, and its `typicality`.
        """
        evidence = self._evidence()
        if isinstance(pairs, Iterable):
            items = pairs_of(pairs)
        else:
            items = _clusters.varied_pairs(evidence, checked_count(pairs))
        count = checked_count(count) if count else None
        return Table(ClusteredRelation, _clusters.pair_clusters(evidence, list(dict.fromkeys(items)), count))

    def questions(
        self, pairs: Iterable[Typed] | int = 1000, k: int = 20, *, clusters: int | None = None, seed: int = 0
    ) -> Table[Question]:
        """Make `k` multiple-choice analogies from `clusters` of some pairs: by default, one for every ten.

        The columns are `stem`, `answer`, `distractor1` to `distractor3`, and `relation`. Another `seed` gives others.
        """
        if isinstance(pairs, Iterable):
            pairs = pairs_of(pairs)
            pair_count = len(pairs)
        else:
            pair_count = pairs
        clustered = self.cluster(pairs, clusters or max(4, pair_count // 10))
        return Table(Question, questions_from(clustered, checked_count(k), seed))

    def paraphrases(self, pattern: str, k: int = 10, *, paths: bool = False) -> Table[Paraphrase]:
        """Return the `k` patterns that the same words fill as one such as `X solves Y`, by Lin and Pantel's DIRT.

        The columns are `pattern`, `similarity`, `frequency`, the shared fillers `x` and `y`, and an `id` and `line`.
        """
        rules = self._rules(paths=paths)
        rule = rules.typed_rule(pattern)
        if not rule:
            raise UnknownItemError(absence(pattern), pattern, "absent")
        return Table(Paraphrase, Paraphraser.of(rules).paraphrases(rule, checked_count(k)))

    def compare_patterns(self, comparisons: Iterable[tuple[str, str]], *, paths: bool = False) -> Table[ComparedPairs]:
        """Return DIRT's similarity between each two patterns, in the columns of `compare`."""
        rules = self._rules(paths=paths)
        couples = couples_of(comparisons, 'A comparison is two patterns, as in ("X solves Y", "X cracks Y")')
        patterns = dict.fromkeys(pattern for couple in couples for pattern in couple)
        rule_of = {pattern: rules.typed_rule(pattern) for pattern in patterns}
        rows = Table[ComparedPairs](ComparedPairs)
        for a, b in couples:
            first = rule_of[a]
            second = rule_of[b]
            if first and second:
                similarity = float(Paraphraser.of(rules).similarities(first, [second])[0])
                rows.append(ComparedPairs(a, b, similarity, "fillers", "ok"))
            else:
                faults = [f"{pattern}: absent or too rare" for pattern in (a, b) if not rule_of[pattern]]
                rows.append(ComparedPairs(a, b, None, "", "; ".join(faults)))
        return rows

    def cluster_patterns(
        self, patterns: Iterable[str] | int = 300, count: int | None = None, *, paths: bool = False
    ) -> Table[ClusteredRelation]:
        """Group some patterns, or that many of the commonest, by DIRT's similarity. The columns are `cluster`'s."""
        rules = self._rules(paths=paths)
        if isinstance(patterns, Iterable):
            rule_of = {pattern: rules.typed_rule(pattern) for pattern in checked_words("patterns", patterns) or ()}
            lacking = [pattern for pattern, rule in rule_of.items() if not rule]
            if lacking:
                note(f"Left out, as absent or too rare: {some(lacking)}.")
            items = list(dict.fromkeys(rule for rule in rule_of.values() if rule))
        else:
            items = rules.commonest(checked_count(patterns))
        count = checked_count(count) if count else None
        return Table(ClusteredRelation, _clusters.pattern_clusters(Paraphraser.of(rules), items, count))

    def train(self, name: str, examples: Iterable[tuple[Typed, str]]) -> None:
        """Learn to name relations from pairs with their labels, and save the model in the store under `name`."""
        check_name(name)
        pairs, labels = labelled_pairs(examples)
        classifier = RelationClassifier.trained(self._evidence(), pairs, labels)
        save_model(self._corpus.store, name, classifier.packed())

    def classify(self, name: str, pairs: Iterable[Typed]) -> Table[ClassifiedPair]:
        """Return each pair's likeliest label by a saved model: `pair`, `label`, `probability` and `status`."""
        classifier = RelationClassifier.opened(self._corpus.store.commit(), name)
        return Table(ClassifiedPair, classifier.classified(pairs_of(pairs)))

    def search(
        self,
        query: str = "",
        k: int = 10,
        *,
        like: Iterable[Typed] = (),
        paraphrases: int = 0,
        keep: tuple[str, str] | None = None,
        paths: bool = False,
    ) -> Table[FoundPair]:
        """Return the words that fill a pattern such as `X causes cancer`, or the pairs that are `like` some examples.

        - `query`: with `like`, it may fix one member, as in `X:japan`.
        - `paraphrases`: search this many of the pattern's too.
        - `keep`: the name of a saved classifier, and the label that it must give to x:y.

        The columns are `x`, `y`, `score`, `frequency`, `patterns`, and an `id` and `line`.

        >>> import firth
        >>> corpus = firth.Corpus.build("small.firth", texts=["Rain causes floods. Frost causes cracks."], space=False)
        >>> firth.relations.Relations(corpus).search("X causes floods")[0].x
        'rain'
        """
        evidence = self._evidence()
        k = checked_count(k)
        examples = pairs_of(like)
        if examples and (paraphrases or paths):
            raise InputError("--paraphrases and --paths are for a pattern, not for examples.")

        def find(count: int) -> list[FoundPair]:
            if examples:
                return _finding.by_examples(evidence, examples, query, count)
            most_paraphrases = checked_number("paraphrases", paraphrases, 0, 100, whole=True)
            return _finding.by_pattern(evidence, query, count, most_paraphrases, paths=paths)

        if keep is None:
            return Table(FoundPair, find(k))
        ((name, label),) = couples_of([keep], "keep is a model's name and one of its labels")
        label = str(label)
        classifier = RelationClassifier.opened(self._corpus.store.commit(), name)
        if label not in classifier.labels:
            raise InputError(f"The model {name} has no label {label!r}, only {some(classifier.labels, 20)}.")
        candidates = find(k * _SURPLUS_FOR_A_FILTER)
        verdicts = classifier.classified([(row.x, row.y) for row in candidates])
        kept = [row for row, verdict in zip(candidates, verdicts, strict=True) if verdict.label == label]
        return Table(FoundPair, kept[:k])

    def taxonomy(
        self,
        relation: str = "kinds",
        *,
        under: str | None = None,
        min_frequency: int | None = None,
        patterns: Sequence[str] = (),
    ) -> Taxonomy:
        """Return the `kinds`, `parts` or `causes` that the text states, as links with no cycles.

        - `under`: only this term's descendants.
        - `min_frequency`: how often a link must be stated; by default twice, or once in under a million words.
        - `patterns`: your own, in which X is the lower term: `Y such as X`.

        The columns are `term`, `broader`, `frequency`, `patterns`, and an `id` and `line`. The table's `export`
        writes it as SKOS.

        >>> import firth
        >>> corpus = firth.Corpus.build("small.firth", texts=["We keep birds such as hens and geese."], space=False)
        >>> [(link.term, link.broader) for link in firth.relations.Relations(corpus).taxonomy()]
        [('geese', 'birds'), ('hens', 'birds')]
        """
        locator = self._evidence().locator
        language = locator.index.language
        cues = _hearst.patterns_for(relation, language, checked_words("patterns", patterns or None) or ())
        usual_least = 2 if locator.index.token_count >= 10**6 else 1
        least = usual_least if min_frequency is None else checked_count(min_frequency)
        links = links_of(locator, cues, plural_heads=relation == "kinds" and language == "en", least=least, under=under)
        if not links:
            scope = f" under {under!r}" if under else ""
            note(f"No link{scope} is stated at least {plural(least, 'time')}.")
        return Taxonomy(links, relation, language)

    def map(self, source: Sequence[str], target: Sequence[str], *, method: str = "joined") -> Table[MappedTerm]:
        """Match each source term with its own target term, so that the relations between them are most alike.

        The columns are `source`, `target`, `similarity`, and the `support`: the analogy that holds best for the term.
        """
        source_terms = distinct_terms(source)
        target_terms = distinct_terms(target)
        if not 2 <= len(source_terms) <= len(target_terms) <= MAX_TERMS:
            raise InputError(f"Give from 2 to {MAX_TERMS} source terms, and at least as many target terms.")
        return Table(MappedTerm, _mapping.mapped(self._evidence(), _method(method), source_terms, target_terms))


def _method(spec: str) -> RelationMethod:
    return parse_spec(spec, RelationMethod.kinds(), "method")
