"""Solr's file of synonyms, which Elasticsearch and OpenSearch read too."""

import re
from collections.abc import Iterable, Sequence

from firth._base._output import StrPath, replacing
from firth._base._report import note, plural, some
from firth.text._fold import fold
from firth.text._terms import language_stop_words
from firth.words._synonyms._decisions import ACCEPT, ONE_WAY, checked_decisions
from firth.words._vectors import listed

_LUCENE_ENGLISH = """a an and are as at be but by for if in into is it no not of on or such that the their then there
    these they this to was will with"""
# Lucene's tokenisers split longer words.
_LONGEST_WORD = 255


def export_synonyms(
    decisions: Iterable[Sequence[str]], path: StrPath, *, language: str = "en", stop_words: Iterable[str] | None = None
) -> int:
    """Write a rule for each accepted `(term, synonym, decision)`, and return how many.

    Where stop words are taken out first, a rule with one changes its meaning or fails the whole file, so it is written
    as a comment. By default they are Lucene's English ones, or the language's list.
    """
    if stop_words is None:
        stop_words = _LUCENE_ENGLISH.split() if language == "en" else language_stop_words(language)
    stops = {fold(word, language) for word in listed(stop_words, "Stop words")} if stop_words else set()
    rules, dropped = [], []
    for term, synonym, decision in sorted(checked_decisions(decisions, language).values()):
        if decision in (ACCEPT, ONE_WAY):
            a, b = _escaped(term), _escaped(synonym)
            rule = f"{a}, {b}" if decision == ACCEPT else f"{a} => {a}, {b}"
            if fault := _fault(term, stops, language) or _fault(synonym, stops, language):
                dropped.append(f"{rule} ({fault})")
            else:
                rules.append(rule)
    with replacing(path) as file:
        file.writelines(f"{line}\n".encode() for line in [*rules, *(f"# left out: {rule}" for rule in dropped)])
    if lists := [rule for rule in rules if re.search(r"\\,|;", rule)]:
        note(f"A cell is one term, even with a comma or semicolon. Give each synonym a row: {some(lists, 3)}.")
    if dropped:
        advice = " If your analyser keeps stop words, add --stop-words none." * any("stop word" in d for d in dropped)
        note(f"Left out {plural(len(dropped), 'rule')} that could be misread: {some(dropped, 3)}.{advice}")
    return len(rules)


def _escaped(term: str) -> str:
    return re.sub(r"[\\,]|=(?=>)|^#", r"\\\g<0>", term)


def _fault(term: str, stops: set[str], language: str) -> str | None:
    words = re.findall(r"\w+(?:['’.]\w+)*", fold(term, language))
    if not any(map(str.isalnum, term)) or max(map(len, term.split())) > _LONGEST_WORD:
        return "not a word"
    return next((f"{word} is a stop word" for word in words if word in stops), None)
