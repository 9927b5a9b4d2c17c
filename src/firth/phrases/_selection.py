"""Answers from the plausibility space: whether a sentence makes sense, and what a verb prefers."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from firth._base._errors import InputError, UnknownItemError
from firth.phrases._composer import Composer
from firth.phrases._evidence import PhraseEvidence, UnfitError
from firth.phrases._rows import Plausible, Preferred
from firth.phrases._verbs import OBJECT, SUBJECT, VERB

_ROLES = {"subject": SUBJECT, "nsubj": SUBJECT, "object": OBJECT, "obj": OBJECT, "dobj": OBJECT}
_CANDIDATES = 10_000


def _require_clauses(evidence: PhraseEvidence) -> None:
    if not evidence.verbs.source:
        raise InputError("Outside English, verbs' arguments come only from parses. Give a parsed store as --triples.")


def plausible(composer: Composer, sentence: str | Sequence[str | None]) -> Plausible:
    _require_clauses(composer.evidence)
    if not isinstance(sentence, str):
        if not isinstance(sentence, Sequence) or [isinstance(word, str | None) for word in sentence] != [True] * 3:
            raise InputError(f"Give a sentence, or (subject, verb, object), not {repr(sentence)[:80]}.")
        return _of_triple(composer.evidence, [(word or "").strip() for word in sentence])
    phrase, row = composer.phrase(sentence), Plausible(" ".join(sentence.split()), 0, "", None, None, "ok")
    if composer.reader.lexicon and (faults := composer.lacking(phrase)[0]):
        return replace(row, plausibility=None, status="; ".join(faults))
    # A lexicon's derivation is all that there is. Without one, a phrase in word order has none.
    if not composer.reader.lexicon and phrase.tree.source != "order":
        clauses = [c for c in phrase.tree.clauses() if c.verb.relation not in ("relcl", "acl", "advcl")]
        nodes = next(((c.agent, c.verb, c.patient) for c in clauses if c.agent or c.patient), (None,) * 3)
        row = replace(
            _of_triple(composer.evidence, [node.word if node else "" for node in nodes]), sentence=phrase.text
        )
    try:
        truth = None if row.plausibility is None else round(float(composer.meaning(phrase).factors[0][0]), 6)
        return replace(row, plausibility=truth)
    except UnfitError as error:
        return replace(row, plausibility=None, status=str(error))


def _of_triple(evidence: PhraseEvidence, words: list[str]) -> Plausible:
    text, verb = " ".join(filter(None, words)), words[VERB]
    nouns = {slot: words[slot] for slot in (SUBJECT, OBJECT) if words[slot] and evidence.is_content(words[slot])}
    if not verb or not nouns:
        return Plausible(text, None, "", None, None, "no verb with a noun as its subject or object")
    clause = " ".join(word or "_" for word in words)
    faults = [f"{noun}: {evidence.space.status(noun)}" for noun in nouns.values() if not evidence.is_known(noun)]
    if not len(evidence.verbs.uses(verb).rows):
        faults.append(f"{verb}: never seen as a verb")
    if faults:
        return Plausible(text, None, clause, None, None, "; ".join(faults))
    fits = {slot: evidence.slots[slot].fit(verb, noun) for slot, noun in nouns.items()}
    shown = [round(fits[slot], 6) if slot in fits else None for slot in (SUBJECT, OBJECT)]
    return Plausible(text, round(math.prod(fits.values()), 6), clause, shown[0], shown[1], "ok")


def preferred(evidence: PhraseEvidence, verb: str, role: str, k: int, fillers: Sequence[str] | None) -> list[Preferred]:
    if role not in _ROLES or not isinstance(verb, str):
        raise InputError(f"Give a verb and a role, which is subject or object, not {verb!r} and {role!r}.")
    _require_clauses(evidence)
    slot, labels = evidence.slots[_ROLES[role]], evidence.space.model.rows.labels
    uses = evidence.verbs.uses(verb := verb.strip())
    seen = dict(zip(*(own.tolist() for own in uses.fillers(slot.slot)), strict=True))
    if not seen:
        raise UnknownItemError(f"The text never has the verb {verb!r} with a noun as its {role}.", verb, "absent")
    if fillers is None:
        rows = np.argsort(-slot.nouns, kind="stable")[: min(_CANDIDATES, np.count_nonzero(slot.nouns))]
        fits = slot.fits(verb, evidence.words.units(rows))
        fillers = [label for _, label in sorted(zip(-fits, labels.reordered(rows), strict=True))[:k]]

    def described(noun: str) -> Preferred:
        if not evidence.is_known(noun):
            return Preferred(noun, None, 0, "", "", "", evidence.space.status(noun))
        row = evidence.row(noun)
        nearest = row if row in seen else slot.nearest(verb, evidence.vector(noun))
        line = evidence.verbs.line(uses, slot.slot, nearest)
        return Preferred(
            noun, round(slot.fit(verb, noun), 6), seen.get(row, 0), labels[nearest], line.id, line.text, "ok"
        )

    return list(map(described, fillers))
