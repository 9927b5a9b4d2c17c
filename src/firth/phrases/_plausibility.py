"""Whether a sentence makes sense, and which nouns a verb prefers. The fits come from `_argument_slots`."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from firth._base._errors import InputError, UnknownItemError
from firth.phrases._argument_slots import ArgumentSlot
from firth.phrases._composer import Composer
from firth.phrases._evidence import PhraseEvidence, UnfitError
from firth.phrases._rows import Plausible, Preferred
from firth.phrases._verbs import OBJECT, SUBJECT, VERB
from firth.phrases.syntax._tree import Tree

_SLOT_OF_ROLE = {"subject": SUBJECT, "nsubj": SUBJECT, "object": OBJECT, "obj": OBJECT, "dobj": OBJECT}
# A verb's best nouns are sought among so many of the commonest in that slot of any verb.
_CANDIDATES = 10_000


def plausibility_of(composer: Composer, sentence: str | Sequence[str | None]) -> Plausible:
    """Return the row for a sentence, or for (subject, verb, object). The composer's method must be `plausibility`."""
    _require_clauses(composer.evidence)
    if isinstance(sentence, str):
        return _of_sentence(composer, sentence)
    is_triple = isinstance(sentence, Sequence) and len(sentence) == 3
    if not is_triple or not all(isinstance(word, str | None) for word in sentence):
        raise InputError(f"Give a sentence, or (subject, verb, object), not {repr(sentence)[:80]}.")
    return _of_triple(composer.evidence, [(word or "").strip() for word in sentence])


def _require_clauses(evidence: PhraseEvidence) -> None:
    if not evidence.verbs.has_clauses:
        raise InputError("Outside English, verbs' arguments come only from parses. Give a parsed store as --triples.")


def _of_sentence(composer: Composer, sentence: str) -> Plausible:
    """Return the True of the sentence's meaning, with the fits of its main clause if it has a tree to show that."""
    phrase = composer.phrase(sentence)
    row = Plausible(" ".join(sentence.split()), None, clause="", subject_fit=None, object_fit=None, status="ok")
    if composer.reader.lexicon:
        faults = composer.unknown_words(phrase).faults
        if faults:
            return replace(row, status="; ".join(faults))
    elif phrase.tree.source != "order":
        row = replace(_of_triple(composer.evidence, _main_triple(phrase.tree)), sentence=phrase.text)
        if row.plausibility is None:
            return row
    try:
        truth, _ = composer.meaning(phrase).factors[0]
    except UnfitError as error:
        return replace(row, plausibility=None, status=str(error))
    return replace(row, plausibility=round(float(truth), 6))


def _main_triple(tree: Tree) -> list[str]:
    """Return the agent, verb and patient of the first main clause that has either, with "" for what is missing."""
    for clause in tree.clauses():
        is_subordinate = clause.verb.relation in ("relcl", "acl", "advcl")
        if not is_subordinate and (clause.agent or clause.patient):
            return [node.word if node else "" for node in (clause.agent, clause.verb, clause.patient)]
    return ["", "", ""]


def _of_triple(evidence: PhraseEvidence, words: list[str]) -> Plausible:
    """Return the product of the fits of a subject and an object. An empty string or a pronoun is passed over."""
    text = " ".join(word for word in words if word)
    verb = words[VERB]
    is_content = evidence.word_space.is_content
    nouns = {slot: words[slot] for slot in (SUBJECT, OBJECT) if words[slot] and is_content(words[slot])}
    if not verb or not nouns:
        return Plausible(text, None, "", None, None, status="no verb with a noun as its subject or object")
    clause = " ".join(word or "_" for word in words)
    faults = [f"{noun}: {evidence.space.status(noun)}" for noun in nouns.values() if not evidence.is_known(noun)]
    if not len(evidence.verbs.uses(verb).rows):
        faults.append(f"{verb}: never seen as a verb")
    if faults:
        return Plausible(text, None, clause, None, None, status="; ".join(faults))
    fits = {slot: evidence.slots[slot].fit(verb, noun) for slot, noun in nouns.items()}
    rounded_fits = {slot: round(fit, 6) for slot, fit in fits.items()}
    return Plausible(
        sentence=text,
        plausibility=round(math.prod(fits.values()), 6),
        clause=clause,
        subject_fit=rounded_fits.get(SUBJECT),
        object_fit=rounded_fits.get(OBJECT),
        status="ok",
    )


def preferred_nouns(
    evidence: PhraseEvidence, verb: str, role: str, k: int, nouns: Sequence[str] | None
) -> list[Preferred]:
    """Return a row for each of the `nouns` in this role of the verb or, if they are None, for the `k` that fit best."""
    if role not in _SLOT_OF_ROLE or not isinstance(verb, str):
        raise InputError(f"Give a verb and a role, which is subject or object, not {verb!r} and {role!r}.")
    _require_clauses(evidence)
    verb = verb.strip()
    slot = _SLOT_OF_ROLE[role]
    argument_slot = evidence.slots[slot]
    uses = evidence.verbs.uses(verb)
    filler_rows, counts = uses.fillers(slot)
    frequencies = dict(zip(filler_rows.tolist(), counts.tolist(), strict=True))
    if not frequencies:
        raise UnknownItemError(f"The text never has the verb {verb!r} with a noun as its {role}.", verb, "absent")

    def row_for(noun: str) -> Preferred:
        if not evidence.is_known(noun):
            return Preferred(noun, None, frequency=0, nearest="", id="", line="", status=evidence.space.status(noun))
        row = evidence.word_space.row(noun)
        nearest_row = row if row in frequencies else argument_slot.nearest_filler(verb, evidence.vector(noun))
        line = evidence.verbs.line(uses, slot, nearest_row)
        return Preferred(
            item=noun,
            fit=round(argument_slot.fit(verb, noun), 6),
            frequency=frequencies.get(row, 0),
            nearest=evidence.space.model.rows.labels[nearest_row],
            id=line.id,
            line=line.text,
            status="ok",
        )

    if nouns is None:
        nouns = _best_nouns(evidence, argument_slot, verb, k)
    return [row_for(noun) for noun in nouns]


def _best_nouns(evidence: PhraseEvidence, slot: ArgumentSlot, verb: str, k: int) -> list[str]:
    counts = slot.filler_counts
    rows = np.argsort(-counts, kind="stable")[: min(_CANDIDATES, np.count_nonzero(counts))]
    fits = slot.fits(verb, evidence.word_space.words.units(rows))
    labels = evidence.space.model.rows.labels.reordered(rows)
    return [label for _, label in sorted(zip(-fits, labels, strict=True))[:k]]
