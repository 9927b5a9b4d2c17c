"""What kind of answer an English question wants, and which stretches of a sentence could give it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import regex

from firth.text._english import CLOSED, VERB_BASES

ASKING = frozenset(["what", "which", "who", "whom", "whose", "when", "where", "why", "how", "many", "much", "name"])
_KINDS = {
    "date": r"^when\b|\bwhen (did|was|were|is|does)\b|\b(what|which) (\w+ )?(years?|century|decade|date|day|month)\b",
    "number": r"\bhow (many|much|long|old|far|large|big|high|tall|often)\b|\b(percent(age)?|population|number of)\b",
    "person": r"\bwho(m|se)?\b",
    "place": r"\bwhere\b|\b(what|which) (\w+ )?(city|country|countries|state|town|region|river|nation)\b",
    "reason": r"\bwhy\b",
}
_MONTHS = "january february march april may june july august september october november december"
_DATE = regex.compile(rf"(?i)\b(1\d{{3}}s?|20\d\ds?|century|{_MONTHS.replace(' ', '|')})\b")
_NUMBERS = "one two three four five six seven eight nine ten eleven twelve twenty thirty hundred thousand million half"
_NUMBER = regex.compile(rf"(?i)\d|\b({_NUMBERS.replace(' ', '|')})")
_JOINERS = ("of", "and", "de", "the", "to")
_UNITS = ("km", "m", "kg", "metres", "meters", "feet", "miles", "kilometres", "kilometers", "percent", "tons")
_MOST_WORDS = 6


@dataclass(frozen=True)
class PassageWord:
    """Its place in its sentence, and whether the question has it."""

    text: str
    start: int
    end: int
    is_asked: bool


def kind_of(question: str) -> str:
    """`date`, `number`, `person`, `place`, `reason` or `thing`, by whichever sign comes first."""
    found = [(m.start(), kind) for kind, sign in _KINDS.items() if (m := regex.search(sign, question.lower()))]
    opening = regex.search(r"\b(what|which)\b", question.lower())
    if found and min(found)[1] == "person" and opening and opening.start() < min(found)[0]:
        return "thing"
    return min(found)[1] if found else "thing"


def _is_nominal(word: PassageWord) -> bool:
    key = word.text.lower()
    if key in CLOSED:
        return "NUM" in CLOSED[key] or (key == "may" and word.text == "May")
    is_verb = (key.endswith(("ed", "ly")) and len(key) > 4) or key in VERB_BASES
    return not is_verb or (word.text[0].isupper() and word.start > 0)


def spans(sentence: str, words: Sequence[PassageWord], kind: str) -> Iterator[tuple[int, int]]:
    """The first and last word of each noun phrase, less the question's words at its ends; or of each reason."""
    if kind == "reason":
        for at, word in enumerate(words[:-1]):
            if word.text.lower() in ("because", "due", "to", "since"):
                ends = (n for n in range(at + 1, len(words) - 1) if "," in sentence[words[n].end : words[n + 1].start])
                yield at + 1, min(next(ends, len(words) - 1), at + 2 * _MOST_WORDS)
        return
    start = 0
    while start < len(words):
        end = start
        while _is_nominal(words[start]) and (step := _step(sentence, words, end)) and end + step - start < _MOST_WORDS:
            end += step
        own = [at for at in range(start, end + 1) if _is_nominal(words[at]) and not words[at].is_asked]
        if kind in ("number", "date"):
            own = [
                at
                for at in own
                if (_NUMBER if kind == "number" else _DATE).search(words[at].text) or words[at].text.isdigit()
            ] or own
        if own:
            yield own[0], own[-1] + (own[-1] < end and words[own[-1] + 1].text in _UNITS)
        start = end + 1


def _step(sentence: str, words: Sequence[PassageWord], at: int) -> int:
    """How many more words the phrase that has reached here takes in."""

    def is_joined(n: int) -> bool:
        gap = sentence[words[n].end : words[n + 1].start] if n + 1 < len(words) else ""
        return (
            gap in (" ", "-", "–")
            or (gap == ". " and len(words[n].text) == 1)
            or (gap == ", " and words[n].text.isdigit() and len(words[n].text) < 3)
        )

    if not is_joined(at):
        return 0
    if _is_nominal(words[at + 1]):
        return 1
    is_name = is_joined(at + 1) and _is_nominal(words[at + 2]) and not words[at + 2].is_asked and not words[at].is_asked
    return (
        2
        if is_name
        and words[at + 1].text in _JOINERS
        and (words[at + 1].text == "and" or not words[at + 2].text.islower())
        else 0
    )


def fit(text: str, before: str, kind: str) -> float:
    """How well a stretch suits the kind of answer, from 0 to 1. `before` is the word before it."""
    is_date, is_name = bool(_DATE.search(text)), text[0].isupper() and bool(before)
    is_number = bool(_NUMBER.search(text)) and not is_date
    return {
        "date": is_date + 0.4 * is_number,
        "number": is_number + 0.2 * is_date,
        "person": max(
            is_name and not is_date, 0.8 * text[0].isupper() * (not is_date), 0.3 * (not is_number and not is_date)
        ),
        "place": 0.7 * (is_name and not is_date) + 0.3 * (before in ("in", "at", "to", "from", "near")) * (not is_date),
        "reason": 1 if before != "to" else 0.7,
        "thing": 0.8 + 0.1 * is_name + 0.1 * (" " in text) - 0.3 * (is_date or is_number),
    }[kind]
