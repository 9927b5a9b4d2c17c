"""Tagging the uses of a word with senses, by logistic regression on uses whose senses are known."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from firth._api._arguments import strings_of, word_space_of
from firth._api._commit import DEFAULT_SPACE
from firth._api._corpus import Corpus
from firth._api._word_space import WordSpace
from firth._base._arrays import top_labels
from firth._base._errors import InputError
from firth._base._report import note, plural
from firth._base._table import Table
from firth.words._arguments import texts_and_labels, words_of
from firth.words._examples import TrainingSet, fit_classifier
from firth.words._use_vectors import CONTEXT_WIDTH, context_weights, use_vectors
from firth.words._uses import Use, stored_uses, typed_uses

_KIND = "sense tagger"
_STRENGTH = 20
_EVIDENCE_SHOWN = 4
# Parts the word from the text on each side of it, in a saved example.
_SEPARATOR = "\x1f"
# Stands for the use in a text that lacks the word.
_NO_USE = Use("", "", "")


@dataclass(frozen=True)
class Tagged:
    """A use with its likeliest sense. `evidence` is the words nearby that count most for that."""

    id: str
    line: str
    sense: str | None
    probability: float | None
    evidence: list[str]
    status: str


def train_senses(
    corpus: Corpus, name: str, word: str, examples: Iterable[tuple[str, str]], *, space: str = DEFAULT_SPACE
) -> None:
    """Save examples of a word's senses in the store under `name`, for `disambiguate`.

    Each of the `examples` is a text, and the sense of the word's first use in it. Texts without the word are left out.
    """
    word_space = word_space_of(corpus, space)
    (word,) = words_of([word], "The word")
    texts, all_labels = texts_and_labels(examples, "a text")
    uses = []
    labels = []
    for text, label in zip(texts, all_labels, strict=True):
        use = _first_use(text, word)
        if use is not _NO_USE:
            uses.append(use)
            labels.append(label)
    if len(uses) < len(texts):
        note(f"Left out {plural(len(texts) - len(uses), 'example')} without {word!r} in that form.")
    lacking = sorted(set(all_labels) - set(labels))
    if lacking:
        raise InputError(f"No example of {lacking[0]!r} has the word {word!r}.")
    _fit_tagger(word_space, uses, labels)  # This refuses examples that cannot teach, before they are saved.
    save_tagged_uses(corpus, name, word, uses, labels, space=space)


def save_tagged_uses(
    corpus: Corpus, name: str, word: str, uses: Sequence[Use], labels: list[str], *, space: str
) -> None:
    """Keep a word's uses in the store under `name`, each with the label of its sense."""
    texts = [_SEPARATOR.join((use.left, use.word, use.right)) for use in uses]
    TrainingSet(texts, labels, space, details={"word": word}).save(corpus, name, _KIND)


def disambiguate(corpus: Corpus, name: str, texts: str | Iterable[str] | None = None) -> Table[Tagged]:
    """Tag uses of a word with the senses that `senses` or `train_senses` saved under `name`.

    The word's first use in each of the `texts` is tagged. With no texts, every use in the store is.

    Each row has the `id` of the document, or the text's number from 1; the `line`; its `sense` and that sense's
    `probability`; and as `evidence` the words nearby that count most. Where there is no sense, `status` says why.

    >>> import firth
    >>> texts = ["we pay cash into the bank", "ducks swim by the muddy bank"]
    >>> corpus = firth.Corpus.build("tiny.firth", texts=texts * 5)
    >>> firth.words.train_senses(corpus, "banks", "bank", [(texts[0], "money"), (texts[1], "river")])
    >>> [(row.sense, row.evidence) for row in firth.words.disambiguate(corpus, "banks", "a muddy bank")]
    [('river', ['muddy'])]
    """
    training = TrainingSet.open(corpus, name, _KIND)
    word_space = word_space_of(corpus, training.space)
    word = training.details["word"]
    tagger = _fit_tagger(word_space, [Use(*text.split(_SEPARATOR)) for text in training.texts], training.labels)
    if texts is None:
        uses, _ = stored_uses(word_space.index, word, most=word_space.index.token_count, width=CONTEXT_WIDTH)
    else:
        uses = [replace(_first_use(text, word), id=str(number)) for number, text in enumerate(strings_of(texts), 1)]
    return _tagged(word_space, tagger, word, uses) if uses else Table(Tagged)


def _first_use(text: str, word: str) -> Use:
    return next((use for _, use in typed_uses(text, [word], width=CONTEXT_WIDTH)), _NO_USE)


def _fit_tagger(word_space: WordSpace, uses: Sequence[Use], labels: Sequence[str]) -> Any:
    vectors = use_vectors(word_space, context_weights(word_space, uses))
    return fit_classifier(vectors, labels, strength=_STRENGTH)


def _tagged(word_space: WordSpace, tagger: Any, word: str, uses: Sequence[Use]) -> Table[Tagged]:
    contexts = context_weights(word_space, uses)
    vectors = use_vectors(word_space, contexts)
    probabilities = tagger.predict_proba(vectors.astype(float))
    # For two senses, scikit-learn keeps only the second one's coefficients.
    coefficients = np.vstack([-tagger.coef_, tagger.coef_]) if len(tagger.coef_) == 1 else tagger.coef_
    vocabulary = word_space.space.items
    rows = Table[Tagged](Tagged)
    for number, (use, chances) in enumerate(zip(uses, probabilities, strict=True)):
        if not vectors[number].any():
            status = "no known context" if use.word else f"lacks {word}"
            rows.append(Tagged(use.id, use.line(), None, None, [], status))
            continue
        best = int(chances.argmax())
        nearby = contexts[number : number + 1]
        support = nearby.data * (word_space.words.units(nearby.indices) @ coefficients[best])
        evidence = top_labels(support, vocabulary, _EVIDENCE_SHOWN, nearby.indices)
        probability = round(float(chances[best]), 6)
        rows.append(Tagged(use.id, use.line(), str(tagger.classes_[best]), probability, evidence, "ok"))
    return rows
