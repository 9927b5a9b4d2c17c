"""The likeliest tags for a typed English phrase, by Viterbi's algorithm over word classes.

Costs are in nats, and the cheapest sequence of tags wins. A word is given by its key, as `key_of` makes it.
"""

import math
from collections.abc import Sequence
from itertools import pairwise

from firth.phrases.syntax._word_classes import OPEN_TAGS, WordClasses
from firth.text._english import BE, CLOSED_CLASS_TAGS, MODALS, NOUN_BASES, is_participle
from firth.text._scan import PUNCTUATION, TIGHT

# What it costs for one tag to follow another. An empty tag is an end of the phrase, and a pair not listed costs 0.
_TRANSITIONS: dict[str, dict[str, float]] = {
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
    "TO": {**dict.fromkeys([*OPEN_TAGS, "DET", "PRON", "NUM", "ADP", "REL", ""], 5), "VERB": -1, "ADV": 1},
}
# For each clause that is left without a verb.
_NO_VERB = 3.0
# For a verb that has no clause.
_SPARE_VERB = 1.5
# For the same tag on both sides of a conjunction.
_LIKE_CONJUNCTS = -1.5
# For a plural noun that modifies another.
_PLURAL_MODIFIER = 1.0
# For a verb that starts or ends a phrase with no function words, as it would in *poll show support* and *phone call*.
_VERB_AT_AN_END = 1.5
# For *have* or *do* as a main verb.
_AUXILIARY_AS_VERB = 0.5
# For *that* as a determiner or a pronoun.
_DEMONSTRATIVE_THAT = 1.5
# This is added to each class's share of a word, so that none is impossible.
_LEAST_SHARE = 0.002
_MOST_VERBS_OWED = 3

# The last tag, how many clauses still lack their verb, and whether a conjunction has allowed one more verb.
# These two are plain tuples, since one of each is made for every transition.
_State = tuple[str, int, bool]
# A cost, and the tags that have it.
_Path = tuple[float, list[str]]


def tags_of(keys: Sequence[str], breaks: Sequence[int], classes: WordClasses) -> list[str]:
    """Return a tag for each word of one sentence. Each break stands before its word, and a tight one is a hyphen."""
    is_sentence = _is_like_a_sentence(keys, classes)
    paths: dict[_State, _Path] = {("", 1, False): (0.0, [])}
    for position, tag_costs in enumerate(_costs_by_word(keys, breaks, classes, is_sentence=is_sentence)):
        previous_key = keys[position - 1] if position else ""
        paths = _extended(paths, tag_costs, keys[position], previous_key, is_parted=breaks[position] >= PUNCTUATION)
    _, tags = min(_finished(state, path, is_sentence=is_sentence) for state, path in paths.items())
    return tags


def _is_like_a_sentence(keys: Sequence[str], classes: WordClasses) -> bool:
    """Return whether there are three open-class words, or two in a row that the text does not have as a compound."""
    if sum(key not in CLOSED_CLASS_TAGS for key in keys) > 2:
        return True
    return any(
        not CLOSED_CLASS_TAGS.keys() & pair and not classes.are_seen_together(list(pair)) for pair in pairwise(keys)
    )


def _costs_by_word(
    keys: Sequence[str], breaks: Sequence[int], classes: WordClasses, *, is_sentence: bool
) -> list[dict[str, float]]:
    """Return, for each word, the tags that it can have and what each costs, whatever the tags around it."""
    has_function_words = bool(CLOSED_CLASS_TAGS.keys() & keys)
    last = len(keys) - 1
    costs_by_word = []
    # Adverbs are passed over, so that in *was quickly eaten* the verb still follows *was*.
    preceding_key = ""
    for position, (key, shares) in enumerate(zip(keys, classes.shares(list(keys)).tolist(), strict=True)):
        costs = _tag_costs(key, preceding_key, shares)
        if position < last and breaks[position + 1] == TIGHT:
            costs = {"ADJ": 0.5, "NOUN": 0}
        elif breaks[position] == TIGHT and key not in CLOSED_CLASS_TAGS:
            costs |= {"ADJ": 0, "VERB": 5}
        if "VERB" in costs and not has_function_words:
            if len(keys) > 2:
                is_unlikely_verb = position in (0, last)
            else:
                is_unlikely_verb = position == last and not is_sentence and not key.endswith(("s", "ed"))
            if is_unlikely_verb:
                costs["VERB"] += _VERB_AT_AN_END
        if min(costs, key=costs.__getitem__) != "ADV":
            preceding_key = key
        costs_by_word.append(costs)
    return costs_by_word


