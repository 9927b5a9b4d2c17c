"""Words as the contexts of the words near them."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from typing import Literal

import numpy as np

from firth._base._arrays import Array
from firth.contexts._context import Context, EventBatch, Events
from firth.contexts._text import TermText
from firth.corpus._stream import TermStream
from firth.text import _scan
from firth.text._tokens import Layer

MAX_SIZE = 1000
BOUNDARIES = {"sentence": _scan.SENTENCE, "paragraph": _scan.PARAGRAPH, "document": _scan.DOCUMENT}
# How many times its size a window may stretch over words that subsampling thins out.
_STRETCH = 4


@dataclass(frozen=True)
class Window(Context):
    """The `size` words on each side of a word, `within` its sentence, paragraph or document.

    - `taper`: the nearest word counts 1, and each further one 1 / `size` less.
    - `directed`: left and right are different contexts, `the|L` and `the|R`, which brings out grammatical likeness.
    - `positional`: so is each distance, as in `the|2L`.
    - `tags`: so is each part of speech (`pos`) or fine `tag`, as in `scored|VBD`.
    - `subsample`: thin out words whose share f of the text is above this, as word2vec does, keeping
      √(`subsample` / f) of each. Nothing is random: a token counts, and takes up room in the window, by that
      fraction.
    - `max_contexts`: only this many of the commonest words are contexts.
    """

    _spec = "window"

    size: int = 2
    _: KW_ONLY
    taper: bool = False
    directed: bool = False
    positional: bool = False
    tags: Literal["pos", "tag"] | None = None
    subsample: float | None = None
    within: Literal["sentence", "paragraph", "document"] = "paragraph"
    max_contexts: int | None = None

    def __post_init__(self) -> None:
        self.check_number("size", 1, MAX_SIZE, whole=True)
        self.check_flags("taper", "directed", "positional")
        self.check_choice("tags", (None, "pos", "tag"))
        self.check_number("subsample", 1e-12, 1, optional=True)
        self.check_choice("within", tuple(BOUNDARIES))
        self.check_number("max_contexts", 1, whole=True, optional=True)

    @property
    def _reach(self) -> int:
        return self.size * (_STRETCH if self.subsample else 1)

    @property
    def _slope(self) -> float:
        return 1 / self.size if self.taper else 1.0

    @property
    def is_plain(self) -> bool:
        """Whether the compiled kernel can count it."""
        return not (self.positional or self.tags)

    @property
    def _memory(self) -> int:
        return 0 if self.is_plain else 30 + 22 * self.size

    def _kept_shares(self, stream: TermStream) -> Array:
        """For each term, and last for the rare ones."""
        shares = np.ones(len(stream.labels) + 1, np.float32)
        if self.subsample:
            shares[:-1] = np.minimum(1, np.sqrt(self.subsample * len(stream.breaks) / stream.frequencies))
        return shares

    def _events(self, text: TermText) -> Events:
        ids, breaks, shares = text.stream.ids, text.breaks, self._kept_shares(text.stream)
        tags = text.layer(self.tags) if self.tags else Layer([""], np.zeros(text.index.token_count, np.uint8))
        tag_at = tags.ids[text.tokens]
        distances = [str(n + 1) for n in range(self._reach)] if self.positional else [""]
        places = [n + side for n in distances for side in "LR"] if self.directed or self.positional else [""]

        def at(positions: Array) -> Iterator[EventBatch]:
            own = shares[ids[positions]]
            for is_right in (0, 1):
                which, here, room = np.arange(len(positions)), positions, np.full(len(positions), float(self.size))
                for distance in range(self._reach):
                    goes_on = (room > 0) & (breaks[here + is_right] < BOUNDARIES[self.within])
                    which, here, room = which[goes_on], here[goes_on] + 2 * is_right - 1, room[goes_on]
                    kept, place = shares[ids[here]], (2 * distance + is_right) % len(places)
                    slots = tag_at[here].astype(np.int64) * len(places) + place
                    yield EventBatch(
                        which, here, ids[here], slots, own[which] * kept * np.minimum(room * self._slope, 1)
                    )
                    if not len(room := room - kept):
                        break

        def name(slot: int) -> str:
            return "|".join(filter(None, [tags.values[slot // len(places)], places[slot % len(places)]]))

        contexts = text.stream.labels[: self.max_contexts]
        return Events(at, contexts, 2 * self._reach, len(tags.values) * len(places), name, not self.is_plain)
