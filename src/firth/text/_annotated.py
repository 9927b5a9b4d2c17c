"""Turning an annotator's tokens into the arrays that the store keeps."""

import numpy as np

from firth._base._arrays import Array
from firth._base._errors import InputError
from firth._base._report import note
from firth.text import _scan
from firth.text._characters import kind_of
from firth.text._document import Annotation
from firth.text._tokeniser import Tokeniser, too_long_note
from firth.text._tokens import MAX_TOKEN_BYTES, Layer, Tokens, carry_breaks


def annotated_tokens(text: bytes, annotation: Annotation, tokeniser: Tokeniser, document: str) -> Tokens:
    """Return the words of one annotated passage of UTF-8. `document` names it in messages.

    Punctuation becomes breaks, as in plain text, so that a window means the same in both.
    """
    text_bytes = np.frombuffer(text, np.uint8)
    starts, ends = _byte_spans(text_bytes, annotation, document)
    forms = Layer.of(annotation.forms)
    forms.values = [form.replace("\0", " ") for form in forms.values]
    is_word = np.array([tokeniser.holds_word(form) for form in forms.values], bool)[forms.ids]
    is_too_long = is_word & (ends - starts > MAX_TOKEN_BYTES)
    if is_too_long.any():
        note(too_long_note(document))
    kept = np.flatnonzero(is_word & ~is_too_long)

    layers = {
        name: Layer.of([value.replace("\0", " ") for value in values]).keeping(kept)
        for name, values in annotation.layers.items()
        if any(values)
    }
    return Tokens(
        text=text_bytes,
        passage_bytes=np.array([0, len(text_bytes)]),
        passage_tokens=np.array([0, len(kept)]),
        forms=forms.keeping(kept),
        starts=starts[kept].astype(np.uint32),
        lengths=(ends - starts)[kept].astype(np.uint16),
        breaks=carry_breaks(_breaks(annotation, forms, is_word), kept),
        layers=layers,
        heads=None if annotation.heads is None else _relative_heads(np.array(annotation.heads, np.int64), kept),
    )


def _byte_spans(text: Array, annotation: Annotation, document: str) -> tuple[Array, Array]:
    """Return where each token starts and ends in bytes. The annotation gives these in characters."""
    # In UTF-8, any byte but 10xxxxxx starts a character.
    character_starts = np.append(np.flatnonzero(text & 0xC0 != 0x80), len(text))
    spans = np.array(annotation.spans, np.int64).reshape(-1, 2)
    if spans.size and (spans.min() < 0 or spans.max() >= len(character_starts) or (np.diff(spans) < 0).any()):
        raise InputError(f"A token of {document} lies outside its text.")
    starts, ends = character_starts[spans].T
    return starts, ends


def _breaks(annotation: Annotation, forms: Layer, is_word: Array) -> Array:
    """Return a break for each of the annotator's tokens. One that is not a word is itself a break."""
    breaks = np.full(len(is_word), _scan.SPACE, np.uint8)
    is_spacing = np.array([_is_spacing(form) for form in forms.values], bool)[forms.ids]
    breaks[~is_word & ~is_spacing] = _scan.PUNCTUATION
    breaks[annotation.sentences] = _scan.SENTENCE
    breaks[annotation.paragraphs] = _scan.PARAGRAPH
    breaks[:1] = _scan.FIELD
    return breaks


def _is_spacing(form: str) -> bool:
    """Return whether a token parts words no more than a space does: it is white space or a hyphen."""
    return not form.strip() or (len(form) == 1 and kind_of(form) == _scan.HYPHEN)


def _relative_heads(heads: Array, kept: Array) -> Array:
    """Return the distance, in kept tokens, from each kept token to its head, or 0 for a root.

    A word that hangs from a dropped symbol (5 from $) hangs from what the symbol hung from.
    """
    new_places = np.full(len(heads) + 1, -1)  # The extra entry is where -1, the root, points.
    new_places[kept] = np.arange(len(kept))
    governors = heads[kept]
    for _ in range(len(heads) - len(kept)):
        is_dangling = (governors >= 0) & (new_places[governors] < 0)
        if not is_dangling.any():
            break
        governors[is_dangling] = heads[governors[is_dangling]]
    return np.where(new_places[governors] < 0, 0, new_places[governors] - new_places[kept]).astype(np.int32)
