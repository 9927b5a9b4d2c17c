"""Words as the contexts of the words near them."""

from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal

import numpy as np

from firth._base._arrays import Array
from firth.contexts._context import Context, EventBatch, Events
from firth.contexts._term_text import TermText
from firth.corpus._stream import TermStream
from firth.text import _scan
from firth.text._tokens import Layer

MAX_SIZE = 1000
# For each choice of `within`, the weakest break that a window does not cross.
BOUNDARIES = {"sentence": _scan.SENTENCE, "paragraph": _scan.PARAGRAPH, "document": _scan.DOCUMENT}
# How many times its size a window may stretch over words that subsampling thins out.
STRETCH = 4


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

    >>> import firth
    >>> corpus = firth.Corpus.build("fox.firth", texts=["the red fox runs"], space=False)
    >>> counts = corpus.count(firth.contexts.Window(2, taper=True), targets=["fox"])
    >>> dict(zip(counts.columns, counts.matrix.toarray()[0].tolist()))
    {'fox': 0.0, 'red': 1.0, 'runs': 1.0, 'the': 0.5}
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
    def reach(self) -> int:
        """Internal: the most tokens that the window can span on one side."""
        return self.size * STRETCH if self.subsample else self.size

    @property
    def slope(self) -> float:
        """Internal: a neighbour counts min(1, `slope` × room), where room is `size` less what nearer ones took up."""
        return 1 / self.size if self.taper else 1.0

    @property
    def is_plain(self) -> bool:
        """Internal: whether its slots are at most left and right, so that the compiled kernel can count it."""
        return not (self.positional or self.tags)

    @property
    def bytes_per_token(self) -> int:
        """Internal: see `Context`. The kernel's arrays can go to files, so a plain window needs none."""
        return 0 if self.is_plain else 30 + 22 * self.size

    def kept_shares(self, stream: TermStream) -> Array:
        """Internal: return the share that subsampling keeps of each term, and last of the rare ones."""
        shares = np.ones(len(stream.labels) + 1, np.float32)
        if self.subsample:
            shares[:-1] = np.minimum(1, np.sqrt(self.subsample * len(stream.breaks) / stream.frequencies))
        return shares

    def _place_names(self) -> list[str]:
        """Return the names of the places that are told apart. Left and right alternate, from the nearest out."""
        if self.positional:
            return [f"{distance}{side}" for distance in range(1, self.reach + 1) for side in "LR"]
        return ["L", "R"] if self.directed else [""]

    def events(self, text: TermText) -> Events:
        """Internal: see `Context`. A slot is a tag and a place in the window."""
        term_ids = text.stream.ids
        breaks = text.breaks
        shares = self.kept_shares(text.stream)
        tags = text.layer(self.tags) if self.tags else Layer([""], np.zeros(text.index.token_count, np.uint8))
        tag_ids = tags.ids[text.tokens]
        places = self._place_names()

        def batches(positions: Array) -> Iterator[EventBatch]:
            origin_shares = shares[term_ids[positions]]
            for is_right in (0, 1):
                # Walk outwards from all the positions at once. Each walk stops when its window is full.
                step = 1 if is_right else -1
                origins = np.arange(len(positions))
                here = positions
                room = np.full(len(positions), float(self.size))
                for distance in range(self.reach):
                    goes_on = (room > 0) & (breaks[here + is_right] < BOUNDARIES[self.within])
                    origins = origins[goes_on]
                    here = here[goes_on] + step
                    room = room[goes_on]
                    partner_shares = shares[term_ids[here]]
                    place = (2 * distance + is_right) % len(places)
                    yield EventBatch(
                        origins=origins,
                        partners=here,
                        contexts=term_ids[here],
                        slots=tag_ids[here].astype(np.int64) * len(places) + place,
                        weights=origin_shares[origins] * partner_shares * np.minimum(room * self.slope, 1),
                    )
                    room = room - partner_shares
                    if not len(room):
                        break

        def slot_name(slot: int) -> str:
            tag, place = divmod(slot, len(places))
            return "|".join(part for part in (tags.values[tag], places[place]) if part)

        return Events(
            batches,
            context_labels=text.stream.labels[: self.max_contexts],
            per_token=2 * self.reach,
            slot_count=len(tags.values) * len(places),
            slot_name=slot_name,
            slots_matter=not self.is_plain,
        )


def plain_windows(contexts: Sequence[Context]) -> list[Window]:
    """Return those of the contexts that are plain windows, which have faster ways to count and to quote."""
    return [context for context in contexts if isinstance(context, Window) and context.is_plain]
