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


def export(model: Model, path: StrPath, to: str) -> None:
    """Rows with no contexts are left out: their zeros would give other tools no cosine."""
    check_format(to)
    if model.rows.vectors is None and to != "matrix-market":
        raise InputError(f"The {to} format is for dense vectors, and this space has no reduction. Use matrix-market.")
    kept, labels = np.flatnonzero(model.lengths), list(model.rows.labels)
    labels, beside = [labels[row] for row in kept], {}
    if to in ("matrix-market", "projector"):
        if Path(path).exists() and not Path(path).is_file():
            raise InputError(f"The {to} format needs a second file for its labels, so {path} must be a file.")
        beside = {"rows": labels} | ({"columns": model.rows.column_labels()} if model.rows.vectors is None else {})
    with ExitStack() as files:
        file = files.enter_context(replacing(path))
        if Path(path).suffix.lower() in (".gz", ".bz2", ".xz", ".zst"):
            from xopen import xopen

            file = files.enter_context(xopen(file, "wb", threads=0, format=Path(path).suffix.lower()[1:]))
        _write(model, kept, labels, to, file)
        file.flush()
        for which, names in beside.items():
            lines = (f"{name}\n".encode() for name in without(r"[^\S ]", names))
            files.enter_context(replacing(labels_beside(path, which))).writelines(lines)
    for which in beside:
        note(f"The labels of the {which} are in {labels_beside(path, which)}.")


def without(forbidden: str, labels: list[str]) -> Iterator[str]:
    """Characters that a format cannot hold become underscores: as many as it takes to stay distinct."""
    taken, pattern = set(labels), re.compile(forbidden)
    for label in labels:
        key, width = label, 0
        while pattern.search(label) and key in taken:
            width += 1
            key = pattern.sub("_" * width, label)
        taken.add(key)
        yield key


def _write(model: Model, kept: Array, labels: list[str], to: str, file: BinaryIO) -> None:
    if to == "matrix-market":
        from scipy.io import mmwrite

        return mmwrite(file, model.matrix[kept], symmetry="general")  # type: ignore[no-any-return]
    if to == "projector":
        return file.writelines(line + b"\n" for line in _as_text(model.matrix, kept, b"\t"))
    if to != "glove":
        file.write(f"{len(kept)} {model.matrix.shape[1]}\n".encode())
    numbers: Iterable[bytes] = _as_text(model.matrix, kept, b" ")
    if to == "word2vec-binary":
        numbers = (model.matrix[row].astype("<f4").tobytes() for row in kept)
    lines = zip(without(r"\s", labels), numbers, strict=True)
    return file.writelines(b"%s %s\n" % (key.encode(), line) for key, line in lines)


def _as_text(matrix: Array, rows: Array, delimiter: bytes) -> Iterator[bytes]:
    import orjson

    for part in slices(len(rows), 1024):
        # This writes the shortest digits that read back exactly, many times faster than formatting does.
        numbers = orjson.dumps(matrix[rows[part]], option=orjson.OPT_SERIALIZE_NUMPY)
        yield from numbers[2:-2].replace(b",", delimiter).split(b"]%s[" % delimiter)
