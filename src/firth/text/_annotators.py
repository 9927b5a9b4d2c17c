"""Other people's tokenisers: a user's function, ICU's dictionary segmenter and spaCy.

Each is wrapped as an `Annotator`, a function from a text to its `Annotation`.
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate, pairwise
from typing import Any

from firth._base._errors import InputError, import_extra
from firth.text._document import Annotation

Annotator = Callable[[str], Annotation]

# spaCy's parser needs about 1 GB for each 100,000 characters.
_PARSED_AT_ONCE = 20_000
# Where to cut a paragraph that is longer than that, best first.
_CUTTING_MARKS = (". ", "。", "\n", " ")

_BLANK_LINE = r"\n[^\S\n]*\n"
_SENTENCE_END = r"[.!?؟][\"'”’)]*\s|[。！？।]"
_SENTENCE_END_AT_LINE_END = r"[.!?。！？][\"'”’)\s]{0,4}\n"


def from_function(tokenise: Callable[[str], Iterable[str]]) -> Annotator:
    """Return an annotator that cuts a text up with a user's function.

    The function may change the case of its tokens, but each must be found in the text, in order.
    """

    def annotate(text: str) -> Annotation:
        forms = tokenise(text)
        if isinstance(forms, str):
            raise InputError("A tokeniser must return a list of strings, not one string.")
        annotation = Annotation(forms=[], spans=[])
        end = 0
        for form in forms:
            if not isinstance(form, str):
                raise InputError(f"A tokeniser must return strings, not {type(form).__name__}.")
            if not form.strip():
                continue
            # Most tokens follow the last directly, or after one space.
            start = text.find(form, end, end + len(form) + 1)
            if start < 0:
                start = _find_in_any_case(form, text, end)
            end = start + len(form)
            annotation.forms.append(form)
            annotation.spans.append((start, end))
        return _with_breaks(annotation, text)

    return annotate


def _find_in_any_case(form: str, text: str, start: int) -> int:
    match = re.compile(re.escape(form), re.IGNORECASE).search(text, start)
    if not match:
        raise InputError(
            f"The tokeniser gave {form!r}, which is not in the text after {text[:start][-30:]!r}. "
            "It must only cut text up; Terms makes stems and lemmas."
        )
    return match.start()


def segmenter(language: str) -> Annotator:
    """Return an annotator that finds words with ICU's dictionaries, which suit scripts without spaces."""
    breakers = import_extra("icu4py.breakers", "segment", "The segmenter")

    def annotate(text: str) -> Annotation:
        pieces = list(breakers.WordBreaker(text, language))
        ends = accumulate(map(len, pieces))
        spans = [(end - len(piece), end) for piece, end in zip(pieces, ends, strict=True) if piece.strip()]
        forms = [text[start:end] for start, end in spans]
        return _with_breaks(Annotation(forms, spans), text)

    return annotate


def spacy_model(model: str) -> Annotator:
    """Return an annotator that gives the lemmas, tags and parses of the named spaCy model."""
    spacy = import_extra("spacy", "spacy", "Annotation")
    try:
        pipeline = spacy.load(model, exclude=["ner"])
    except OSError as error:
        raise InputError(f"spaCy has no model {model}. Get it with: python -m spacy download {model}") from error

    def annotate(text: str) -> Annotation:
        layers: dict[str, list[str]] = {"lemma": [], "pos": [], "tag": [], "dep": []}
        annotation = Annotation(forms=[], spans=[], layers=layers)
        heads: list[int] = []
        has_sentences = False
        parsed: Any
        for parsed, offset in pipeline.pipe(_pieces(text), as_tuples=True, batch_size=16):
            first_token = len(heads)
            has_sentences |= parsed.has_annotation("SENT_START")
            for token in parsed:
                if token.is_sent_start:
                    annotation.sentences.append(len(heads))
                start = offset + token.idx
                annotation.forms.append(token.text)
                annotation.spans.append((start, start + len(token)))
                heads.append(-1 if token.head.i == token.i else first_token + token.head.i)
                for name, values in layers.items():
                    values.append(getattr(token, name + "_"))
        annotation.heads = heads if any(layers["dep"]) else None
        return _with_breaks(annotation, text, find_sentences=not has_sentences)

    return annotate


def _pieces(text: str) -> Iterator[tuple[str, int]]:
    """Yield each paragraph, stripped, with its offset in the text. One that is too long comes in several pieces."""
    paragraph_ends = [match.end() for match in re.finditer(_paragraph_end(text), text)]
    for start, end in pairwise([0, *paragraph_ends, len(text)]):
        while start < end:
            stop = _end_of_piece(text, start, end)
            piece = text[start:stop]
            if piece.strip():
                yield piece.strip(), stop - len(piece.lstrip())
            start = stop


def _end_of_piece(text: str, start: int, end: int) -> int:
    """Return how far into `text[start:end]` to parse at once: all the way, or else to a sentence's end if possible."""
    limit = start + _PARSED_AT_ONCE
    if end <= limit:
        return end
    for mark in _CUTTING_MARKS:
        place = text.rfind(mark, start, limit)
        if place >= 0:
            return place + 1
    return limit


def _paragraph_end(text: str) -> str:
    """Return the regular expression for a paragraph's end: a blank line, if this text has any."""
    return _BLANK_LINE if re.search(_BLANK_LINE, text) else _SENTENCE_END_AT_LINE_END


def _with_breaks(annotation: Annotation, text: str, *, find_sentences: bool = True) -> Annotation:
    """Fill in where the annotation's paragraphs and sentences start, judging by the text, and return it."""
    starts = [start for start, _ in annotation.spans]

    def tokens_after(pattern: str) -> list[int]:
        following = (bisect_left(starts, match.end()) for match in re.finditer(pattern, text))
        return [token for token in following if token < len(starts)]

    annotation.paragraphs = tokens_after(_paragraph_end(text))
    if find_sentences:
        annotation.sentences = tokens_after(_SENTENCE_END)
    return annotation
