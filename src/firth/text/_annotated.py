"""An annotator's tokens, as the store keeps tokens."""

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
    """Punctuation becomes breaks, as in plain text, so that a window means the same in both."""
    data = np.frombuffer(text, np.uint8)
    characters = np.append(np.flatnonzero(data & 0xC0 != 0x80), len(data))
    spans = np.array(annotation.spans, np.int64).reshape(-1, 2)
    if spans.size and (spans.min() < 0 or spans.max() >= len(characters) or (np.diff(spans) < 0).any()):
        raise InputError(f"A token of {document} lies outside its text.")
    starts, ends = characters[spans].T
    forms = Layer.of(annotation.forms)
    forms.values = [form.replace("\0", " ") for form in forms.values]
    is_word = np.array([tokeniser.holds_word(form) for form in forms.values], bool)[forms.ids]
    if (too_long := is_word & (ends - starts > MAX_TOKEN_BYTES)).any():
        note(too_long_note(document))
    kept = np.flatnonzero(is_word & ~too_long)

    breaks = np.full(len(starts), _scan.SPACE, np.uint8)
    spacing = np.array([_is_spacing(form) for form in forms.values], bool)[forms.ids]
    breaks[~is_word] = np.where(spacing[~is_word], _scan.SPACE, _scan.PUNCTUATION)
    breaks[annotation.sentences] = _scan.SENTENCE
    breaks[annotation.paragraphs] = _scan.PARAGRAPH
    breaks[:1] = _scan.FIELD
    layers = {
        name: Layer.of([value.replace("\0", " ") for value in values]).keeping(kept)
        for name, values in annotation.layers.items()
        if any(values)
    }
    return Tokens(
        data,
        np.array([0, len(data)]),
        np.array([0, len(kept)]),
        forms.keeping(kept),
        starts[kept].astype(np.uint32),
        (ends - starts)[kept].astype(np.uint16),
        carry_breaks(breaks, kept),
        layers,
        None if annotation.heads is None else _relative_heads(np.array(annotation.heads, np.int64), kept),
    )


def _is_spacing(form: str) -> bool:
    return not form.strip() or (len(form) == 1 and kind_of(form) == _scan.HYPHEN)


def _relative_heads(heads: Array, kept: Array) -> Array:
    """A word that hangs from a dropped symbol (5 from $) hangs from what the symbol hung from."""
    place = np.full(len(heads) + 1, -1)  # The extra entry is where -1, the root, points.
    place[kept] = np.arange(len(kept))
    governors = heads[kept]
    for _ in range(len(heads) - len(kept)):
        dangling = (governors >= 0) & (place[governors] < 0)
        if not dangling.any():
            break
        governors[dangling] = heads[governors[dangling]]
    return np.where(place[governors] < 0, 0, place[governors] - place[kept]).astype(np.int32)
