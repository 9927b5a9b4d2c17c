"""What `Corpus.build` and `Corpus.add` accept, as one stream of documents."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import groupby
from pathlib import Path
from typing import Any

from firth._base._errors import InputError
from firth._base._report import note
from firth.corpus._index import Index
from firth.read import Files, Site
from firth.read._records import record_to_document
from firth.text import _annotators
from firth.text._document import Document
from firth.text._fold import HYPHENS

Input = str | os.PathLike[str] | Files | Site | Mapping[str, Any]
Inputs = Input | Iterable[Input]
Texts = str | Iterable[str | Mapping[str, Any]]
TokeniserFunction = Callable[[str], Iterable[str]]

_SAMPLE_CHARACTERS = 500_000
_BROKEN_WORD = re.compile(rf"[{HYPHENS}](?<=[^\W\d].)[^\S\n]*\n[^\S\n]*[^\W\d]")


def documents(inputs: Inputs, texts: Texts | None, language: str) -> Iterator[Document]:
    """Yield the documents of the inputs, and then of the texts.

    In `inputs` a string is a path, and in `texts` a text: a mistyped path must never become a document.
    """
    for is_path, group in groupby(_items(inputs), lambda item: isinstance(item, str | os.PathLike)):
        if is_path:
            yield from Files(list(map(_checked_path, group))).documents(language)
            continue
        for item in group:
            if isinstance(item, Files | Site):
                yield from item.documents(language)
            else:
                yield _record(item)
    if texts is not None:
        for text in _items(texts):
            yield Document(None, {"text": text}) if isinstance(text, str) else _record(text)


def noting_hyphens(stream: Iterator[Document]) -> Iterator[Document]:
    """Yield the same documents, with a note if the first of them often break words across lines, as scans do."""
    characters = broken = 0
    for document in stream:
        yield document
        for text in document.fields.values():
            sample = text[:_SAMPLE_CHARACTERS]
            characters += len(sample)
            broken += len(_BROKEN_WORD.findall(sample))
        if characters >= _SAMPLE_CHARACTERS:
            break
    if broken >= max(5, characters / 5000):
        note("Many words are hyphenated across lines, and so count as two. To mend them, build with --rejoin-hyphens.")
    yield from stream


def _items(given: Any) -> Any:
    """Return one input, several, or the rows of a data frame, as something to iterate over."""
    if hasattr(given, "columns"):  # Iterating over a data frame gives its columns, not its rows.
        return given.iter_rows(named=True) if hasattr(given, "iter_rows") else given.to_dict("records")
    is_one = isinstance(given, str | bytes | os.PathLike | Files | Site | Mapping) or not isinstance(given, Iterable)
    return [given] if is_one else given


def _checked_path(path: Any) -> Any:
    if not isinstance(path, str):
        return path
    looks_like_prose = " " in path and not set(path) & set("*?/\\")
    if not path or (looks_like_prose and not os.path.lexists(Path(path).expanduser())):
        raise InputError(f"There is no file or folder {path[:60]!r}. To give text itself, pass it as texts=.")
    return path


def _record(item: object) -> Document:
    if not isinstance(item, Mapping):
        raise InputError(f"A document must be a string or a record (a dict), not {repr(item)[:60]}.")
    return record_to_document(item)


def annotator(index: Index, function: TokeniserFunction | None, model: str | None) -> _annotators.Annotator | None:
    """Return what cuts new text into tokens for this index, or None if firth's own tokeniser does."""
    needs_function = index.tokeniser.method == "custom"
    if function is not None and not needs_function:
        raise InputError("This store has its own tokeniser, so new text cannot have another.")
    if function is None and needs_function:
        raise InputError(
            "This store was tokenised by a Python function. Add to it from Python, with the same tokeniser=."
        )
    if model and index.tokeniser.method != "unicode":
        raise InputError("An annotator brings its own tokens, so it cannot be used with another tokeniser.")
    if function:
        return _annotators.from_function(function)
    if model:
        return _annotators.spacy_model(model)
    return _annotators.segmenter(index.language) if index.tokeniser.method == "segmenter" else None
