"""Solr's file of synonyms, which Elasticsearch and OpenSearch read too."""

import re
from collections.abc import Iterable

from firth._base._output import StrPath, replacing
from firth._base._report import note, plural, some
from firth.text._fold import fold
from firth.text._terms import language_stop_words
from firth.words._arguments import words_of
from firth.words._synonyms._decisions import ACCEPT, ONE_WAY, Decision, Decisions, checked_decisions

_LUCENE_ENGLISH = """a an and are as at be but by for if in into is it no not of on or such that the their then there
    these they this to was will with"""
# Lucene's tokenisers split longer words.
_LONGEST_WORD = 255


def export_synonyms(
    decisions: Decisions, path: StrPath, *, language: str = "en", stop_words: Iterable[str] | None = None
) -> int:
    """Write a rule in Solr's format for each pair that is accepted or one way, and return how many.

    - `decisions`: as for `synonyms`.
    - `stop_words`: the search engine's. Where they are taken out first, a rule with one changes its meaning or fails
      the whole file, so it is written as a comment. By default they are Lucene's English ones, or the language's list.

    >>> import firth, pathlib
    >>> decisions = [("passcode", "password", "accept"), ("pet", "cat", "one way"), ("hot", "cold", "reject")]
    >>> firth.words.export_synonyms(decisions, "synonyms.txt")
    2
    >>> print(pathlib.Path("synonyms.txt").read_text())
    passcode, password
    pet => pet, cat
    """
    stops = _folded_stop_words(stop_words, language)
    rules = []
    left_out = []
    for pair in sorted(checked_decisions(decisions, language).values()):
        if pair.decision not in (ACCEPT, ONE_WAY):
            continue
        fault = _fault(pair.term, stops, language) or _fault(pair.synonym, stops, language)
        if fault:
            left_out.append(f"{_rule(pair)} ({fault})")
        else:
            rules.append(_rule(pair))
    comments = [f"# left out: {rule}" for rule in left_out]
    with replacing(path) as file:
        file.writelines(f"{line}\n".encode() for line in rules + comments)
    _note_surprises(rules, left_out)
    return len(rules)


def _folded_stop_words(stop_words: Iterable[str] | None, language: str) -> set[str]:
    if stop_words is None:
        stop_words = _LUCENE_ENGLISH.split() if language == "en" else language_stop_words(language)
    if not stop_words:
        return set()
    return {fold(word, language) for word in words_of(stop_words, "Stop words")}


def _rule(pair: Decision) -> str:
    term = _escaped(pair.term)
    synonym = _escaped(pair.synonym)
    return f"{term}, {synonym}" if pair.decision == ACCEPT else f"{term} => {term}, {synonym}"


def _escaped(term: str) -> str:
    """Put a backslash before all that means something in a rule: a backslash, a comma, `=>` and a leading `#`."""
    return re.sub(r"[\\,]|=(?=>)|^#", r"\\\g<0>", term)


def _fault(term: str, stops: set[str], language: str) -> str | None:
    """Return why a search engine could misread the term, or None."""
    if not any(map(str.isalnum, term)) or max(map(len, term.split())) > _LONGEST_WORD:
        return "not a word"
    for word in re.findall(r"\w+(?:['’.]\w+)*", fold(term, language)):
        if word in stops:
            return f"{word} is a stop word"
    return None


def _note_surprises(rules: list[str], left_out: list[str]) -> None:
    with_lists = [rule for rule in rules if re.search(r"\\,|;", rule)]
    if with_lists:
        note(f"A cell is one term, even with a comma or semicolon. Give each synonym a row: {some(with_lists, 3)}.")
    if left_out:
        message = f"Left out {plural(len(left_out), 'rule')} that could be misread: {some(left_out, 3)}."
        if any("stop word" in rule for rule in left_out):
            message += " If your analyser keeps stop words, add --stop-words none."
        note(message)
