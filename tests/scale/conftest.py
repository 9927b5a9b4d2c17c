import random

import numpy as np
import pytest

import firth
from firth._runtime import _scratch
from firth.corpus import _indexer, _vocabulary


@pytest.fixture(scope="session")
def texts():
    """About 100,000 words with Zipf's frequencies, and some characters that must be joined."""
    chance = random.Random(0)
    words = ["".join(chance.choices("aeioubcdlmnrst", k=chance.randint(3, 8))) for _ in range(3000)] + ["绿茶"]
    chance.shuffle(words)
    weights = 1 / np.arange(5, len(words) + 5)
    return [" ".join(chance.choices(words, weights, k=250)).capitalize() + " 绿茶." for _ in range(400)]


@pytest.fixture(scope="session")
def reference(texts, tmp_path_factory):
    """Built in one segment, all in memory."""
    return firth.Corpus.build(tmp_path_factory.mktemp("reference") / "s.firth", texts=texts)


@pytest.fixture
def in_miniature(monkeypatch):
    """Cuts a small corpus up as a large one is."""
    monkeypatch.setattr(_indexer, "SEGMENT_BYTES", 100_000)
    monkeypatch.setattr(_vocabulary, "_UNITS_IN_A_PART", 4000)
    monkeypatch.setattr(_scratch, "_SMALL", 4096)


@pytest.fixture(scope="session")
def same():
    def same(space, other):
        a, b = (
            side.vectors if isinstance(side.vectors, np.ndarray) else side.vectors.toarray() for side in (space, other)
        )
        return space.items == other.items and np.allclose(a, b, atol=1e-6)

    return same
