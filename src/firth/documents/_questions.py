"""What kind of answer an English question wants, and which stretches of a sentence could give it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import regex

from firth.text._english import CLOSED_CLASS_TAGS, VERB_BASES

# The words that make a question, and say nothing of its subject.
ASKING = frozenset(["what", "which", "who", "whom", "whose", "when", "where", "why", "how", "many", "much", "name"])
_SIGNS_OF_KINDS = {
    "date": r"^when\b|\bwhen (did|was|were|is|does)\b|\b(what|which) (\w+ )?(years?|century|decade|date|day|month)\b",
    "number": r"\bhow (many|much|long|old|far|large|big|high|tall|often)\b|\b(percent(age)?|population|number of)\b",
    "person": r"\bwho(m|se)?\b",
    "place": r"\bwhere\b|\b(what|which) (\w+ )?(city|country|countries|state|town|region|river|nation)\b",
    "reason": r"\bwhy\b",
}
_MONTHS = "january|february|march|april|may|june|july|august|september|october|november|december"
_DATE = regex.compile(rf"(?i)\b(1\d{{3}}s?|20\d\ds?|century|{_MONTHS})\b")
_NUMERALS = "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|twenty|thirty|hundred|thousand|million|half"
_NUMBER = regex.compile(rf"(?i)\d|\b({_NUMERALS})")
_JOINERS = ("of", "and", "de", "the", "to")
_UNITS = ("km", "m", "kg", "metres", "meters", "feet", "miles", "kilometres", "kilometers", "percent", "tons")
_BEFORE_A_REASON = ("because", "due", "to", "since")
_BEFORE_A_PLACE = ("in", "at", "to", "from", "near")
_MOST_WORDS_IN_A_PHRASE = 6
_MOST_WORDS_IN_A_REASON = 12


@dataclass(frozen=True)
class PassageWord:
    """A word that is `sentence[start:end]`. It `is_asked` if the question has it too."""

    text: str
    start: int
    end: int
    is_asked: bool


def kind_of(question: str) -> str:
    """Return `date`, `number`, `person`, `place` or `reason`, by whichever sign comes first, or else `thing`."""
    question = question.lower()
    signs = []
    for kind, pattern in _SIGNS_OF_KINDS.items():
        sign = regex.search(pattern, question)
        if sign:
            signs.append((sign.start(), kind))
    if not signs:
        return "thing"
    start, kind = min(signs)
    # In "What did the man who won say?", it is not "who" that asks.
    if kind == "person" and regex.search(r"\b(what|which)\b", question[:start]):
        return "thing"
    return kind


def answer_spans(sentence: str, words: Sequence[PassageWord], kind: str) -> Iterator[tuple[int, int]]:
    """Yield the first and last word of each stretch that could be an answer of this kind.

    That is a reason, or else a noun phrase less the question's words at its ends.
    """
    if kind == "reason":
        yield from _reasons(sentence, words)
        return
    for phrase in _noun_phrases(sentence, words):
        places = [place for place in phrase if _is_nominal(words[place]) and not words[place].is_asked]
        if kind in ("number", "date"):
            pattern = _NUMBER if kind == "number" else _DATE
            figures = [place for place in places if pattern.search(words[place].text) or words[place].text.isdigit()]
            places = figures or places
        if places:
            last = places[-1]
            has_unit = last + 1 in phrase and words[last + 1].text in _UNITS
            yield places[0], last + 1 if has_unit else last


def _reasons(sentence: str, words: Sequence[PassageWord]) -> Iterator[tuple[int, int]]:
    """Yield the first and last word of what follows each word such as *because*, up to the next comma."""
    for place, word in enumerate(words[:-1]):
        if word.text.lower() in _BEFORE_A_REASON:
            limit = min(len(words) - 1, place + _MOST_WORDS_IN_A_REASON)
            last = place + 1
            while last < limit and "," not in _gap_after(sentence, words, last):
                last += 1
            yield place + 1, last


def _noun_phrases(sentence: str, words: Sequence[PassageWord]) -> Iterator[range]:
    """Yield the places of the words of each run that looks like a noun phrase."""
    first = 0
    while first < len(words):
        last = first
        if _is_nominal(words[first]):
            while step := _further_words(sentence, words, last):
                if last + step - first >= _MOST_WORDS_IN_A_PHRASE:
                    break
                last += step
            yield range(first, last + 1)
        first = last + 1


def _further_words(sentence: str, words: Sequence[PassageWord], last: int) -> int:
    """Return how many more words a phrase takes in after the word `last`: a noun, two as in *of York*, or none."""
    if not _is_joined_to_next(sentence, words, last):
        return 0
    if _is_nominal(words[last + 1]):
        return 1
    if not _is_joined_to_next(sentence, words, last + 1):
        return 0
    before, joiner, after = words[last : last + 3]
    if joiner.text not in _JOINERS or not _is_nominal(after) or before.is_asked or after.is_asked:
        return 0
    return 2 if joiner.text == "and" or not after.text.islower() else 0


def _is_joined_to_next(sentence: str, words: Sequence[PassageWord], place: int) -> bool:
    """Return whether a phrase can go on past this word, over any punctuation that follows it."""
    gap = _gap_after(sentence, words, place)
    word = words[place].text
    if gap == ". ":  # An initial, as in J. Smith.
        return len(word) == 1
    if gap == ", ":  # A day, as in May 4, 1832.
        return word.isdigit() and len(word) < 3
    return gap in (" ", "-", "–")


def _gap_after(sentence: str, words: Sequence[PassageWord], place: int) -> str:
    """Return what stands between a word and the next, or nothing after the last."""
    return sentence[words[place].end : words[place + 1].start] if place + 1 < len(words) else ""


def _is_nominal(word: PassageWord) -> bool:
    """Guess from its spelling whether a word belongs in a noun phrase."""
    key = word.text.lower()
    if key in CLOSED_CLASS_TAGS:
        return "NUM" in CLOSED_CLASS_TAGS[key] or word.text == "May"
    is_verb_or_adverb = (key.endswith(("ed", "ly")) and len(key) > 4) or key in VERB_BASES
    return not is_verb_or_adverb or (word.text[0].isupper() and word.start > 0)


def suitability(text: str, word_before: str, kind: str) -> float:
    """Return how well a stretch of text suits the kind of answer, from 0 to 1.

    `word_before` is in lower case, and is empty at the start of a sentence.
    """
    is_date = bool(_DATE.search(text))
    is_number = not is_date and bool(_NUMBER.search(text))
    is_capitalised = text[0].isupper()
    is_name = is_capitalised and bool(word_before)
    if kind == "reason":
        return 0.7 if word_before == "to" else 1.0
    # The other kinds weigh signs that are each 0 or 1.
    if kind == "date":
        return 1.0 * is_date + 0.4 * is_number
    if kind == "number":
        return 1.0 * is_number + 0.2 * is_date
    if kind == "thing":
        return 0.8 + 0.1 * is_name + 0.1 * (" " in text) - 0.3 * (is_date or is_number)
    if is_date:
        return 0.0
    if kind == "place":
        return 0.7 * is_name + 0.3 * (word_before in _BEFORE_A_PLACE)
    return max(1.0 * is_name, 0.8 * is_capitalised, 0.3 * (not is_number))  # A person.
