"""Vectors and counts that were made elsewhere."""

from collections import Counter
from collections.abc import Iterable
from contextlib import ExitStack
from os import PathLike
from typing import Any

import numpy as np

from firth._base._arrays import Array, Strings
from firth._base._errors import InputError
from firth._base._exchange import check_format, labels_beside
from firth._base._output import StrPath
from firth._base._report import note, plural, some, stage
from firth._base._settings import checked_number
from firth.read._matrices import is_matrix_market, read_labels, read_matrix_market, read_tally
from firth.read._source import InputFile, file_source
from firth.read._vectors import MAX_DIMENSIONS, format_of, read_entries
from firth.space._counts import Counts
from firth.space._model import Model
from firth.space._reduction import MAX_NUMBERS
from firth.space._rows import Block, Rows
from firth.space._source import NoText
from firth.space._space import Space

_LARGEST = 1e15


def read_vectors(
    file: StrPath,
    *,
    format: str | None = None,
    labels: StrPath | None = None,
    limit: int | None = None,
    encoding: str | None = None,
) -> Space:
    """A space from a `word2vec`, `word2vec-binary`, `glove`, `matrix-market` or `projector` file.

    The last two hold numbers alone. Their labels are in the file `labels`, by default `FILE.rows.txt`.
    """
    limit = None if limit is None else checked_number("limit", limit, 1, whole=True)
    with ExitStack() as cleanup:
        source = file_source(file, cleanup, encoding, "en")
        if format is None:
            format = format_of(source)
            format = "projector" if labels and format == "glove" else format
        check_format(format)
        with stage("Reading", source.packed_size) as source.advance:
            if format == "matrix-market":
                names, vectors = None, _dense(source, read_matrix_market(source), limit)
            else:
                names, vectors = read_entries(source, format, limit)
        if names is not None and labels:
            raise source.error(f"is in the {format} format, which has labels of its own.")
        if names is None:
            if not (beside := labels_beside(file, "rows")).exists() and not labels:
                raise source.error(f"holds numbers alone. Name their labels with --labels, or put them in {beside}.")
            listed = file_source(labels or beside, cleanup, encoding, "en")
            names = read_labels(listed, len(vectors), at_least=bool(limit))
    if len(wrong := np.flatnonzero(~(np.maximum(vectors.max(axis=1), -vectors.min(axis=1)) <= _LARGEST))):
        raise source.error(f"the vector of {names[wrong[0]]!r} holds something that is not a number within ±1e15.")
    firsts = {name: at for at, name in reversed(list(enumerate(names)))}
    if repeated := [name for at, name in enumerate(names) if firsts[name] != at]:
        source.note(f"kept only the first vector of each repeated label: {some(repeated)}.")
        kept = sorted(firsts.values())
        names, vectors = [names[at] for at in kept], vectors[kept]
    keys = Strings.of(names)
    return Space(Model.fit(Rows(keys, keys, np.zeros(len(keys), np.int64), vectors=vectors), ()), NoText(), ())


def _dense(source: InputFile, matrix: Any, limit: int | None) -> Array:
    height, width = min(matrix.shape[0], limit or matrix.shape[0]), matrix.shape[1]
    if not height * width:
        raise source.error("holds no vectors.")
    if width > MAX_DIMENSIONS or height * width > MAX_NUMBERS:
        raise source.error("is too large for dense vectors. To keep it sparse, use firth space --counts.")
    rows = matrix[:height] if isinstance(matrix, np.ndarray) else matrix.tocsr()[:height].toarray()
    with np.errstate(over="ignore"):
        return np.ascontiguousarray(rows, np.float32)


def read_counts(
    counts: Any,
    *,
    rows: Iterable[str] | None = None,
    columns: Iterable[str] | None = None,
    encoding: str | None = None,
) -> Counts:
    """Counts from a SciPy or NumPy matrix, a Matrix Market file, or a table of row, context, (slot) and count.

    `rows` and `columns` label a matrix. A file's are by default in `FILE.rows.txt` and `FILE.columns.txt`.
    Failing those, they are numbered from 1.
    """
    from scipy import sparse

    given = {"rows": rows, "columns": columns}
    if isinstance(counts, str | PathLike):
        with ExitStack() as cleanup:
            path, source = counts, file_source(counts, cleanup, encoding, "en")
            if not is_matrix_market(source):
                if rows is not None or columns is not None:
                    raise source.error("is a table of counts, which has labels of its own.")
                return _from_table(source)
            counts = read_matrix_market(source)
            for (which, labels), size in zip(given.items(), counts.shape, strict=True):
                if labels is None and (beside := labels_beside(path, which)).exists():
                    given[which] = read_labels(file_source(beside, cleanup, encoding, "en"), size)
                elif labels is None:
                    note(f"There is no {beside}, so the {which} are numbered from 1.")
    if not (sparse.issparse(counts) or isinstance(counts, np.ndarray)) or counts.ndim != 2:
        raise InputError(f"Counts are a file, or a SciPy or NumPy matrix, not {type(counts).__name__}.")
    if counts.dtype.kind not in "biuf":
        raise InputError(f"Counts must be real numbers, not {counts.dtype}.")
    items, contexts = (_labels(*named, size) for named, size in zip(given.items(), counts.shape, strict=True))
    matrix = sparse.csr_array(counts.astype(np.float64))
    _check(matrix.data)
    return Counts(Rows.of(items, Block.of(matrix, contexts)), NoText())


def _labels(which: str, given: Iterable[str] | None, size: int) -> Strings:
    labels = list(map(str, range(1, size + 1) if given is None else given))
    if len(labels) != size:
        raise InputError(f"The matrix has {size:,} {which}, but they have {plural(len(labels), 'label')}.")
    if len(set(labels)) < size:
        raise InputError(f"Two {which} have the same label, {Counter(labels).most_common(1)[0][0]!r}.")
    return Strings.of(labels)


def _check(values: Array) -> None:
    if not ((values >= 0) & (values <= _LARGEST)).all():
        raise InputError("Counts must be numbers from 0 to 1e15. To compare other vectors as they are, import them.")
    if not values.any():
        raise InputError("These counts are all zero.")


def _from_table(source: InputFile) -> Counts:
    tally = read_tally(source)
    _check(tally.counts)
    labels, numbers = tally.labels, tally.numbers
    if len(labels) == 2:
        labels, numbers = [*labels, [""]], [*numbers, np.zeros_like(numbers[0])]
    return Counts(Rows.of_tensor(tally.counts, numbers, list(map(Strings.of, labels))), NoText())
