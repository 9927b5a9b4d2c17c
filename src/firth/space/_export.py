"""Writing vectors for other tools."""

import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import BinaryIO

import numpy as np

from firth._base._arrays import Array
from firth._base._errors import InputError
from firth._base._exchange import check_format, labels_beside
from firth._base._output import StrPath, replacing
from firth._base._report import note
from firth._runtime._tasks import slices
from firth.space._model import Model

_COMPRESSIONS = ("gz", "bz2", "xz", "zst")
_FORMATS_WITHOUT_LABELS = ("matrix-market", "projector")
# What a label cannot hold: any white space if numbers follow it, and all but plain spaces on a line of its own.
_ANY_SPACE = r"\s"
_ANY_SPACE_BUT_PLAIN = r"[^\S ]"
_ROWS_AT_ONCE = 1024


def export(model: Model, path: StrPath, to: str) -> None:
    """Write the model's vectors in the format `to`, compressed if the path's suffix says so.

    Rows with no contexts are left out: their zeros would give other tools no cosine.
    """
    check_format(to)
    if model.rows.vectors is None and to != "matrix-market":
        raise InputError(f"The {to} format is for dense vectors, and this space has no reduction. Use matrix-market.")
    rows = np.flatnonzero(model.lengths)
    all_labels = list(model.rows.labels)
    labels = [all_labels[row] for row in rows]

    labels_by_axis = {}
    if to in _FORMATS_WITHOUT_LABELS:
        if Path(path).exists() and not Path(path).is_file():
            raise InputError(f"The {to} format needs a second file for its labels, so {path} must be a file.")
        labels_by_axis["rows"] = labels
        if model.rows.vectors is None:
            labels_by_axis["columns"] = model.rows.column_labels()

    # No file takes the place of an old one until all have been written.
    with ExitStack() as files:
        file = files.enter_context(replacing(path))
        compression = Path(path).suffix.lower().removeprefix(".")
        if compression in _COMPRESSIONS:
            from xopen import xopen

            file = files.enter_context(xopen(file, "wb", threads=0, format=compression))
        _write_vectors(model, rows, labels, to, file)
        file.flush()
        for axis, names in labels_by_axis.items():
            label_file = files.enter_context(replacing(labels_beside(path, axis)))
            label_file.writelines(f"{name}\n".encode() for name in _underscored(names, _ANY_SPACE_BUT_PLAIN))
    for axis in labels_by_axis:
        note(f"The labels of the {axis} are in {labels_beside(path, axis)}.")


def _underscored(labels: list[str], forbidden: str) -> Iterator[str]:
    """Yield each label with underscores for what matches `forbidden`: as many as it takes to stay distinct."""
    taken = set(labels)
    pattern = re.compile(forbidden)
    for label in labels:
        written = label
        underscores = ""
        while pattern.search(label) and written in taken:
            underscores += "_"
            written = pattern.sub(underscores, label)
        taken.add(written)
        yield written


def _write_vectors(model: Model, rows: Array, labels: list[str], to: str, file: BinaryIO) -> None:
    if to == "matrix-market":
        from scipy.io import mmwrite

        mmwrite(file, model.matrix[rows], symmetry="general")
        return
    if to == "projector":
        file.writelines(line + b"\n" for line in _as_text(model.matrix, rows, b"\t"))
        return
    if to != "glove":
        file.write(f"{len(rows)} {model.matrix.shape[1]}\n".encode())
    vectors: Iterable[bytes]
    if to == "word2vec-binary":
        vectors = (model.matrix[row].astype("<f4").tobytes() for row in rows)
    else:
        vectors = _as_text(model.matrix, rows, b" ")
    entries = zip(_underscored(labels, _ANY_SPACE), vectors, strict=True)
    file.writelines(b"%s %s\n" % (label.encode(), vector) for label, vector in entries)


def _as_text(matrix: Array, rows: Array, delimiter: bytes) -> Iterator[bytes]:
    """Yield each row's numbers in decimal, with `delimiter` between them."""
    import orjson

    for part in slices(len(rows), _ROWS_AT_ONCE):
        # This writes the shortest digits that read back exactly, many times faster than formatting does.
        nested_lists = orjson.dumps(matrix[rows[part]], option=orjson.OPT_SERIALIZE_NUMPY)
        inside = nested_lists[2:-2]  # [[1,2],[3,4]] becomes 1,2],[3,4
        yield from inside.replace(b",", delimiter).split(b"]%s[" % delimiter)
