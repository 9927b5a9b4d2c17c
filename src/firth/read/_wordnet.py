"""A WordNet database in Princeton's format: the files `data.noun`, `index.noun` and so on."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeVar

from firth._base._errors import InputError
from firth._base._report import stage
from firth.read._decode import text_lines
from firth.read._source import StrPath, file_source

Record = TypeVar("Record")

_PARTS = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
_USUAL_FOLDERS = ("/usr/share/wordnet", "/usr/local/WordNet-3.0", "~/nltk_data/corpora/wordnet")
# Where an adjective may stand, as in `galore(ip)`.
_POSITION = re.compile(r"\((a|p|ip)\)$")


class Pointer(NamedTuple):
    """`symbol` is WordNet's: `@` hypernym, `~` hyponym, `!` antonym, `&` similar to, and so on.

    A pointer between two words gives their places in their synsets, from 1. One between whole synsets has zeros.
    """

    symbol: str
    target: str
    source_word: int
    target_word: int


class Synset(NamedTuple):
    """`id` is like `02958343-n`. Words keep their case, and have spaces for underscores."""

    id: str
    words: list[str]
    pointers: list[Pointer]
    gloss: str


class WordNetEntry(NamedTuple):
    """A lower-case word as one part of speech: `n`, `v`, `a` or `r`.

    `senses` are synset ids, commonest first. The first `attested` of them occur in WordNet's tagged texts.
    """

    word: str
    pos: str
    senses: list[str]
    attested: int


@dataclass(frozen=True)
class WordNet:
    synsets: dict[str, Synset]
    entries: dict[str, list[WordNetEntry]]

    def senses(self, word: str) -> list[Synset]:
        """Those of every part of speech."""
        return [self.synsets[sense] for entry in self.entries.get(word.lower(), ()) for sense in entry.senses]

    def synonyms(self, word: str) -> list[str]:
        """The other words of all the word's senses."""
        words = (other for synset in self.senses(word) for other in synset.words)
        return list(dict.fromkeys(other for other in words if other.lower() != word.lower()))


def read_wordnet(folder: StrPath | None = None, encoding: str | None = None) -> WordNet:
    """The database in a folder or its `dict`; by default, the one that is installed."""
    home, wordnet = _home(folder), WordNet({}, {})
    with stage("Reading WordNet"):
        parts = [part for part in _PARTS.values() if (home / f"data.{part}").exists()]
        for part in parts:
            wordnet.synsets.update((synset.id, synset) for synset in _records(home / f"data.{part}", _synset, encoding))
        for part in parts:
            for entry in _records(home / f"index.{part}", _entry, encoding):
                if not all(sense in wordnet.synsets for sense in entry.senses):
                    raise InputError(f"{home / f'data.{part}'} lacks a sense of {entry.word!r}. Install WordNet again.")
                wordnet.entries.setdefault(entry.word, []).append(entry)
    return wordnet


def _home(folder: StrPath | None) -> Path:
    named = folder or os.environ.get("WNSEARCHDIR") or os.environ.get("WNHOME")
    for place in [named] if named else _USUAL_FOLDERS:
        base = Path(os.path.expanduser(place))  # noqa: PTH111  (Path's own fails where there is no home folder.)
        for home in (base, base / "dict"):
            if os.path.isfile(home / "data.noun"):  # noqa: PTH113  (Path's own fails on a forbidden folder.)
                return home
    if named:
        raise InputError(f"{named} is not a WordNet folder: it has no data.noun. Name one that has, or a gold file.")
    raise InputError("WordNet is not installed. Run: apt install wordnet-base; or name the folder with its data.noun.")


def _records(path: Path, parse: Callable[[str], Record], encoding: str | None) -> Iterator[Record]:
    with ExitStack() as cleanup:
        source = file_source(path, cleanup, encoding, "en")
        for number, line in enumerate(text_lines(source), 1):
            if line and not line.startswith(" "):  # The licence is indented.
                try:
                    yield parse(line)
                except (ValueError, IndexError) as error:
                    raise source.error("is not in WordNet's format. Install WordNet again.", number) from error


def _id(offset: str, pos: str) -> str:
    """Satellite adjectives are filed with the others."""
    return f"{offset}-{'a' if pos == 's' else pos}"


def _synset(line: str) -> Synset:
    head, _, gloss = line.partition(" | ")
    offset, _, pos, size, *rest = head.split()
    end = 2 * int(size, 16)
    words = [_POSITION.sub("", word).replace("_", " ") for word in rest[:end:2]]
    pointers = [
        Pointer(rest[at], _id(rest[at + 1], rest[at + 2]), *divmod(int(rest[at + 3], 16), 256))
        for at in range(end + 1, end + 1 + 4 * int(rest[end]), 4)
    ]
    return Synset(_id(offset, pos), words, pointers, gloss.strip())


def _entry(line: str) -> WordNetEntry:
    word, pos, _, symbols, *rest = line.split()
    _, attested, *offsets = rest[int(symbols) :]
    return WordNetEntry(word.replace("_", " "), pos, [_id(offset, pos) for offset in offsets], int(attested))
