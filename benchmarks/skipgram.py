"""Train gensim's skip-gram on a store's tokens: skipgram.py STORE OUTPUT.npz. Prints the training time alone."""

import os
import sys

import numpy as np
from common import stopwatch
from gensim.models import Word2Vec

import firth
from firth.text._scan import PARAGRAPH


def read_paragraphs(store):
    """Return each paragraph of a store as a list of words, so that gensim sees the same tokens as firth."""
    paragraphs = []
    for segment in firth.Corpus.open(store).store.index().segments:
        vocabulary = np.array([sys.intern(key) for key in segment.keys], object)
        words = vocabulary[segment.tokens[:]]
        starts = np.flatnonzero(segment.breaks[:] >= PARAGRAPH)
        paragraphs += [paragraph.tolist() for paragraph in np.split(words, starts[1:])]
    return paragraphs


def main(store, output):
    """Train the model, save its words and vectors, and print the time."""
    paragraphs = read_paragraphs(store)
    seconds, model = stopwatch(
        Word2Vec, paragraphs, sg=1, vector_size=300, window=5, epochs=5, min_count=10, workers=os.cpu_count()
    )
    np.savez(output, words=model.wv.index_to_key, vectors=model.wv.vectors)
    print(seconds)


if __name__ == "__main__":
    main(*sys.argv[1:])
