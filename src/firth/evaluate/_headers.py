"""Telling what a gold file tests from the names of its columns."""

import re
from collections.abc import Iterator, Sequence

from firth.evaluate._gold import GoldLayout, Kind
from firth.read._table import column_key

_FIRST, _SECOND = "(word|w|term) ?1|a", "(word|w|term) ?2|b"
_RATING = r"score|similarity|rating|sim|mean|human \(mean\)|relatedness|simlex999"
_WORD = "word|headword|item|term|lemma|noun|concept|target"
_STEM = f"stem|question|prompt|{_WORD}"
_ANSWER = "answer|correct|correct answer|key|solution"
_CLASS = "class|category"
_SYNONYMS = r"(synonym|neighbou?r)s? ?\d*"
_EFFECT = r"score|(.* )?(delta|effect|priming|z?rt|latency|time)( .*)?"

NEEDS: dict[Kind, str] = {
    "pairs": "word1, word2, score",
    "choices": "stem, answer, distractor1, …",
    "analogies": "a, b, c, d",
    "categories": "word, class",
    "priming": "prime, target, unrelated",
    "thesaurus": "word, synonyms",
}


def _key(name: str) -> str:
    return column_key(name.lstrip("#").replace("_", " "))


def is_column_name(cell: str) -> bool:
    """Whether a cell is a likely name for the first column."""
    return bool(re.fullmatch(f"{_STEM}|prime|(word|w|term) ?1", _key(cell)))


def named_layouts(columns: Sequence[str]) -> list[GoldLayout]:
    """Every reading that the names allow, less those that use only some of another's columns."""
    layouts = list(_layouts(columns))
    return [layout for layout in layouts if not any(layout.columns < other.columns for other in layouts)]


def _layouts(columns: Sequence[str]) -> Iterator[GoldLayout]:
    keys = list(map(_key, columns))

    def every(pattern: str) -> list[int]:
        return [at for at, key in enumerate(keys) if re.fullmatch(pattern, key)]

    def each(*patterns: str) -> list[int]:
        """One column for each pattern, or none at all. Of several, `item` gives way: it often numbers the rows."""
        found = [every(pattern) for pattern in patterns]
        found = [[at for at in places if keys[at] != "item"] or places for places in found]
        return [places[0] for places in found] if all(len(places) == 1 for places in found) else []

    def numbers(pattern: str) -> dict[str, int]:
        return {columns[at]: at for at in every(pattern)}

    if (words := each(_FIRST, _SECOND)) and (ratings := numbers(_RATING)):
        yield GoldLayout("pairs", words, numbers=ratings)
    if words := each(_FIRST, _SECOND, "(word|w|term) ?3|c", "(word|w|term) ?4|d|target"):
        yield GoldLayout("analogies", words)
    if words := each(_STEM, _ANSWER):
        if wrong := every(r"(distractor|foil|wrong) ?\d*"):
            yield GoldLayout("choices", words, wrong)
        elif choices := every(r"(choice|option) ?(\d+|[a-h])|[a-h]"):
            yield GoldLayout("choices", words[:1], choices, key=words[1])
    if words := each(_WORD, _CLASS):
        yield GoldLayout("categories", words[:1], key=words[1])
    if words := each("target", "(related )?prime"):
        words += each("(unrelated|control)( prime)?")
        if (effects := numbers(_EFFECT)) or len(words) == 3:
            yield GoldLayout("priming", words, numbers=effects)
    if (words := each(_WORD)) and (synonyms := every(_SYNONYMS)):
        yield GoldLayout("thesaurus", words, synonyms)
