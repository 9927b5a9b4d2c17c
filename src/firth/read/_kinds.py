"""The register of file formats, which users know as kinds.

To add a format:

1. Write a `Reader` in a new module of this package. `_plain.py` is the shortest example. Take text from
   `_decode.whole_text` or `_decode.text_lines`, and bytes from `source.whole()`. Raise `source.error(...)` for a bad
   file. Load a library that comes with an extra by `import_extra`. In the text that it gives, a blank line ends a
   paragraph, and a single line end is only a space. `--split` is each reader's own job: see `_plain.split_lines`.
2. Add a line to `_KINDS`. Folders, archives, compression, `--kind` and `--metadata` then work with it.
3. Add a row to the table of formats in `docs/inputs.md`, and a test with a small file in `tests/read/`.
4. Run `python docs/reference/generate.py` and `python -m tests.test_surface`, since `--kind` has a new choice.
"""

from collections.abc import Callable, Iterator
from importlib import import_module
from typing import NamedTuple

from firth._base._errors import InputError
from firth.read._options import Options
from firth.read._source import InputFile
from firth.read._workbook import WORKBOOK_SUFFIXES
from firth.text._document import Document

# `reader(source, stem, options)` yields a file's documents. Where the file gives no ids, its only document is called
# `stem`, and several are called `stem:1`, `stem:2` and so on.
Reader = Callable[[InputFile, str, Options], Iterator[Document]]


class _FileKind(NamedTuple):
    """A format's reader and suffixes. The reader is named, so that it is imported only when its format is met."""

    module: str
    function: str
    suffixes: tuple[str, ...]


_KINDS = {
    "text": _FileKind("_plain", "read_text", (".txt", ".text", ".rst")),
    "markdown": _FileKind("_markdown", "read_markdown", (".md", ".markdown")),
    "jsonl": _FileKind("_json", "read_json_lines", (".jsonl", ".ndjson")),
    "json": _FileKind("_json", "read_json", (".json",)),
    "csv": _FileKind("_rows", "read_delimited", (".csv",)),
    "tsv": _FileKind("_rows", "read_delimited", (".tsv", ".tab")),
    "xlsx": _FileKind("_rows", "read_workbook", WORKBOOK_SUFFIXES),
    "html": _FileKind("_html", "read_html", (".html", ".htm", ".xhtml")),
    "tei": _FileKind("_tei", "read_tei", (".xml", ".tei")),
    "pdf": _FileKind("_pdf", "read_pdf", (".pdf",)),
    "docx": _FileKind("_docx", "read_docx", (".docx",)),
    "conllu": _FileKind("_conllu", "read_conllu", (".conllu",)),
}
KIND_OF_SUFFIX = {suffix: name for name, kind in _KINDS.items() for suffix in kind.suffixes}
KIND_NAMES = ", ".join(_KINDS)


def kind_named(name: str) -> str:
    """Return the kind that a user means by its name or by one of its suffixes."""
    key = name.strip().lower().lstrip(".")
    kind = key if key in _KINDS else KIND_OF_SUFFIX.get(f".{key}")
    if kind is None:
        raise InputError(f"There is no format {name!r}. --kind takes one of: {KIND_NAMES}.")
    return kind


def reader_for(kind: str) -> Reader:
    """Import and return the reader of a kind."""
    module = import_module(f"firth.read.{_KINDS[kind].module}")
    reader: Reader = getattr(module, _KINDS[kind].function)
    return reader
