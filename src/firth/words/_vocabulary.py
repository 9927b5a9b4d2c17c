"""Choosing the words to work on, where the user has not listed them."""

import numpy as np

from firth._api._word_space import WordSpace


def is_a_word(label: str) -> bool:
    """Return whether a term is a word, rather than a number or an initial. One character of an uncased script is."""
    has_letter = any(map(str.isalpha, label))
    is_uncased = label.upper() == label.lower()
    return has_letter and (len(label) > 1 or is_uncased)


def commonest_content_words(word_space: WordSpace, count: int) -> list[str]:
    """Return up to `count` content words that have a vector, from the commonest down."""
    model = word_space.space.model
    words = []
    for row in np.argsort(-word_space.text.shares, kind="stable").tolist():
        word = model.rows.labels[row]
        if word[:1].isalpha() and word_space.is_content(word) and model.lengths[row]:
            words.append(word)
        if len(words) == count:
            break
    return words
