"""The likeliest tags for a typed English phrase, by Viterbi's algorithm over word classes."""

import math
from collections.abc import Sequence
from itertools import pairwise

from firth.phrases.syntax._classes import OPEN, Classes
from firth.text._english import BE, CLOSED, MODALS, NOUN_BASES, is_participle
from firth.text._scan import PUNCTUATION, TIGHT

# What it costs, in nats, for one tag to follow another. An empty tag is an end of the phrase.
_COSTS: dict[str, dict[str, float]] = {
    "": {"VERB": 0.7, "REL": 3, "SCONJ": 1, "ADV": 1},
    "DET": {"NOUN": -1, "ADJ": -1, "NUM": -1, "ADV": 1, **dict.fromkeys(["VERB", "AUX", "DET", "ADP", "PRON", ""], 5)},
    "PART": {"VERB": 5, "ADV": 1},
    "NUM": {"NOUN": -1, "ADJ": -1, "VERB": 2},
    "ADJ": {"NOUN": -0.5, "VERB": 3, "DET": 3, "AUX": 3, "PRON": 3, "REL": 2, "ADP": 1, "ADV": 1, "PART": 4, "": 1.5},
    "NOUN": {"NOUN": 0.5, "ADJ": 3, "DET": 2.5, "PRON": 2, "NUM": 2, "REL": -1},
    "PRON": {"VERB": -1.5, "AUX": -1.5, "NOUN": 3, "ADJ": 3, "REL": 1, "DET": 1.5},
    "REL": {"VERB": -1.5, "AUX": -1},
    "SCONJ": {"VERB": 2, "AUX": 2, "": 4},
    "VERB": {"VERB": 3, "DET": -1, "PRON": -1, "AUX": 2, "REL": 3, "PART": 4},
    "AUX": {"VERB": -1.5, "ADJ": -1, "ADV": -1, "NOUN": 1, "DET": 0.5, "REL": 3},
    "ADV": {"NOUN": 2, "VERB": -0.5, "ADJ": -0.5, "REL": 2},
    "ADP": {"VERB": 3, "AUX": 3, "DET": -1, "PRON": -0.5},
    "TO": {**dict.fromkeys([*OPEN, "DET", "PRON", "NUM", "ADP", "REL", ""], 5), "VERB": -1, "ADV": 1},
}
# For each clause that is left without a verb, and for a verb that has no clause.
_NO_VERB, _SPARE_VERB = 3.0, 1.5
_LIKE_CONJUNCTS, _PLURAL_MODIFIER = -1.5, 1.0
# Among bare words: *poll show support*, and *phone call*.
_VERB_AT_AN_END = 1.5
_LEAST_SHARE = 0.002

# The last tag, how many clauses still lack their verb, and whether a conjunction has allowed another.
_State = tuple[str, int, bool]


def tags_of(keys: Sequence[str], breaks: Sequence[int], classes: Classes) -> list[str]:
    """Each break stands before its word, and a tight one is a hyphen."""
    best: dict[_State, tuple[float, list[str]]] = {("", 1, False): (0.0, [])}
    before, is_sentence, is_bare = "", _is_like_a_sentence(keys, classes), not CLOSED.keys() & keys
    for at, (key, shares) in enumerate(zip(keys, classes.shares(list(keys)).tolist(), strict=True)):
        options, following = _options(before, key, shares), dict[_State, tuple[float, list[str]]]()
        if TIGHT in breaks[at + 1 : at + 2] or (breaks[at] == TIGHT and key not in CLOSED):
            options = {"ADJ": 0.5, "NOUN": 0} if TIGHT in breaks[at + 1 : at + 2] else options | {"ADJ": 0, "VERB": 5}
        if "VERB" in options and is_bare and (at == len(keys) - 1 or (not at and len(keys) > 2)):
            options["VERB"] += _VERB_AT_AN_END * (len(keys) > 2 or not (is_sentence or key.endswith(("s", "ed"))))
        before = before if min(options, key=options.__getitem__) == "ADV" else key
        for (last, owed, is_free), (cost, tags) in best.items():
            is_parted = breaks[at] >= PUNCTUATION
            for tag, own in options.items():
                is_verb = tag in ("VERB", "AUX") and last not in ("AUX", "TO")
                total = cost + own + _COSTS.get(last, {}).get("" if is_parted and last in OPEN else tag, 0)
                if owed and is_verb and last == "VERB":  # As after a relative clause.
                    total = cost + own
                if is_verb and not (owed or is_free or is_parted or key.endswith("ing")) and last in ("NOUN", "ADJ"):
                    total += _SPARE_VERB
                total += _LIKE_CONJUNCTS * (tags[-2:] == [tag, "CCONJ"])
                total += _PLURAL_MODIFIER * (last == tag == "NOUN" and not is_parted and _is_plural(keys[at - 1]))
                asks = tag in ("REL", "SCONJ") or (last == "AUX" and keys[at - 1] in MODALS and tag in ("DET", "PRON"))
                state = tag, min(max(owed - is_verb, 0) + asks, 3), tag == "CCONJ" or (is_free and not is_verb)
                if state not in following or total < following[state][0]:
                    following[state] = total, [*tags, tag]
        best = following
    no_verb = _NO_VERB * is_sentence

    def whole(state: _State) -> tuple[float, list[str]]:
        (last, owed, _), (cost, tags) = state, best[state]
        lacking = no_verb * owed if not {"REL", "SCONJ", "AUX"} & set(tags) else _NO_VERB * owed
        return cost + _COSTS.get(last, {}).get("", 0) + lacking, tags

    return min(map(whole, best))[1]


def _is_like_a_sentence(keys: Sequence[str], classes: Classes) -> bool:
    """Three open words are, and so are two in a row that the text does not have as a compound."""
    if sum(key not in CLOSED for key in keys) > 2:
        return True
    return any(not CLOSED.keys() & two and not classes.are_seen_together(list(two)) for two in pairwise(keys))


def _is_plural(key: str) -> bool:
    return key in NOUN_BASES or (key.endswith("s") and not key.endswith(("ss", "us", "is")))


def _options(before: str, key: str, shares: list[float]) -> dict[str, float]:
    if key in CLOSED:
        return {tag: 0.5 * (tag == "VERB") + 1.5 * (key == "that" and tag in ("DET", "PRON")) for tag in CLOSED[key]}
    if not key[:1].isalpha():
        return {"NUM" if key[:1].isdigit() else "NOUN": 0}
    costs = {tag: -math.log(share + _LEAST_SHARE) for tag, share in zip(OPEN, shares, strict=True)}
    if key.endswith("ing"):
        costs["VERB"] = min(costs["VERB"], 1.5) - 2.5 * (before in BE or "ADP" in CLOSED.get(before, ()))
    elif is_participle(key):
        costs["VERB"] -= 1.0 * (before in BE)
    elif before in MODALS:
        costs["VERB"] -= 2
    elif before in BE:
        costs["VERB"] += 4
    return costs
