"""Answering a question: find documents, then sentences, then a short answer in one of those."""

from dataclasses import dataclass, replace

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
from firth.documents._questions import ASKING, PassageWord, answer_spans, kind_of, suitability
from firth.documents._sentences import Sentence, sentences_of, text_of
from firth.documents._texts import Texts
from firth.search._documents import TITLES

# How many are looked into, however few answers are asked for.
_FEWEST_DOCUMENTS = 5
_FEWEST_SENTENCES = 5
# In the search for documents, beside 1 for any other field.
_TITLE_WEIGHT = 3
# The parts of an answer's score, beside 1 for the question's words in its sentence.
_SENTENCE_BEFORE_WEIGHT = 0.3
_DOCUMENT_WEIGHT = 0.7
_NEARNESS_WEIGHT = 0.6
_SUITABILITY_WEIGHT = 1.0


@dataclass(frozen=True)
class Answer:
    """A sentence that may answer a question, and the words in it that do: a row of `answer`."""

    rank: int
    answer: str
    kind: str
    score: float
    id: str
    passage: str
    matched: list[str]


def answer(corpus: Corpus, question: str, k: int = 3, *, where: Where = ()) -> Table[Answer]:
    """Find the `k` sentences that are likeliest to answer a question, in the documents that meet `where`.

    Each row has its `rank` and `score`, the sentence as `passage`, its document's `id`, and the question's words that
    it `matched`. In English it also has a short `answer` from the sentence, of the `kind` that the question asks for:
    `date`, `number`, `person`, `place`, `reason` or `thing`. It matches words and does not reason, so read the passage.

    >>> import firth
    >>> texts = ["The mill was built by Ada Grey in 1832.", "The ferry sank in 1901."]
    >>> corpus = firth.Corpus.build("town.firth", texts=texts, space=False)
    >>> (row,) = firth.documents.answer(corpus, "Who built the mill?", k=1)
    >>> row.answer, row.kind
    ('Ada Grey', 'person')
    """
    index = index_of(corpus)
    k = checked_number("k", k, 1, 100, whole=True)
    if not isinstance(question, str):
        raise InputError(f"A question is a string, not {repr(question)[:60]}.")
    question_words = [word for word, _ in index.tokeniser.split(question)]
    kind = ""
    if index.language == "en":
        question_words = [word for word in question_words if word.lower() not in ASKING]
        kind = kind_of(question)

    title_weights = {name: _TITLE_WEIGHT for segment in index.segments for name in segment.fields if name in TITLES}
    searcher = corpus.searcher(fields=title_weights)
    hits = searcher.search(" ".join(question_words), max(k, _FEWEST_DOCUMENTS), where=where, syntax="plain")
    if not hits:
        note("No document has any of the question's words.")
        return Table(Answer)
    sentences = []
    sentence_hits = []
    for hit in hits:
        for sentence in sentences_of(index, text_of(index, hit.id)):
            sentences.append(sentence)
            sentence_hits.append(hit)

    matches = _QuestionMatches(index, question_words, sentences)
    document_scores = _DOCUMENT_WEIGHT * np.array([hit.score for hit in sentence_hits]) / (hits[0].score or 1)
    scores = np.where(matches.could_answer(), matches.scores() + document_scores, 0)
    tried_count = min(max(k, _FEWEST_SENTENCES), np.count_nonzero(scores))
    answers = []
    for number in np.argsort(-scores, kind="stable")[:tried_count].tolist():
        passage = sentences[number].text
        short_answer, bonus = _short_answer(index, passage, matches.weight_by_term, kind) if kind else ("", 0.0)
        score = round(float(scores[number] + bonus), 6)
        answers.append(Answer(0, short_answer, kind, score, sentence_hits[number].id, passage, matches.words(number)))
    answers.sort(key=lambda row: -row.score)
    return Table(Answer, [replace(row, rank=rank) for rank, row in enumerate(answers[:k], 1)])


class _QuestionMatches:
    """Which of a question's content terms each of some sentences has.

    A term's weight is log(1 + sentences / sentences that have it), scaled so that the weights sum to 1.
    `weight_by_term` has them by the terms' hashes.
    """

    def __init__(self, index: Index, question_words: list[str], sentences: list[Sentence]) -> None:
        texts = Texts.typed(index, [sentence.text for sentence in sentences])
        is_asked = np.isin(texts.terms, texts.analyser.terms(question_words))
        terms = np.flatnonzero(is_asked & ~texts.is_function_word)
        self._labels = [texts.labels[term] for term in terms]
        self._lengths = np.diff(texts.offsets)
        self._continues_paragraph = np.array([not sentence.opens_paragraph for sentence in sentences])
        self._has_term = texts.counts()[:, terms].toarray() > 0  # Sentences × terms.
        self._weights = np.log(1 + len(texts) / np.maximum(self._has_term.sum(axis=0), 1))
        self._weights /= self._weights.sum() or 1
        self.weight_by_term = dict(zip(texts.terms[terms].tolist(), self._weights, strict=True))

    def scores(self) -> Array:
        """Return the weight of each sentence's terms, and a part of that of those only in the sentence before it."""
        is_only_before = np.roll(self._has_term, 1, axis=0) & self._continues_paragraph[:, None] & ~self._has_term
        scores: Array = self._has_term @ self._weights + _SENTENCE_BEFORE_WEIGHT * is_only_before @ self._weights
        return scores

    def could_answer(self) -> Array:
        """Return whether each sentence has a term of the question and, unlike a mere heading, some other word."""
        term_counts = self._has_term.sum(axis=1)
        could_answer: Array = (term_counts > 0) & (self._lengths > term_counts)
        return could_answer

    def words(self, sentence: int) -> list[str]:
        """Return the question's words that a sentence has."""
        return [self._labels[term] for term in np.flatnonzero(self._has_term[sentence])]


def _short_answer(index: Index, sentence: str, weight_by_term: dict[int, float], kind: str) -> tuple[str, float]:
    """Return the best stretch of the sentence, or an empty string, and its score.

    That is for how well it suits the kind, and how near it stands to the question's terms: Σ weight / √distance.
    """
    forms = [word for word, _ in index.tokeniser.split(sentence)]
    terms = Locator.of(index).analyser.terms(forms).tolist()
    words = []
    end = 0
    for form, term in zip(forms, terms, strict=True):
        start = sentence.find(form, end)
        end = start + len(form)
        words.append(PassageWord(form, start, end, is_asked=term in weight_by_term))
    places_by_term = {
        asked: np.flatnonzero([term == asked for term in terms]) for asked in weight_by_term if asked in terms
    }

    candidates = []
    for first, last in answer_spans(sentence, words, kind):
        nearness = 0.0
        for term, places in places_by_term.items():
            distance = np.maximum(first - places, places - last).clip(1).min()
            nearness += weight_by_term[term] / np.sqrt(distance)
        text = sentence[words[first].start : words[last].end]
        if sentence.startswith("%", words[last].end):
            text += "%"
        word_before = words[first - 1].text.lower() if first else ""
        score = _NEARNESS_WEIGHT * nearness + _SUITABILITY_WEIGHT * suitability(text, word_before, kind)
        candidates.append((text, score))
    return max(candidates, key=lambda candidate: candidate[1], default=("", 0.0))