def _tag_costs(key: str, preceding_key: str, shares: list[float]) -> dict[str, float]:
    """Return the cost of each tag that a word can have. `shares` are those of the open classes in its uses."""
    if key in CLOSED_CLASS_TAGS:
        return {tag: _function_word_cost(key, tag) for tag in CLOSED_CLASS_TAGS[key]}
    if not key[:1].isalpha():
        return {"NUM" if key[:1].isdigit() else "NOUN": 0}
    costs = {tag: -math.log(share + _LEAST_SHARE) for tag, share in zip(OPEN_TAGS, shares, strict=True)}
    follows_be = preceding_key in BE
    if key.endswith("ing"):
        costs["VERB"] = min(costs["VERB"], 1.5)
        if follows_be or "ADP" in CLOSED_CLASS_TAGS.get(preceding_key, ()):
            costs["VERB"] -= 2.5
    elif is_participle(key):
        if follows_be:
            costs["VERB"] -= 1
    elif preceding_key in MODALS:
        costs["VERB"] -= 2
    elif follows_be:
        costs["VERB"] += 4
    return costs


def _function_word_cost(key: str, tag: str) -> float:
    if tag == "VERB":
        return _AUXILIARY_AS_VERB
    if key == "that" and tag in ("DET", "PRON"):
        return _DEMONSTRATIVE_THAT
    return 0.0


def _extended(
    paths: dict[_State, _Path], tag_costs: dict[str, float], key: str, previous_key: str, *, is_parted: bool
) -> dict[_State, _Path]:
    """Return the cheapest path to each state after one more word. `is_parted` is whether punctuation precedes it."""
    extended: dict[_State, _Path] = {}
    for (last_tag, verbs_owed, may_add_verb), (cost, tags) in paths.items():
        transitions = _TRANSITIONS.get(last_tag, {})
        ends_a_phrase = is_parted and last_tag in OPEN_TAGS
        has_room_for_verb = verbs_owed or may_add_verb or is_parted or key.endswith("ing")
        follows_modal = last_tag == "AUX" and previous_key in MODALS
        for tag, tag_cost in tag_costs.items():
            starts_verb = tag in ("VERB", "AUX") and last_tag not in ("AUX", "TO")
            total = cost + tag_cost
            # One verb may follow another freely if a clause is waiting for it, as after a relative clause.
            if not (starts_verb and verbs_owed and last_tag == "VERB"):
                total += transitions.get("" if ends_a_phrase else tag, 0)
            if starts_verb and not has_room_for_verb and last_tag in ("NOUN", "ADJ"):
                total += _SPARE_VERB
            if tags[-2:] == [tag, "CCONJ"]:
                total += _LIKE_CONJUNCTS
            if last_tag == tag == "NOUN" and not is_parted and _is_plural(previous_key):
                total += _PLURAL_MODIFIER

            still_owed = verbs_owed - 1 if starts_verb and verbs_owed else verbs_owed
            # A noun phrase after a modal is the subject of a question, whose verb is yet to come.
            if tag in ("REL", "SCONJ") or (follows_modal and tag in ("DET", "PRON")):
                still_owed = min(still_owed + 1, _MOST_VERBS_OWED)
            state = tag, still_owed, tag == "CCONJ" or (may_add_verb and not starts_verb)
            if state not in extended or total < extended[state][0]:
                extended[state] = total, [*tags, tag]
    return extended


def _finished(state: _State, path: _Path, *, is_sentence: bool) -> _Path:
    """Return the path with the cost of ending there, and of the verbs that never came."""
    last_tag, verbs_owed, _ = state
    cost, tags = path
    cost += _TRANSITIONS.get(last_tag, {}).get("", 0)
    if is_sentence or {"REL", "SCONJ", "AUX"} & set(tags):
        cost += _NO_VERB * verbs_owed
    return cost, tags


def _is_plural(key: str) -> bool:
    return key in NOUN_BASES or (key.endswith("s") and not key.endswith(("ss", "us", "is")))
