"""One method at work: composing, comparing, falling back, and saying what happened."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from firth._base._errors import InputError, UnknownItemError
from firth._base._report import note, plural
from firth.phrases._evidence import PhraseEvidence, UnfitError
from firth.phrases._reader import Phrase, PhraseReader
from firth.phrases._rows import ComparedPhrases
from firth.phrases.methods._method import CompositionMethod, Meaning
from firth.phrases.methods._roles import Roles
from firth.phrases.syntax._tree import checked_phrase

_REMEMBERED_PHRASES = 1 << 16
# A meaning can be a large tensor.
_REMEMBERED_MEANINGS = 64
# How the `method` of a row starts if the one that was asked for could not be used.
_FELL_BACK = "roles, not"


class UnknownPhraseWords(NamedTuple):
    """Why some words of a phrase have no vector, as in `zxqv: absent`, and whether that leaves nothing to compose."""

    faults: list[str]
    leave_nothing: bool


class Composer:
    """Composes phrases by one method for the length of one question, and remembers what it has read and composed."""

    def __init__(self, evidence: PhraseEvidence, reader: PhraseReader, method: CompositionMethod) -> None:
        self.evidence = evidence
        self.reader = reader
        self.method = method
        self._phrase = lru_cache(_REMEMBERED_PHRASES)(lambda text: Phrase(text, reader))
        self._meaning_by = lru_cache(_REMEMBERED_MEANINGS)(self._compose)

    def phrase(self, text: object) -> Phrase:
        """Return the text as a phrase, or refuse it if it is none."""
        return self._phrase(checked_phrase(text))

    def unknown_words(self, phrase: Phrase) -> UnknownPhraseWords:
        """Return what is wrong with the phrase's words. Function words matter only if there are no others."""
        if not phrase.words:
            return UnknownPhraseWords([f"{phrase.text}: no words"], leave_nothing=True)
        word_space = self.evidence.word_space
        content_words = [word for word in phrase.words if word_space.is_content(word)]
        if content_words:
            unknown = [word for word in content_words if not self.evidence.is_known(word)]
            leave_nothing = unknown == content_words
        else:
            leave_nothing = all(word_space.row(word) < 0 for word in phrase.words)
            unknown = phrase.words if leave_nothing else []
        return UnknownPhraseWords([f"{word}: {self.evidence.space.status(word)}" for word in unknown], leave_nothing)

    def _compose(self, method: CompositionMethod, phrase: Phrase) -> Meaning:
        meaning = method.compose(self.evidence, phrase)
        if not meaning.length:
            raise UnfitError("its vector is zero")
        return meaning

    def meaning(self, phrase: Phrase) -> Meaning:
        """Return the phrase's meaning, or raise `UnfitError` if the method cannot take it."""
        return self._meaning_by(self.method, phrase)

    def required_meaning(self, text: str) -> Meaning:
        """Return the meaning of the phrase that was asked about, or say why it has none. Unknown words get a note."""
        phrase = self.phrase(text)
        faults, leave_nothing = self.unknown_words(phrase)
        if leave_nothing:
            raise UnknownItemError(f"{phrase.text!r} has no vector. {'; '.join(faults)}.", phrase.text, faults[0])
        if faults:
            note(f"No vector for {'; '.join(faults)}.")
        try:
            return self.meaning(phrase)
        except UnfitError as error:
            name = self.method.spec_name()
            raise InputError(f"The method {name} cannot compose {phrase.text!r}: {error}.") from error

    def compare(self, a: Phrase, b: Phrase) -> ComparedPhrases:
        """Return the row for two phrases. If the method cannot take them, the default does."""
        unknown_a = self.unknown_words(a)
        unknown_b = self.unknown_words(b)
        faults = "; ".join(dict.fromkeys(unknown_a.faults + unknown_b.faults))
        if unknown_a.leave_nothing or unknown_b.leave_nothing:
            return ComparedPhrases(a.text, b.text, similarity=None, method="", syntax="", status=faults)
        method_used = self.method.spec_name()
        try:
            similarity, syntax = self._cosine_and_syntax(self.method, a, b)
        except UnfitError as error:
            similarity, syntax = self._cosine_and_syntax(Roles(), a, b)
            method_used = f"{_FELL_BACK} {method_used}: {error}"
        status = f"partial: {faults}" if faults else "ok"
        return ComparedPhrases(a.text, b.text, similarity, method_used, syntax, status)

    def _cosine_and_syntax(self, method: CompositionMethod, a: Phrase, b: Phrase) -> tuple[float, str]:
        meaning_a = self._meaning_by(method, a)
        meaning_b = self._meaning_by(method, b)
        return meaning_a.cosine(meaning_b), ", ".join(dict.fromkeys([meaning_a.syntax, meaning_b.syntax]))

    def note_fallbacks(self, rows: Sequence[ComparedPhrases]) -> None:
        """Say if any of the rows fell back to the default method, or to the order of the words for its syntax."""
        reasons = Counter(row.method.partition(": ")[2] for row in rows if row.method.startswith(_FELL_BACK))
        if reasons:
            commonest_reason, _ = reasons.most_common(1)[0]
            pairs = plural(reasons.total(), "pair")
            note(f"Fell back from {self.method.spec_name()} to roles for {pairs}: {commonest_reason}.")
        if any(row.syntax == "order" for row in rows):
            note("With no parser, roles are taken from the order of the words. For a parse, give --parser.")
