"""What a classifier sees of a text: its terms, its pairs of terms, and the letters of its terms."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from firth._base._arrays import Array, Indexable, Strings, prefixed, under
from firth.corpus._analyser import places_in
from firth.documents._texts import Texts

# The most terms that are kept, and the most pairs.
_MOST_OF_A_KIND = 200_000
_LETTER_COLUMNS = 1 << 16


@dataclass(frozen=True)
class Features:
    """The columns of a classifier's matrix, in two blocks.

    The *named* columns come first: terms and pairs of adjacent terms. The rest are hashed runs of two to four letters.

    - `keys`: the hash of each named column, sorted.
    - `labels`: how each named column is spelt.
    - `idf`: for every column, 1 + log((1 + texts) / (1 + texts that have it)), or 0 if none had it.
    - `is_telling`: whether each named column is made of content words only.
    """

    keys: Array
    labels: Strings
    idf: Array
    is_telling: Array

    @classmethod
    def of(cls, texts: Texts) -> "Features":
        """Learn the columns from some texts: their commonest terms, and their commonest pairs that occur twice."""
        terms = _commonest(np.bincount(texts.tokens, minlength=len(texts.terms)), least=1)
        pair_keys, lefts, rights = _common_pairs(texts)
        labels = [texts.labels[term] for term in terms.tolist()]
        for left, right in zip(lefts.tolist(), rights.tolist(), strict=True):
            labels.append(f"{texts.labels[left]} {texts.labels[right]}")
        is_content = ~texts.is_function_word
        is_telling = np.concatenate([is_content[terms], is_content[lefts] & is_content[rights]])

        keys = np.concatenate([texts.terms[terms], pair_keys])
        order = np.argsort(keys)
        keys = keys[order]
        document_frequencies = np.concatenate(
            [np.bincount(block.indices, minlength=block.shape[1]) for block in _count_blocks(texts, keys)]
        )
        idf = np.where(document_frequencies > 0, 1 + np.log((1 + len(texts)) / (1 + document_frequencies)), 0)
        return cls(keys, Strings.of(labels).reordered(order), idf.astype(np.float32), is_telling[order])

    def matrix(self, texts: Texts) -> Any:
        """Return a sparse matrix, texts × columns, of the weights (1 + log count) × idf.

        In a row, each of the two blocks has the length √½, so that the row has the length 1.
        """
        from scipy import sparse

        blocks = _count_blocks(texts, self.keys)
        for block, idf in zip(blocks, np.split(self.idf, [self.named_count]), strict=True):
            block.data = (1 + np.log(block.data)) * idf[block.indices]
            block.eliminate_zeros()
            divisors = np.sqrt(2 * block.power(2).sum(axis=1))
            block.data /= np.repeat(divisors, np.diff(block.indptr))
        whole = sparse.hstack(blocks, format="csr")
        # scikit-learn's support vector machine takes only 32-bit indices.
        parts = (whole.data, whole.indices.astype(np.int32), whole.indptr.astype(np.int32))
        return sparse.csr_array(parts, whole.shape)

    @property
    def named_count(self) -> int:
        """The number of named columns."""
        return len(self.keys)

    def named_columns(self, row: Any) -> Array:
        """Return the named columns in which one row of `matrix` has a value."""
        columns: Array = row.indices[row.indices < len(self.keys)]
        return columns

    @cached_property
    def names(self) -> list[str]:
        """The labels as a list, which is quicker to look into."""
        return list(self.labels)

    def packed(self) -> dict[str, Indexable]:
        """Return the arrays to save."""
        return {
            "keys": self.keys,
            "idf": self.idf,
            "is_telling": self.is_telling,
            **prefixed("labels", self.labels.arrays),
        }

    @classmethod
    def unpacked(cls, arrays: Mapping[str, Indexable]) -> "Features":
        """Return the features that `packed` gave these arrays for."""
        return cls(arrays["keys"][:], Strings(under("labels", arrays)), arrays["idf"][:], arrays["is_telling"][:])


def _commonest(counts: Array, *, least: int) -> Array:
    """Return the places of the highest counts that reach `least`, highest first."""
    return np.argsort(-counts, kind="stable")[: min(_MOST_OF_A_KIND, np.count_nonzero(counts >= least))]


def _common_pairs(texts: Texts) -> tuple[Array, Array, Array]:
    """Return the hash, the first term and the second term of each pair that is worth a column."""
    starts, keys = texts.runs(2)
    keys, first_uses, counts = np.unique(keys, return_index=True, return_counts=True)
    common = _commonest(counts, least=2)
    starts = starts[first_uses[common]]
    return keys[common], texts.tokens[starts], texts.tokens[starts + 1]


def _count_blocks(texts: Texts, keys: Array) -> list[Any]:
    """Return two sparse matrices of counts: texts × named columns, and texts × runs of letters."""
    from scipy import sparse
    from sklearn.feature_extraction.text import HashingVectorizer

    pair_starts, pair_keys = texts.runs(2)
    columns, is_known = places_in(keys, np.concatenate([texts.terms[texts.tokens], pair_keys]))
    rows = texts.owners
    rows = np.concatenate([rows, rows[pair_starts]])[is_known]
    shape = (len(texts), len(keys))
    named = sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns[is_known])), shape=shape)

    hasher = HashingVectorizer(
        analyzer="char_wb", ngram_range=(2, 4), n_features=_LETTER_COLUMNS, alternate_sign=False, norm=None
    )
    # The hasher refuses an empty list, so it is given one string more.
    letters_by_term = hasher.transform([*texts.stems(), ""])[:-1]
    letters = texts.counts(function_words=True) @ sparse.csr_array(letters_by_term, dtype=np.float32)
    return [named, letters]
