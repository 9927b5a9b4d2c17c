"""Other people's tokenisers: a user's function, ICU's dictionary segmenter and spaCy."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate
from typing import Any

from firth._base._errors import InputError, import_extra
from firth.text._document import Annotation

Annotator = Callable[[str], Annotation]

# spaCy's parser needs about 1 GB for each 100,000 characters.
_PARSED_AT_ONCE = 20_000
_BLANK_LINE = r"\n[^\S\n]*\n"


def from_function(tokenise: Callable[[str], Iterable[str]]) -> Annotator:
    """A user's function may change the case of its tokens, but each must be found in the text, in order."""

    def annotate(text: str) -> Annotation:
        forms = tokenise(text)
        if isinstance(forms, str):
            raise InputError("A tokeniser must return a list of strings, not one string.")
        annotation, at = Annotation([], []), 0
        for form in forms:
            if not isinstance(form, str):
                raise InputError(f"A tokeniser must return strings, not {type(form).__name__}.")
            if not form.strip():
                continue
            start = text.find(form, at, at + len(form) + 1)
            if start < 0:
                match = re.compile(re.escape(form), re.IGNORECASE).search(text, at)
                if not match:
                    raise InputError(
                        f"The tokeniser gave {form!r}, which is not in the text after {text[:at][-30:]!r}. "
                        "It must only cut text up; Terms makes stems and lemmas."
                    )
                start = match.start()
            at = start + len(form)
            annotation.forms.append(form)
            annotation.spans.append((start, at))
        return _with_breaks(annotation, text)

    return annotate


def segmenter(language: str) -> Annotator:
    breakers = import_extra("icu4py.breakers", "segment", "The segmenter")

    def annotate(text: str) -> Annotation:
        pieces = list(breakers.WordBreaker(text, language))
        ends = accumulate(map(len, pieces))
        spans = [(end - len(piece), end) for piece, end in zip(pieces, ends, strict=True) if piece.strip()]
        return _with_breaks(Annotation([text[start:end] for start, end in spans], spans), text)

    return annotate


def spacy_model(model: str) -> Annotator:
    spacy = import_extra("spacy", "spacy", "Annotation")
    try:
        pipeline = spacy.load(model, exclude=["ner"])
    except OSError as error:
        raise InputError(f"spaCy has no model {model}. Get it with: python -m spacy download {model}") from error

    def annotate(text: str) -> Annotation:
        layers: dict[str, list[str]] = {"lemma": [], "pos": [], "tag": [], "dep": []}
        annotation, heads = Annotation([], [], layers=layers), list[int]()
        has_sentences = False
        parsed: Any
        for parsed, offset in pipeline.pipe(_pieces(text), as_tuples=True, batch_size=16):
            first = len(heads)
            has_sentences |= parsed.has_annotation("SENT_START")
            for token in parsed:
                if token.is_sent_start:
                    annotation.sentences.append(len(heads))
                annotation.forms.append(token.text)
                annotation.spans.append((offset + token.idx, offset + token.idx + len(token)))
                heads.append(-1 if token.head.i == token.i else first + token.head.i)
                for name, values in layers.items():
                    values.append(getattr(token, name + "_"))
        annotation.heads = heads if any(layers["dep"]) else None
        return _with_breaks(annotation, text, sentences=not has_sentences)

    return annotate


def _pieces(text: str) -> Iterator[tuple[str, int]]:
    """Paragraphs with their offsets; one that is too long is cut at a sentence's end if it has one."""
    edges = [0, *(match.end() for match in re.finditer(_paragraph_end(text), text)), len(text)]
    for start, end in zip(edges, edges[1:], strict=False):  # noqa: RUF007
        while start < end:
            stop = end
            if end - start > _PARSED_AT_ONCE:
                limit = start + _PARSED_AT_ONCE
                cuts = (text.rfind(mark, start, limit) + 1 for mark in (". ", "。", "\n", " "))
                stop = next((cut for cut in cuts if cut > start), limit)
            piece = text[start:stop]
            if piece.strip():
                yield piece.strip(), stop - len(piece.lstrip())
            start = stop


def _paragraph_end(text: str) -> str:
    return _BLANK_LINE if re.search(_BLANK_LINE, text) else r"[.!?。！？][\"'”’)\s]{0,4}\n"


def _with_breaks(annotation: Annotation, text: str, *, sentences: bool = True) -> Annotation:
    starts = [start for start, _ in annotation.spans]

    def tokens_after(pattern: str) -> list[int]:
        found = (bisect_left(starts, match.end()) for match in re.finditer(pattern, text))
        return [token for token in found if token < len(starts)]

    annotation.paragraphs = tokens_after(_paragraph_end(text))
    if sentences:
        annotation.sentences = tokens_after(r"[.!?؟][\"'”’)]*\s|[。！？।]")
    return annotation
