"""Cutting a text where its topic changes."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from firth._api._arguments import index_of, strings_of
from firth._api._corpus import Corpus
from firth._base._arrays import top_labels
from firth._base._errors import InputError
from firth._base._report import note, plural
from firth._base._settings import checked_number
from firth._base._table import Table
from firth.documents._c99 import c99_cuts
from firth.documents._sentences import sentences_of
from firth.documents._texts import Texts
from firth.documents._texttiling import cosine, texttiling_cuts
from firth.documents._titles import opening
from firth.text._terms import language_stop_words

METHODS = {"c99": c99_cuts, "texttiling": texttiling_cuts}
# For c99, which compares every sentence with every other.
MAX_SENTENCES = 5000
_NAMING_TERMS = 5


@dataclass(frozen=True)
class TextPart:
    """A stretch of sentences on one topic: a row of `segment`."""

    part: int
    first: int
    last: int
    cohesion: float | None
    terms: list[str]
    opening: str


def segment(
    corpus: Corpus, text: str | Sequence[str], count: int | None = None, *, method: str = "c99"
) -> Table[TextPart]:
    """Cut a text, or a list of its sentences, where the topic changes. The corpus gives only the language.

    - `count`: the number of parts. By default the method decides.
    - `method`: Choi's `c99`, for up to 5,000 sentences, or Hearst's `texttiling`.

    There is a row for each `part`, with its `first` and `last` sentence, counted from 1. `cohesion` is its cosine with
    the part before, `terms` mark it off from the rest, and `opening` is how it starts.

    >>> import firth
    >>> corpus = firth.Corpus.build("notes.firth", texts=["Any English text."], space=False)
    >>> text = "Cats purr. Cats chase mice. Mice fear cats. Trucks haul coal. Coal fills trucks. Trucks rust."
    >>> [(row.first, row.last, row.terms[0]) for row in firth.documents.segment(corpus, text, 2)]
    [(1, 3, 'cats'), (4, 6, 'trucks')]
    """
    index = index_of(corpus)
    if not isinstance(method, str) or method not in METHODS:
        raise InputError(f"There is no method {method!r}. Choose from: {', '.join(METHODS)}.")
    sentences = [sentence.text for sentence in sentences_of(index, text)] if isinstance(text, str) else strings_of(text)
    if method == "c99" and len(sentences) > MAX_SENTENCES:
        raise InputError(f"c99 takes up to {MAX_SENTENCES:,} sentences, not {len(sentences):,}. Use texttiling.")
    if count is not None:
        count = checked_number("The number of parts", count, 1, whole=True)
    if len(sentences) < (count or 1):
        note(f"The text has {plural(len(sentences), 'sentence')}.")
        count = len(sentences)
    if not sentences:
        return Table(TextPart)

    texts = Texts.typed(index, sentences)
    counts = _topical_counts(texts, index.language)
    cuts = METHODS[method](counts, count) if len(sentences) > 1 else []
    return _table(sentences, cuts, counts, texts.labels)


def _topical_counts(texts: Texts, language: str) -> Any:
    """Return the counts, sentences × terms, less the common words, which link sentences whatever their topic."""
    stop_words = set(language_stop_words(language))
    is_topical = np.array([label not in stop_words for label in texts.labels], bool)
    return texts.counts().multiply(is_topical).tocsr()


def _table(sentences: list[str], cuts: list[int], counts: Any, labels: list[str]) -> Table[TextPart]:
    spans = list(pairwise([0, *cuts, len(sentences)]))
    part_counts = [counts[start:end].sum(axis=0) for start, end in spans]
    parts_with_term = sum(term_counts > 0 for term_counts in part_counts)
    rarity = np.log((1 + len(spans)) / (0.5 + parts_with_term))
    rows = Table[TextPart](TextPart)
    for part, (start, end) in enumerate(spans):
        rows.append(
            TextPart(
                part=part + 1,
                first=start + 1,
                last=end,
                cohesion=round(cosine(part_counts[part - 1], part_counts[part]), 6) if part else None,
                terms=top_labels(part_counts[part] * rarity, labels, _NAMING_TERMS),
                opening=opening(sentences[start]),
            )
        )
    return rows
