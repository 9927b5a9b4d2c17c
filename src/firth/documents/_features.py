"""What a classifier sees of a text: its terms, its pairs of terms, and the letters of its terms."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from firth._base._arrays import Array, Indexable, Strings, prefixed, under
from firth.corpus._analyser import places_in
from firth.documents._texts import Texts

_MOST_OF_A_KIND = 200_000
_LETTER_COLUMNS = 1 << 16


@dataclass(frozen=True)
class Features:
    """The first columns are terms and pairs, by their sorted `keys`. The rest are hashed runs of letters.

    Each of the two blocks has the weights (1 + log count) × idf, and unit length.
    """

    keys: Array
    labels: Strings
    idf: Array
    is_telling: Array

    @classmethod
    def of(cls, texts: Texts) -> "Features":
        """A pair must occur twice."""
        starts, pairs = texts.runs(2)
        pairs, firsts, counts = np.unique(pairs, return_index=True, return_counts=True)
        common = np.argsort(-counts, kind="stable")[: min(_MOST_OF_A_KIND, np.count_nonzero(counts > 1))]
        first, second = texts.tokens[starts[firsts[common]]], texts.tokens[starts[firsts[common]] + 1]
        counts = np.bincount(texts.tokens, minlength=len(texts.terms))
        terms = np.argsort(-counts, kind="stable")[: min(_MOST_OF_A_KIND, np.count_nonzero(counts))]
        labels = [texts.labels[term] for term in terms.tolist()]
        labels += [f"{texts.labels[a]} {texts.labels[b]}" for a, b in zip(first.tolist(), second.tolist(), strict=True)]
        is_content = ~texts.is_function_word
        is_telling = np.concatenate([is_content[terms], is_content[first] & is_content[second]])
        order = np.argsort(keys := np.concatenate([texts.terms[terms], pairs[common]]))
        plain = cls(keys[order], Strings.of(labels).reordered(order), np.empty(0), is_telling[order])
        having = np.concatenate([np.bincount(own.indices, minlength=own.shape[1]) for own in plain._counts(texts)])
        idf = (1 + np.log((1 + len(texts)) / (1 + having))) * (having > 0)
        return cls(plain.keys, plain.labels, idf.astype(np.float32), plain.is_telling)

    def _counts(self, texts: Texts) -> list[Any]:
        from scipy import sparse
        from sklearn.feature_extraction.text import HashingVectorizer

        starts, pairs = texts.runs(2)
        columns, is_known = places_in(self.keys, np.concatenate([texts.terms[texts.tokens], pairs]))
        owners = np.concatenate([owners := texts.owners, owners[starts]])[is_known]
        shape = len(texts), len(self.keys)
        terms = sparse.csr_array((np.ones(len(owners), np.float32), (owners, columns[is_known])), shape=shape)
        letters = HashingVectorizer(
            analyzer="char_wb", ngram_range=(2, 4), n_features=_LETTER_COLUMNS, alternate_sign=False, norm=None
        ).transform([*texts.stems(), ""])[:-1]
        return [terms, texts.counts(function_words=True) @ sparse.csr_array(letters, dtype=np.float32)]

    def matrix(self, texts: Texts) -> Any:
        from scipy import sparse

        blocks = self._counts(texts)
        for block, idf in zip(blocks, np.split(self.idf, [len(self.keys)]), strict=True):
            block.data = (1 + np.log(block.data)) * idf[block.indices]
            block.eliminate_zeros()
            block.data /= np.repeat(np.sqrt(2 * block.power(2).sum(axis=1)), np.diff(block.indptr))
        whole = sparse.hstack(blocks, format="csr")
        return sparse.csr_array(
            (whole.data, whole.indices.astype(np.int32), whole.indptr.astype(np.int32)), whole.shape
        )

    @cached_property
    def names(self) -> list[str]:
        return list(self.labels)

    @property
    def arrays(self) -> dict[str, Indexable]:
        return {
            "keys": self.keys,
            "idf": self.idf,
            "is_telling": self.is_telling,
            **prefixed("labels", self.labels.arrays),
        }

    @classmethod
    def unpacked(cls, arrays: Mapping[str, Indexable]) -> "Features":
        return cls(arrays["keys"][:], Strings(under("labels", arrays)), arrays["idf"][:], arrays["is_telling"][:])
