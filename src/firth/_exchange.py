"""What readers and writers of other tools' formats agree on."""

import re
from pathlib import Path

from firth._errors import InputError
from firth._output import StrPath

FORMATS = ("word2vec", "word2vec-binary", "glove", "matrix-market", "projector")


def check_format(name: str) -> None:
    if name not in FORMATS:
        raise InputError(f"There is no format {name!r}. Choose from: {', '.join(FORMATS)}.")


def labels_beside(path: StrPath, which: str) -> Path:
    """`a.mtx` and `a.mtx.gz` keep their labels in `a.rows.txt` and `a.columns.txt`."""
    plain = Path(re.sub(r"(?i)\.(gz|bz2|xz|zst)$", "", str(path)))
    return plain.with_name(f"{plain.stem}.{which}.txt")
