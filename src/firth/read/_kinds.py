"""The formats, by name and by file suffix."""

from collections.abc import Callable, Iterator
from importlib import import_module

from firth._base._errors import InputError
from firth.read._options import Options
from firth.read._source import InputFile
from firth.read._workbook import WORKBOOK_SUFFIXES
from firth.text._document import Document

# The string is the stem of any ids that the reader has to make up.
Reader = Callable[[InputFile, str, Options], Iterator[Document]]

# Each kind's module, reader and suffixes. A module is imported when its format is first met.
_KINDS = {
    "text": ("_plain", "read_text", (".txt", ".text", ".rst")),
    "markdown": ("_markdown", "read_markdown", (".md", ".markdown")),
    "jsonl": ("_json", "read_json_lines", (".jsonl", ".ndjson")),
    "json": ("_json", "read_json", (".json",)),
    "csv": ("_rows", "read_delimited", (".csv",)),
    "tsv": ("_rows", "read_delimited", (".tsv", ".tab")),
    "xlsx": ("_rows", "read_workbook", WORKBOOK_SUFFIXES),
    "html": ("_html", "read_html", (".html", ".htm", ".xhtml")),
    "tei": ("_tei", "read_tei", (".xml", ".tei")),
    "pdf": ("_pdf", "read_pdf", (".pdf",)),
    "docx": ("_docx", "read_docx", (".docx",)),
    "conllu": ("_conllu", "read_conllu", (".conllu",)),
}
KIND_OF_SUFFIX = {suffix: kind for kind, (_, _, suffixes) in _KINDS.items() for suffix in suffixes}
KIND_NAMES = ", ".join(_KINDS)


def kind_named(name: str) -> str:
    """A kind from its name or one of its suffixes."""
    key = name.strip().lower().lstrip(".")
    kind = key if key in _KINDS else KIND_OF_SUFFIX.get(f".{key}")
    if kind is None:
        raise InputError(f"There is no format {name!r}. --kind takes one of: {KIND_NAMES}.")
    return kind


def reader_for(kind: str) -> Reader:
    module, function, _ = _KINDS[kind]
    reader: Reader = getattr(import_module(f"firth.read.{module}"), function)
    return reader
