"""Writing vectors for other tools."""

import re
from collections.abc import Iterator
from typing import BinaryIO

import numpy as np

from firth._errors import InputError
from firth._output import StrPath, replacing
from firth._tasks import slices
from firth.space._model import Model


def export(model: Model, path: StrPath, to: str) -> None:
    if to != "word2vec":
        raise InputError(f"The only format to export to is word2vec, not {to!r}.")
    with replacing(path) as file:
        write_word2vec(model, file)


def word2vec_keys(labels: list[str]) -> Iterator[str]:
    """The format cannot hold spaces, so they become underscores: as many as it takes to stay distinct."""
    taken = set(labels)
    for label in labels:
        key, width = label, 0
        while re.search(r"\s", label) and key in taken:
            width += 1
            key = re.sub(r"\s", "_" * width, label)
        taken.add(key)
        yield key


def write_word2vec(model: Model, file: BinaryIO) -> None:
    import orjson

    if model.rows.vectors is None:
        raise InputError("The word2vec format is for dense vectors, and this space has no reduction.")
    keys, kept = list(word2vec_keys(list(model.rows.labels))), np.flatnonzero(model.lengths)
    file.write(f"{len(kept)} {model.matrix.shape[1]}\n".encode())
    for part in slices(len(kept), 1024):
        # This writes the shortest digits that read back exactly, many times faster than formatting does.
        numbers = orjson.dumps(model.matrix[kept[part]], option=orjson.OPT_SERIALIZE_NUMPY)
        for row, line in zip(kept[part], numbers[2:-2].replace(b",", b" ").split(b"] ["), strict=True):
            file.write(b"%s %s\n" % (keys[row].encode(), line))
