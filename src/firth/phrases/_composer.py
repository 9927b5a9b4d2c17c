"""One method at work: composing, comparing, falling back, and saying what happened."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from firth._base._errors import InputError, UnknownItemError
from firth._base._report import note, plural
from firth.phrases._evidence import PhraseEvidence, UnfitError
from firth.phrases._reader import Phrase, PhraseReader
from firth.phrases._rows import ComparedPhrases, PhraseShare
from firth.phrases.methods._method import CompositionMethod, Meaning, Summand
from firth.phrases.methods._roles import Roles
from firth.phrases.syntax._tree import checked_phrase

_SYNTAX_NOTES = {"order": "With no parser, roles are taken from the order of the words. For a parse, give --parser."}


class Composer:
    def __init__(self, evidence: PhraseEvidence, reader: PhraseReader, method: CompositionMethod) -> None:
        self.evidence, self.reader, self.method = evidence, reader, method
        self._phrase = lru_cache(1 << 16)(lambda text: Phrase(text, reader))
        self._composed = lru_cache(64)(self._compose)

    def phrase(self, text: object) -> Phrase:
        return self._phrase(checked_phrase(text))

    def lacking(self, phrase: Phrase) -> tuple[list[str], bool]:
        """What is wrong with its words, and whether that leaves nothing to compose."""
        evidence = self.evidence
        telling = [word for word in phrase.words if evidence.is_content(word)]
        unknown = [word for word in telling if not evidence.is_known(word)]
        if not telling and all(evidence.row(word) < 0 for word in phrase.words):
            return [f"{word}: {evidence.space.status(word)}" for word in phrase.words] or [
                f"{phrase.text}: no words"
            ], True
        return [f"{word}: {evidence.space.status(word)}" for word in unknown], bool(unknown) and unknown == telling

    def _compose(self, method: CompositionMethod, phrase: Phrase) -> Meaning:
        meaning = method._compose(self.evidence, phrase)
        if not meaning.length:
            raise UnfitError("its vector is zero")
        return meaning

    def meaning(self, phrase: Phrase) -> Meaning:
        return self._composed(self.method, phrase)

    def noted(self, text: str) -> Meaning:
        """Of a phrase that was asked for alone."""
        faults, is_empty = self.lacking(phrase := self.phrase(text))
        if is_empty:
            raise UnknownItemError(f"{phrase.text!r} has no vector. {'; '.join(faults)}.", phrase.text, faults[0])
        if faults:
            note(f"No vector for {'; '.join(faults)}.")
        try:
            return self.meaning(phrase)
        except UnfitError as error:
            raise InputError(
                f"The method {self.method.spec_name()} cannot compose {phrase.text!r}: {error}."
            ) from error

    def compared(self, a: Phrase, b: Phrase) -> ComparedPhrases:
        (first, is_first_empty), (second, is_second_empty) = self.lacking(a), self.lacking(b)
        faults, used = "; ".join(dict.fromkeys(first + second)), self.method.spec_name()
        if is_first_empty or is_second_empty:
            return ComparedPhrases(a.text, b.text, None, "", "", faults)
        try:
            x, y = self.meaning(a), self.meaning(b)
            similarity = x.cosine(y)
        except UnfitError as error:
            x, y = (self._composed(Roles(), phrase) for phrase in (a, b))
            similarity, used = x.cosine(y), f"roles, not {used}: {error}"
        syntax = ", ".join(dict.fromkeys([x.syntax, y.syntax]))
        return ComparedPhrases(a.text, b.text, similarity, used, syntax, f"partial: {faults}" if faults else "ok")

    def report(self, rows: Sequence[ComparedPhrases]) -> None:
        if fallen := [row.method for row in rows if row.method.startswith("roles, not")]:
            reason = Counter(fallen).most_common(1)[0][0].partition(": ")[2]
            note(f"Fell back from {self.method.spec_name()} to roles for {plural(len(fallen), 'pair')}: {reason}.")
        for syntax in {row.syntax for row in rows} & _SYNTAX_NOTES.keys():
            note(_SYNTAX_NOTES[syntax])

    def explained(self, a: str, b: str, k: int) -> list[PhraseShare]:
        x, y = self.noted(a), self.noted(b)
        if not x.parts:
            raise InputError(
                f"The method {self.method.spec_name()} is no sum, so it has no shares. Use roles or additive."
            )
        shares = np.array([p.vector for p in x.parts]) @ np.array([p.vector for p in y.parts]).T / x.length / y.length
        chosen = np.argsort(-np.abs(shares), axis=None, kind="stable")[: min(k, np.count_nonzero(shares))]
        rows = [
            self._share(x.parts[i], y.parts[j], float(shares[i, j]))
            for i, j in zip(*np.unravel_index(chosen, shares.shape), strict=True)
        ]
        rows.sort(key=lambda row: -row.share)
        return [*rows, PhraseShare("", round(x.cosine(y) - sum(row.share for row in rows), 9) + 0, "remainder")]

    def _share(self, a: Summand, b: Summand, share: float) -> PhraseShare:
        first, second = (part.seen and self.evidence.observed.line(part.seen) for part in (a, b))
        lines = [line.text if line else "" for line in (first, second)]
        ids = [line.id if line else "" for line in (first, second)]
        return PhraseShare(f"{a.label} ~ {b.label}", share, "observed" if first or second else "words", *lines, *ids)
