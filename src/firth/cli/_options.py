"""Arguments and options that several commands share."""

import os
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option


class Format(StrEnum):
    TABLE = "table"
    JSON = "json"
    CSV = "csv"
    TSV = "tsv"
    XLSX = "xlsx"


def _use_threads(threads: int | None) -> None:
    if threads:
        os.environ["FIRTH_THREADS"] = str(threads)


Store = Annotated[Path, Argument(metavar="STORE", help="The store's folder.")]
Limit = Annotated[int, Option("-k", min=1, metavar="N", help="The most rows to give.")]
SpaceName = Annotated[str, Option("--space", metavar="NAME", help="The space to use.")]
OutputFormat = Annotated[Format | None, Option("--format", help="By default a table, or what -o's name implies.")]
Output = Annotated[Path | None, Option("-o", "--output", metavar="FILE", help="Write to this file.")]
Where = Annotated[
    list[str] | None,
    Option("--where", metavar="CONDITION", help='Only documents such that, say, "year>=1900". May be repeated.'),
]
Encoding = Annotated[
    str | None, Option("--encoding", metavar="NAME", help="The encoding of text files, such as cp1251.")
]
Sheet = Annotated[str | None, Option("--sheet", metavar="NAME", help="The sheet to read in a workbook.")]
Threads = Annotated[
    int | None, Option("--threads", min=1, metavar="N", callback=_use_threads, help="By default, one a core.")
]
