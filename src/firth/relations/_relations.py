"""The questions that can be asked about relations."""

from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from firth._api._arguments import checked_corpus
from firth._api._commit import DEFAULT_SPACE, check_name
from firth._api._corpus import Corpus
from firth._api._models import open_model, save_model
from firth._base._errors import InputError, UnknownItemError
from firth._base._report import note, plural, some
from firth._base._settings import checked_count, checked_number, checked_words
from firth._base._specs import parse_spec
from firth._base._table import Table
from firth._runtime._tasks import slices
from firth.contexts.pairs._members import Pair, members_of, pair_of
from firth.contexts.pairs._patterns import Patterns
from firth.relations import _classifier, _clusters, _finding, _hearst, _mapping
from firth.relations._clusters import ClusteredRelation, Question
from firth.relations._evidence import PairEvidence
from firth.relations._finding import FoundPair
from firth.relations._lra import LRA
from firth.relations._methods import PatternShare, RelationMethod
from firth.relations._paraphrases import Paraphraser
from firth.relations._rows import Chosen, ClassifiedPair, ComparedPairs, MappedTerm, PairPattern, Paraphrase
from firth.relations._rules import Rule, Rules, absence, between_slots
from firth.relations._taxonomy import Taxonomy, links_of

# As `mason:stone`, or `("mason", "stone")`.
Typed = str | Sequence[str]

_COMPARISONS_AT_ONCE = 10_000
_FILTERED = 20


