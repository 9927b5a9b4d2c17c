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
from firth.read._vectors import MAX_DIMENSIONS, read_labelled_vectors, vector_format_of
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
    """Return a space of the vectors in a file.

    - `format`: `word2vec`, `word2vec-binary`, `glove`, `matrix-market` or `projector`; by default, told from the file.
    - `labels`: the last two formats hold numbers alone. This file has their labels, by default `FILE.rows.txt`.
    - `limit`: read only so many vectors.

    >>> import firth, pathlib
    >>> _ = pathlib.Path("pets.txt").write_text("3 2\\ncat 1 0.1\\ndog 1 0.2\\ncar 0 1\\n")
    >>> firth.read_vectors("pets.txt").similar("cat", k=1)[0].item
    'dog'
    """
    limit = None if limit is None else checked_number("limit", limit, 1, whole=True)
    with ExitStack() as cleanup:
        source = file_source(file, cleanup, encoding, "en")
        if format is None:
            format = vector_format_of(source)
            if labels and format == "glove":
                format = "projector"
        check_format(format)
        names = None
        with stage("Reading", source.packed_size) as source.advance:
            if format == "matrix-market":
                vectors = _dense(source, read_matrix_market(source), limit)
            else:
                names, vectors = read_labelled_vectors(source, format, limit)
        if names is not None and labels:
            raise source.error(f"is in the {format} format, which has labels of its own.")
        if names is None:
            beside = labels_beside(file, "rows")
            if not labels and not beside.exists():
                raise source.error(f"holds numbers alone. Name their labels with --labels, or put them in {beside}.")
            labels_source = file_source(labels or beside, cleanup, encoding, "en")
            names = read_labels(labels_source, len(vectors), at_least=bool(limit))
    magnitudes = np.maximum(vectors.max(axis=1), -vectors.min(axis=1))
    faulty = np.flatnonzero(~(magnitudes <= _LARGEST))  # Written this way, it finds NaN too.
    if len(faulty):
        raise source.error(f"the vector of {names[faulty[0]]!r} holds something that is not a number within ±1e15.")
    names, vectors = _without_repeats(source, names, vectors)
    keys = Strings.of(names)
    rows = Rows(keys, keys, np.zeros(len(keys), np.int64), vectors=vectors)
    return Space(Model.fit(rows, ()), NoText(), ())


def _without_repeats(source: InputFile, names: list[str], vectors: Array) -> tuple[list[str], Array]:
    first_rows: dict[str, int] = {}
    repeated = [name for row, name in enumerate(names) if first_rows.setdefault(name, row) != row]
    if not repeated:
        return names, vectors
    source.note(f"kept only the first vector of each repeated label: {some(repeated)}.")
    return list(first_rows), vectors[list(first_rows.values())]


def _dense(source: InputFile, matrix: Any, limit: int | None) -> Array:
    height, width = matrix.shape
    height = min(height, limit or height)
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
    """Return counts from a SciPy or NumPy matrix, a Matrix Market file, or a table of row, context, (slot) and count.

    `rows` and `columns` label a matrix. A file's are by default in `FILE.rows.txt` and `FILE.columns.txt`.
    Failing those, they are numbered from 1.

    >>> import firth, numpy
    >>> matrix = numpy.array([[5, 0], [4, 1], [0, 6]])
    >>> counts = firth.read_counts(matrix, rows=["cat", "dog", "car"], columns=["feed", "drive"])
    >>> counts.fit(firth.weight.PPMI()).similar("cat", k=1)[0].item
    'dog'
    """
    if not isinstance(counts, str | PathLike):
        return _from_matrix(counts, rows, columns)
    with ExitStack() as cleanup:
        source = file_source(counts, cleanup, encoding, "en")
        if not is_matrix_market(source):
            if rows is not None or columns is not None:
                raise source.error("is a table of counts, which has labels of its own.")
            return _from_table(source)
        matrix = read_matrix_market(source)
    if rows is None:
        rows = _labels_beside(counts, "rows", matrix.shape[0], encoding)
    if columns is None:
        columns = _labels_beside(counts, "columns", matrix.shape[1], encoding)
    return _from_matrix(matrix, rows, columns)


def _labels_beside(matrix_file: StrPath, which: str, size: int, encoding: str | None) -> list[str] | None:
    path = labels_beside(matrix_file, which)
    if not path.exists():
        note(f"There is no {path}, so the {which} are numbered from 1.")
        return None
    with ExitStack() as cleanup:
        return read_labels(file_source(path, cleanup, encoding, "en"), size)


def _from_matrix(counts: Any, rows: Iterable[str] | None, columns: Iterable[str] | None) -> Counts:
    from scipy import sparse

    if not (sparse.issparse(counts) or isinstance(counts, np.ndarray)) or counts.ndim != 2:
        raise InputError(f"Counts are a file, or a SciPy or NumPy matrix, not {type(counts).__name__}.")
    if counts.dtype.kind not in "biuf":
        raise InputError(f"Counts must be real numbers, not {counts.dtype}.")
    items = _checked_labels("rows", rows, counts.shape[0])
    contexts = _checked_labels("columns", columns, counts.shape[1])
    matrix = sparse.csr_array(counts.astype(np.float64))
    _check_counts(matrix.data)
    return Counts(Rows.of(items, Block.of(matrix, contexts)), NoText())


def _checked_labels(which: str, given: Iterable[str] | None, size: int) -> Strings:
    labels = list(map(str, range(1, size + 1) if given is None else given))
    if len(labels) != size:
        raise InputError(f"The matrix has {size:,} {which}, but they have {plural(len(labels), 'label')}.")
    if len(set(labels)) < size:
        raise InputError(f"Two {which} have the same label, {Counter(labels).most_common(1)[0][0]!r}.")
    return Strings.of(labels)


def _check_counts(values: Array) -> None:
    if not ((values >= 0) & (values <= _LARGEST)).all():
        raise InputError("Counts must be numbers from 0 to 1e15. To compare other vectors as they are, import them.")
    if not values.any():
        raise InputError("These counts are all zero.")


def _from_table(source: InputFile) -> Counts:
    tally = read_tally(source)
    _check_counts(tally.counts)
    labels = list(tally.labels)
    numbers = list(tally.numbers)
    if len(labels) == 2:  # With no column of slots, every context is in one nameless slot.
        labels.append([""])
        numbers.append(np.zeros_like(numbers[0]))
    return Counts(Rows.of_tensor(tally.counts, numbers, list(map(Strings.of, labels))), NoText())
