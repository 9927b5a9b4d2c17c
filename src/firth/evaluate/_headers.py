"""Telling what a gold file tests from the roles of its columns."""

from collections.abc import Iterator, Sequence

from firth.evaluate._gold import GoldLayout, Kind
from firth.read import _roles as roles
from firth.read._choices import in_marked_order
from firth.read._roles import ColumnRole, column_key

# What messages advise for each kind.
USUAL_HEADERS: dict[Kind, str] = {
    "pairs": "word1, word2, score",
    "choices": "stem, answer, distractor1, …",
    "analogies": "a, b, c, d",
    "categories": "word, class",
    "priming": "prime, target, unrelated",
    "thesaurus": "word, synonyms",
}


def bare_header(header: str) -> str:
    """Return a header without the `#` by which published sets often make it a comment, and without underscores."""
    return column_key(header.lstrip("#").replace("_", " "))


def named_layouts(headers: Sequence[str]) -> list[GoldLayout]:
    """Return every layout that the headers allow, less those that use only some of another's columns."""
    layouts = list(_layouts(headers))
    return [layout for layout in layouts if not any(layout.columns < other.columns for other in layouts)]


def _layouts(headers: Sequence[str]) -> Iterator[GoldLayout]:
    keys = list(map(bare_header, headers))

    def by_header(role: ColumnRole) -> dict[str, int]:
        return {headers[column]: column for column in role.find_all(keys)}

    pair = _one_column_each(keys, roles.FIRST_WORD, roles.SECOND_WORD)
    ratings = by_header(roles.RATING)
    if pair and ratings:
        yield GoldLayout("pairs", pair, numbers=ratings)

    second_pair = _one_column_each(keys, roles.THIRD_WORD, roles.FOURTH_WORD)
    if pair and second_pair:
        yield GoldLayout("analogies", pair + second_pair)

    stem_and_answer = _one_column_each(keys, roles.GOLD_STEM, roles.GOLD_ANSWER)
    if stem_and_answer:
        stem, answer = stem_and_answer
        distractors = roles.DISTRACTOR.find_all(keys)
        choices = in_marked_order(roles.GOLD_CHOICE.find_all(keys), keys)
        if distractors:
            yield GoldLayout("choices", [stem, answer], distractors)
        elif choices:
            yield GoldLayout("choices", [stem], choices, key=answer)

    headword = _one_column_each(keys, roles.HEADWORD)
    word_class = _one_column_each(keys, roles.CLASS)
    if headword and word_class:
        yield GoldLayout("categories", headword, key=word_class[0])

    target_and_prime = _one_column_each(keys, roles.PRIMED_TARGET, roles.PRIME)
    unrelated = _one_column_each(keys, roles.UNRELATED_PRIME)
    effects = by_header(roles.PRIMING_EFFECT)
    if target_and_prime and (unrelated or effects):
        yield GoldLayout("priming", target_and_prime + unrelated, numbers=effects)

    synonyms = roles.SYNONYMS.find_all(keys)
    if headword and synonyms:
        yield GoldLayout("thesaurus", headword, synonyms)


def _one_column_each(keys: list[str], *wanted: ColumnRole) -> list[int]:
    """Return the column in each role, or an empty list unless each role has exactly one."""
    columns = []
    for role in wanted:
        matches = role.find_all(keys)
        # Of several, `item` gives way, since it often numbers the rows.
        matches = [column for column in matches if keys[column] != "item"] or matches
        if len(matches) != 1:
            return []
        columns += matches
    return columns
