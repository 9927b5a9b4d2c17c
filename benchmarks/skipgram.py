"""Train gensim's skip-gram on a store's tokens: skipgram.py STORE OUTPUT.npz. Prints the training time alone."""

import os
import sys

import numpy as np
from common import stopwatch
from gensim.models import Word2Vec

import firth
from firth.text._scan import PARAGRAPH

paragraphs = []
for segment in firth.Corpus.open(sys.argv[1]).store.index().segments:
    words = np.array(list(map(sys.intern, segment.keys)), object)[segment.tokens[:]]
    paragraphs += [part.tolist() for part in np.split(words, np.flatnonzero(segment.breaks[:] >= PARAGRAPH)[1:])]
seconds, model = stopwatch(
    Word2Vec, paragraphs, sg=1, vector_size=300, window=5, epochs=5, min_count=10, workers=os.cpu_count()
)
np.savez(sys.argv[2], words=model.wv.index_to_key, vectors=model.wv.vectors)
print(seconds)
