"""Measuring how much of a reference answer another answer says."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from firth._api._arguments import index_of, strings_of, word_space_of
from firth._api._corpus import Corpus
from firth._base._arrays import Array, unit
from firth._base._errors import InputError
from firth._runtime._blas import repeatably
from firth.documents._texts import Texts

# A word that the question gives away counts for this much of one that it does not.
_GIVEN_AWAY = 0.1
# Words are no match below this cosine, and a whole one only if they share a stem.
_UNRELATED = 0.2
# A word of the reference is listed as covered from this nearness on.
_COVERED = 0.4


class AnswerMeasures(NamedTuple):
    """The numbers from which an answer is graded. A saved grader has its weights in this order.

    - `coverage`: the share of the reference that the answer has, where a near word counts in part.
    - `exact_coverage`: the same, counting only words with the same stem.
    - `relevance`: the share of the answer that is to the point.
    - `cosine`: that between the two texts.
    - `log_length`: log(1 + the number of the answer's terms).
    """

    coverage: float
    exact_coverage: float
    relevance: float
    cosine: float
    log_length: float


class AnswerComparison(NamedTuple):
    """An answer beside its reference, whose words are each `covered` or `missing`."""

    measures: AnswerMeasures
    covered: list[str]
    missing: list[str]

    @property
    def similarity(self) -> float:
        """The mean of the coverage and the cosine."""
        return round(float(self.measures.coverage + self.measures.cosine) / 2, 6)


def compare_answers(
    corpus: Corpus,
    answers: list[str],
    references: str | Iterable[str],
    questions: str | Iterable[str] | None,
    *,
    space: str | None,
) -> list[AnswerComparison | None]:
    """Compare each answer with its reference, or give None where that has no words.

    One string serves as the reference, or the question, of every answer. With no `space`, only stems match.
    """
    index = index_of(corpus)
    count = len(answers)
    references = _one_for_each(references, count)
    questions = _one_for_each(questions, count)
    if len(references) != count or len(questions) != count:
        raise InputError("Give one reference for all the answers, or one for each; and the same for questions.")
    texts = Texts.typed(index, [*answers, *references, *questions])
    vectors = _term_vectors(corpus, space, texts.labels)

    def compare(number: int) -> AnswerComparison | None:
        reference = references[number].strip()
        if reference and not any(map(str.isalpha, reference)):
            return _compare_literally(answers[number], reference)
        wanted = _distinct_terms(texts, count + number)
        if not len(wanted):
            return None
        # A reference such as "no" can only be met by a function word.
        needs_function_words = bool(texts.is_function_word[wanted].all())
        said = _distinct_terms(texts, number, function_words=needs_function_words)
        asked = _distinct_terms(texts, 2 * count + number)
        return _compare_terms(said=said, wanted=wanted, asked=asked, vectors=vectors, labels=texts.labels)

    with repeatably():
        return [compare(number) for number in range(count)]


def _one_for_each(texts: str | Iterable[str] | None, count: int) -> list[str]:
    if texts is None or isinstance(texts, str):
        return [texts or ""] * count
    return strings_of(texts)


def _term_vectors(corpus: Corpus, space: str | None, labels: list[str]) -> Array:
    """Return a unit vector for each term, or zeros for one that can only match itself."""
    if not space:
        return np.zeros((len(labels), 1), np.float32)
    word_space = word_space_of(corpus, space)
    if not word_space.is_reduced:
        raise InputError(f"Grading needs a space of words with a reduction, and {space} is not one.")
    vectors = word_space.words.units(word_space.words.rows(labels))
    has_digit = [any(map(str.isdigit, label)) for label in labels]
    vectors[has_digit] = 0  # 1067 is not nearly 1066.
    return vectors


def _distinct_terms(texts: Texts, number: int, *, function_words: bool = False) -> Array:
    """Return a text's terms, once each and in order. Function words stay only if asked for, or if it has no others."""
    tokens = texts.tokens[texts.offsets[number] : texts.offsets[number + 1]]
    terms = np.array(list(dict.fromkeys(tokens.tolist())), int)
    is_function_word = texts.is_function_word[terms]
    return terms if function_words or is_function_word.all() else terms[~is_function_word]


def _compare_terms(*, said: Array, wanted: Array, asked: Array, vectors: Array, labels: list[str]) -> AnswerComparison:
    """Compare the terms `said` in an answer with those `wanted` by the reference. Those `asked` count less."""
    said_weights = np.where(np.isin(said, asked), _GIVEN_AWAY, 1)
    wanted_weights = np.where(np.isin(wanted, asked), _GIVEN_AWAY, 1)
    # These three are wanted × said.
    is_same = wanted[:, None] == said
    cosines = vectors[wanted] @ vectors[said].T
    nearness = np.maximum(is_same, ((cosines - _UNRELATED) / (1 - _UNRELATED)).clip(0, 1))
    best_nearness = nearness.max(axis=1, initial=0)

    text_vectors = unit(np.array([wanted_weights @ vectors[wanted], said_weights @ vectors[said]]))
    if text_vectors.any(axis=1).all():
        cosine = max(0, text_vectors[0] @ text_vectors[1])
    else:  # With no vector for one of the texts, each term is a dimension.
        lengths = np.linalg.norm(wanted_weights) * np.linalg.norm(said_weights)
        cosine = wanted_weights @ is_same @ said_weights / (lengths or 1)
    measures = AnswerMeasures(
        coverage=np.average(best_nearness, weights=wanted_weights),
        exact_coverage=np.average(is_same.any(axis=1), weights=wanted_weights),
        relevance=said_weights @ nearness.max(axis=0) / (said_weights.sum() or 1),
        cosine=cosine,
        log_length=np.log1p(len(said)),
    )

    covered = []
    missing = []
    for place, term in enumerate(wanted.tolist()):
        if best_nearness[place] < _COVERED:
            missing.append(labels[term])
        elif best_nearness[place] < 1:
            nearest_said = said[nearness[place].argmax()]
            covered.append(f"{labels[term]} ≈ {labels[nearest_said]}")
        else:
            covered.append(labels[term])
    return AnswerComparison(measures, covered, missing)


def _compare_literally(answer: str, reference: str) -> AnswerComparison:
    """Look for a reference of numbers or symbols in the answer as it is, signs and all."""
    standing_alone = rf"(?<![\w+.-]){re.escape(_with_plain_numbers(reference))}(?![\w+]|\.\d)"
    log_length = np.log1p(len(answer.split()))
    if re.search(standing_alone, _with_plain_numbers(answer)):
        return AnswerComparison(AnswerMeasures(1.0, 1.0, 1.0, 1.0, log_length), covered=[reference], missing=[])
    return AnswerComparison(AnswerMeasures(0.0, 0.0, 0.0, 0.0, log_length), covered=[], missing=[reference])


def _with_plain_numbers(text: str) -> str:
    """Return the text with points for decimal commas, and hyphens for minus signs."""
    return re.sub(r"(?<=\d),(?=\d)", ".", text).replace("−", "-")
