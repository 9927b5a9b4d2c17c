"""What readers and writers of other tools' formats agree on."""

import re
from pathlib import Path

from firth._base._errors import InputError
from firth._base._output import StrPath

FORMATS = ("word2vec", "word2vec-binary", "glove", "matrix-market", "projector")
_BY_SUFFIX = {".bin": "word2vec-binary", ".mtx": "matrix-market", ".tsv": "projector"}


def check_format(name: str) -> None:
    """Refuse a name that is none of `FORMATS`."""
    if name not in FORMATS:
        raise InputError(f"There is no format {name!r}. Choose from: {', '.join(FORMATS)}.")


def format_by_name(path: StrPath) -> str:
    """Return the format that a file's suffix suggests, by default `word2vec`."""
    return _BY_SUFFIX.get(_uncompressed(path).suffix.lower(), "word2vec")


def labels_beside(path: StrPath, which: str) -> Path:
    """Return the file for the labels of `which`, rows or columns: `a.mtx` and `a.mtx.gz` have `a.mtx.rows.txt`."""
    return Path(f"{_uncompressed(path)}.{which}.txt")


def _uncompressed(path: StrPath) -> Path:
    return Path(re.sub(r"(?i)\.(gz|bz2|xz|zst)$", "", str(path)))
