"""Answering a question: find documents, then sentences, then a short answer in one of those."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from firth._api._arguments import index_of
from firth._api._corpus import Corpus
from firth._base._arrays import Array
from firth._base._errors import InputError
from firth._base._report import note
from firth._base._settings import checked_number
from firth._base._table import Table
from firth.contexts.pairs._members import Locator
from firth.corpus._index import Index, Where
from firth.documents import _questions
from firth.documents._questions import ASKING, PassageWord
from firth.documents._sentences import sentences_of, text_of
from firth.documents._texts import Texts
from firth.search._documents import TITLES

_DOCUMENTS, _SENTENCES = 5, 5
# Beside 1 for the question's words in a sentence: those in the sentence before, and the document's score.
_CONTEXT, _DOCUMENT = 0.3, 0.7
_TITLE = 3
_NEARNESS, _FIT = 0.6, 1.0


@dataclass(frozen=True)
class Answer:
    """`kind` is what the question asks for. `matched` has its words that the `passage` has."""

    rank: int
    answer: str
    kind: str
    score: float
    id: str
    passage: str
    matched: list[str]


def answer(corpus: Corpus, question: str, k: int = 3, *, where: Where = ()) -> Table[Answer]:
    """The `k` likeliest sentences, each with a short answer from it. Outside English, there is only the sentence."""
    index, k, rows = index_of(corpus), checked_number("k", k, 1, 100, whole=True), Table[Answer](Answer)
    if not isinstance(question, str):
        raise InputError(f"A question is a string, not {repr(question)[:60]}.")
    is_english, locator = index.language == "en", Locator.of(index)
    words = [word for word, _ in index.tokeniser.split(question) if not (is_english and word.lower() in ASKING)]
    titles = {name: _TITLE for segment in index.segments for name in segment.fields if name in TITLES}
    hits = corpus.searcher(fields=titles).search(" ".join(words), max(k, _DOCUMENTS), where=where, syntax="plain")
    if not hits:
        note("No document has any of the question's words.")
        return rows
    found = [(hit, own) for hit in hits for own in sentences_of(index, text_of(index, hit.id))]
    texts = Texts.typed(index, [own.text for _, own in found])
    asked = np.flatnonzero(np.isin(texts.terms, locator.analyser.terms(words)) & ~texts.is_function_word)
    has = texts.counts()[:, asked].toarray() > 0
    weights = np.log(1 + len(texts) / np.maximum(has.sum(axis=0), 1))
    weights /= weights.sum() or 1
    follows = np.array([not own.opens_paragraph for _, own in found])[:, None]
    scores = has @ weights + _CONTEXT * (np.roll(has, 1, axis=0) & follows & ~has) @ weights
    scores += _DOCUMENT * np.array([hit.score for hit, _ in found]) / (hits[0].score or 1)
    # A heading, or a sentence with none of the question's words, answers nothing.
    scores *= has.any(axis=1) & (np.diff(texts.offsets) > has.sum(axis=1))
    kind, by_term = (
        _questions.kind_of(question) if is_english else "",
        dict(zip(texts.terms[asked].tolist(), weights, strict=True)),
    )
    answers = []
    for at in np.argsort(-scores, kind="stable")[: min(max(k, _SENTENCES), np.count_nonzero(scores))].tolist():
        (hit, sentence), matched = found[at], [texts.labels[term] for term in asked[has[at]]]
        own, text = max(_candidates(index, sentence.text, by_term, kind), key=lambda c: c[0], default=(0, ""))
        answers.append((text, kind, round(float(scores[at] + own), 6), hit.id, sentence.text, matched))
    answers.sort(key=lambda own: -own[2])
    rows += [Answer(rank, *own) for rank, own in enumerate(answers[:k], 1)]
    return rows


def _candidates(index: Index, sentence: str, asked: dict[int, float], kind: str) -> Iterator[tuple[float, str]]:
    """Each possible answer, scored by its fit and by how near it stands to the question's words."""
    if not kind:
        return
    forms = [word for word, _ in index.tokeniser.split(sentence)]
    terms, words, at = Locator.of(index).analyser.terms(forms).tolist(), list[PassageWord](), 0
    for form, term in zip(forms, terms, strict=True):
        start = sentence.find(form, at)
        words.append(PassageWord(form, start, at := start + len(form), term in asked))
    places: list[tuple[float, Array]] = [(w, np.flatnonzero([t == term for t in terms])) for term, w in asked.items()]
    for first, last in _questions.spans(sentence, words, kind):
        distances = ((weight, np.maximum(first - own, own - last).clip(1).min()) for weight, own in places if len(own))
        nearness = sum(weight / np.sqrt(distance) for weight, distance in distances)
        text, before = sentence[words[first].start : words[last].end], words[first - 1].text.lower() if first else ""
        text += "%" * sentence.startswith("%", words[last].end)
        yield _NEARNESS * nearness + _FIT * _questions.fit(text, before, kind), text