class Relations:
    """The relations between words in a corpus. It always answers from the store's latest commit.

    A pair is written `mason:stone` or `("mason", "stone")`. A `method` is `joined`, `lra` or `offset`, with any
    settings as in `lra:dimensions=100`. With `paths`, patterns are dependency paths.
    """

    def __init__(self, corpus: Corpus, *, space: str = DEFAULT_SPACE) -> None:
        self._corpus = checked_corpus(corpus)
        self._space = space

    def _evidence(self) -> PairEvidence:
        return PairEvidence.of(self._corpus.store.commit(), self._space)

    def patterns(self, pair: Typed, k: int = 20, *, wildcards: bool = False, paths: bool = False) -> Table[PairPattern]:
        """The `k` commonest phrases of up to three words between the members, in either order, each with a line."""
        index, k = self._evidence().index, checked_count(k)
        search = Patterns(least=0, wildcards=wildcards, commas=True, paths=paths).search(index, None, [pair_of(pair)])
        rows = Table[PairPattern](PairPattern)
        for label, frequency, occurrences in list(search.patterns(0))[:k]:
            line = search.occurrences.quote(occurrences, index.segments)
            rows.append(PairPattern(label, frequency, line.id, line.text))
        if not rows:
            note(f"The text never has {' and '.join(pair_of(pair))} {'linked' if paths else 'within three words'}.")
        return rows

    def similarity(self, a: Typed, b: Typed, *, method: str = "joined") -> float:
        """How alike the two relations are, up to 1. Triples and longer tuples are compared through their pairs."""
        (row,) = self.compare([(a, b)], method=method)
        if row.similarity is None:
            raise UnknownItemError(f"There is no similarity. {row.status}.", row.status.partition(": ")[0], row.status)
        return row.similarity

    def compare(self, comparisons: Iterable[tuple[Typed, Typed]], *, method: str = "joined") -> Table[ComparedPairs]:
        """`similarity` for many at once. Only with `lra` does a score depend on the others."""
        chosen, evidence, rows = _method(method), self._evidence(), Table[ComparedPairs](ComparedPairs)
        given = _twos(comparisons, 'A comparison is two pairs, as in ("mason:stone", "potter:clay")')
        both = list(map(_comparable, given))
        for part in slices(len(both), max(len(both), 1) if isinstance(chosen, LRA) else _COMPARISONS_AT_ONCE):
            couples = [list(zip(combinations(a, 2), combinations(b, 2), strict=True)) for a, b in both[part]]
            numbers = _numbered(pair for own in couples for couple in own for pair in couple)
            first, second = np.array([[numbers[pair] for pair in couple] for own in couples for couple in own]).T
            scorer = chosen._scorer(evidence, list(numbers))
            scores, kinds, at = scorer.similarities(first, second), scorer.evidence(first, second), 0
            for (a, b), own in zip(both[part], couples, strict=True):
                span = slice(at, at := at + len(own))
                used = [kind for kind, score in zip(kinds[span], scores[span], strict=True) if not np.isnan(score)]
                # LRA can do without some of a triple's pairs, but an unknown word leaves no score.
                if used and (len(used) == len(own) or isinstance(chosen, LRA)):
                    result = (
                        float(np.nanmean(scores[span])),
                        ", ".join(dict.fromkeys(", ".join(used).split(", "))),
                        "ok",
                    )
                else:
                    faults = filter(None, (scorer.why_unknown(numbers[pair]) for couple in own for pair in couple))
                    result = None, "", "; ".join(dict.fromkeys(faults))  # type: ignore[assignment]
                rows.append(ComparedPairs(":".join(a), ":".join(b), *result))
        return rows

    def explain(self, a: Typed, b: Typed, k: int = 10, *, method: str = "joined") -> Table[PatternShare]:
        """The `k` patterns that add most, each with a line for both pairs, and the other parts of the similarity.

        The shares sum to it. With `lra` they belong to the pairs' versions, and the patterns are evidence only.
        """
        numbers = _numbered(pairs := [pair_of(a), pair_of(b)])
        scorer, (first, second) = (
            _method(method)._scorer(self._evidence(), list(numbers)),
            map(numbers.__getitem__, pairs),
        )
        if reason := scorer.why_unknown(first) or scorer.why_unknown(second):
            raise UnknownItemError(f"There is no similarity. {reason}.", reason.partition(": ")[0], reason)
        return Table(PatternShare, scorer.explain(first, second, checked_count(k)))

    def choose(self, questions: Iterable[tuple[Typed, Sequence[Typed]]], *, method: str = "joined") -> Table[Chosen]:
        """For each stem and its choices, the most analogous choice, if one score stands alone at the top."""
        given = _twos(questions, 'A question is a stem and a list of choices, as in ("a:b", ["c:d", "e:f"])')
        asked = [(stem, [choices] if isinstance(choices, str) else list(choices)) for stem, choices in given]
        compared = iter(self.compare([(stem, choice) for stem, choices in asked for choice in choices], method=method))
        rows = Table[Chosen](Chosen)
        for stem, choices in asked:
            own = [next(compared) for _ in choices]
            scores = {row.b: round(row.similarity, 9) for row in own if row.similarity is not None}
            leaders = [choice for choice, score in scores.items() if score == max(scores.values())]
            name = ":".join(members_of(stem, 0))
            if len(leaders) == 1:
                best = next(row for row in own if row.b == leaders[0])
                rows.append(Chosen(name, best.b, best.similarity, best.evidence, "ok"))
            else:
                rows.append(
                    Chosen(name, None, None, "", "a tie" if leaders else own[0].status if own else "no choices")
                )
        return rows

    def cluster(self, pairs: Iterable[Typed] | int = 500, count: int | None = None) -> Table[ClusteredRelation]:
        """Group some pairs, or that many mined from the corpus, into `count` clusters; by default √(pairs / 2)."""
        evidence = self._evidence()
        given = (
            _clusters.varied_pairs(evidence, checked_count(pairs)) if not isinstance(pairs, Iterable) else _pairs(pairs)
        )
        return Table(
            ClusteredRelation,
            _clusters.pair_clusters(evidence, list(dict.fromkeys(given)), count and checked_count(count)),
        )

    def questions(
        self, pairs: Iterable[Typed] | int = 1000, k: int = 20, *, clusters: int | None = None, seed: int = 0
    ) -> Table[Question]:
        """Make `k` multiple-choice analogies from `clusters` of some pairs: by default, one for every ten."""
        given = pairs if not isinstance(pairs, Iterable) else _pairs(pairs)
        size = given if not isinstance(given, list) else len(given)
        return Table(
            Question,
            _clusters.questions_from(self.cluster(given, clusters or max(4, size // 10)), checked_count(k), seed),
        )

    def paraphrases(self, pattern: str, k: int = 10, *, paths: bool = False) -> Table[Paraphrase]:
        """The patterns that the same words fill as `X solves Y`, by Lin and Pantel's DIRT."""
        rules, rows = Rules.of(self._evidence().locator, paths=paths), Table[Paraphrase](Paraphrase)
        if not (rule := _rule(rules, pattern)):
            raise UnknownItemError(absence(pattern), pattern, "absent")
        paraphraser, words = Paraphraser.of(rules), rules.locator.content.labels
        for other, similarity in paraphraser.nearest(rule, checked_count(k)):
            x, y = ([words[word] for word in own] for own in paraphraser.shared_fillers(rule, other, 3))
            line = rules.quote(paraphraser.example(rule, other))
            rows.append(Paraphrase(rules.label(other), similarity, rules.frequency(other), x, y, line.id, line.text))
        return rows

    def compare_patterns(self, comparisons: Iterable[tuple[str, str]], *, paths: bool = False) -> Table[ComparedPairs]:
        """DIRT's similarity between each two patterns."""
        rules, rows = Rules.of(self._evidence().locator, paths=paths), Table[ComparedPairs](ComparedPairs)
        both = _twos(comparisons, 'A comparison is two patterns, as in ("X solves Y", "X cracks Y")')
        found = {pattern: _rule(rules, pattern) for pattern in dict.fromkeys(p for own in both for p in own)}
        for a, b in both:
            if (first := found[a]) and (second := found[b]):
                rows.append(
                    ComparedPairs(a, b, float(Paraphraser.of(rules).similarities(first, [second])[0]), "fillers", "ok")
                )
            else:
                rows.append(
                    ComparedPairs(a, b, None, "", "; ".join(f"{p}: absent or too rare" for p in (a, b) if not found[p]))
                )
        return rows

    def cluster_patterns(
        self, patterns: Iterable[str] | int = 300, count: int | None = None, *, paths: bool = False
    ) -> Table[ClusteredRelation]:
        """Group some patterns, or that many of the commonest, by DIRT's similarity."""
        rules = Rules.of(self._evidence().locator, paths=paths)
        if not isinstance(patterns, Iterable):
            order = np.argsort(-np.diff(rules.offsets), kind="stable")
            chosen = list(map(Rule, order[rules.is_relational[order]][: checked_count(patterns)].tolist()))
        else:
            found = {pattern: _rule(rules, pattern) for pattern in checked_words("patterns", patterns) or ()}
            if lacking := [pattern for pattern, rule in found.items() if not rule]:
                note(f"Left out, as absent or too rare: {some(lacking)}.")
            chosen = list(dict.fromkeys(filter(None, found.values())))
        return Table(
            ClusteredRelation, _clusters.pattern_clusters(Paraphraser.of(rules), chosen, count and checked_count(count))
        )

    def train(self, name: str, examples: Iterable[tuple[Typed, str]]) -> None:
        """Learn to name relations from pairs with their labels, and save the model in the store under `name`."""
        check_name(name)
        given = _twos(examples, 'An example is a pair and its label, as in ("hot:cold", "antonym")')
        if unlabelled := [
            pair
            for pair, label in given
            if str(label).strip() in ("", "None", "nan", "<NA>") and not (isinstance(label, str) and label.strip())
        ]:
            raise InputError(f"The example {unlabelled[0]} has no label.")
        pairs, labels = [pair_of(pair) for pair, _ in given], [str(label) for _, label in given]
        packed = _classifier.RelationClassifier.trained(self._evidence(), pairs, labels).packed()
        save_model(self._corpus.store, name, packed)

    def _classifier(self, name: str) -> _classifier.RelationClassifier:
        commit = self._corpus.store.commit()
        saved = open_model(commit, name, _classifier.KIND)
        if saved.space is None or saved.space not in commit.spaces:
            raise InputError(f"The model {name} needs the space {saved.space}. Build it, or train again.")
        return _classifier.RelationClassifier.unpacked(PairEvidence.of(commit, saved.space), saved)

    def classify(self, name: str, pairs: Iterable[Typed]) -> Table[ClassifiedPair]:
        """Each pair's likeliest label, by a saved model."""
        model, given, rows = self._classifier(name), _pairs(pairs), Table[ClassifiedPair](ClassifiedPair)
        for pair, chances in zip(given, model.probabilities(given), strict=True):
            if np.isnan(chances[0]):
                rows.append(ClassifiedPair(":".join(pair), None, None, model.evidence.why_unknown(pair)))
            else:
                rows.append(ClassifiedPair(":".join(pair), model.labels[chances.argmax()], float(chances.max()), "ok"))
        return rows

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
        """The words that fill `X causes cancer`, or the pairs that are `like` some examples.

        - `query`: with `like`, it may fix one member, as in `X:japan`.
        - `paraphrases`: search this many of the pattern's too.
        - `keep`: the name of a saved classifier, and the label that it must give to x:y.
        """
        evidence, k, examples = self._evidence(), checked_count(k), _pairs(like)
        if keep is not None:
            ((name, label),) = _twos([keep], "keep is a model's name and one of its labels")
            keep = name, str(label)
        if examples and (paraphrases or paths):
            raise InputError("--paraphrases and --paths are for a pattern, not for examples.")
        model, wanted = keep and self._classifier(keep[0]), k * (_FILTERED if keep else 1)
        if model and keep and keep[1] not in model.labels:
            raise InputError(f"The model {keep[0]} has no label {keep[1]!r}, only {some(model.labels, 20)}.")
        if examples:
            x, y = ("" if member.upper() in ("X", "Y", "?") else member for member in pair_of(query or "X:Y"))
            found = _finding.by_examples(evidence, examples, (x, y), wanted)
        else:
            found = _finding.by_pattern(
                evidence, query, wanted, checked_number("paraphrases", paraphrases, 0, 100, whole=True), paths
            )
        if model and keep:
            chances = np.nan_to_num(model.probabilities([(row.x, row.y) for row in found]))
            found = [
                r for r, own in zip(found, chances, strict=True) if own.any() and model.labels[own.argmax()] == keep[1]
            ]
        return Table(FoundPair, found[:k])

    def taxonomy(
        self,
        relation: str = "kinds",
        *,
        under: str | None = None,
        min_frequency: int | None = None,
        patterns: Sequence[str] = (),
    ) -> Taxonomy:
        """The `kinds`, `parts` or `causes` that the text states, with no cycles.

        - `under`: only this term's descendants.
        - `min_frequency`: how often a link must be stated; by default twice, or once in under a million words.
        - `patterns`: your own, in which X is the lower term: `Y such as X`.
        """
        locator, own = self._evidence().locator, checked_words("patterns", patterns or None) or ()
        chosen, language = _hearst.patterns_for(relation, locator.index.language, own), locator.index.language
        least = 1 + (locator.index.token_count >= 10**6) if min_frequency is None else checked_count(min_frequency)
        links = links_of(
            locator, chosen, plural_heads=relation == "kinds" and language == "en", least=least, under=under
        )
        if not links:
            note(f"No link{f' under {under!r}' * bool(under)} is stated at least {plural(least, 'time')}.")
        return Taxonomy(links, relation, language)

    def map(self, source: Sequence[str], target: Sequence[str], *, method: str = "joined") -> Table[MappedTerm]:
        """Match each source term with its own target term, so that the relations between them are most alike."""
        a, b = (_terms(terms) for terms in (source, target))
        if not 2 <= len(a) <= len(b) <= _mapping.MAX_TERMS:
            raise InputError(f"Give from 2 to {_mapping.MAX_TERMS} source terms, and at least as many target terms.")
        return Table(MappedTerm, _mapping.mapped(self._evidence(), _method(method), a, b))


def _method(spec: str) -> RelationMethod:
    return parse_spec(spec, RelationMethod.kinds(), "method")


def _pairs(typed: Iterable[Typed]) -> list[Pair]:
    return list(map(pair_of, [typed] if isinstance(typed, str) else typed))


def _terms(typed: Sequence[str]) -> list[str]:
    terms = [" ".join(term.split()) for term in checked_words("The terms", typed) or ()]
    if "" in terms or len(set(terms)) < len(terms):
        raise InputError("No term may be empty, or be in its list twice.")
    return terms


def _twos(given: Iterable[Any], rule: str) -> list[tuple[Any, Any]]:
    entries = list(given)
    for entry in entries:
        if not isinstance(entry, tuple | list) or len(entry) != 2:
            raise InputError(f"{rule}, not {repr(entry)[:80]}.")
    return entries


def _numbered(pairs: Iterable[Any]) -> dict[Pair, int]:
    return {pair: n for n, pair in enumerate(dict.fromkeys(pairs))}


def _comparable(comparison: tuple[Typed, Typed]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    a, b = (members_of(typed, 0) for typed in comparison)
    if len(a) != len(b) or len(a) > _mapping.MAX_TERMS:
        raise InputError(
            f"{':'.join(a)} and {':'.join(b)} must have as many members, and at most {_mapping.MAX_TERMS}."
        )
    return a, b


def _rule(rules: Rules, pattern: str) -> Rule | None:
    between, is_reversed = between_slots(pattern)
    return rules.rule(between, is_reversed=is_reversed)
