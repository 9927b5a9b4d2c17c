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

Parsed = TypeVar("Parsed")

_PARTS_OF_SPEECH = ("noun", "verb", "adj", "adv")
_FIELDS_PER_POINTER = 4
_USUAL_FOLDERS = ("/usr/share/wordnet", "/usr/local/WordNet-3.0", "~/nltk_data/corpora/wordnet")
# Where an adjective may stand, as in `galore(ip)`.
_POSITION = re.compile(r"\((a|p|ip)\)$")


class Pointer(NamedTuple):
    """A relation to the synset whose id is `target`.

    `symbol` is WordNet's: `@` hypernym, `~` hyponym, `!` antonym, `&` similar to, and so on.
    A pointer between two words gives their places in their synsets, from 1. One between whole synsets has zeros.
    """

    symbol: str
    target: str
    source_word: int
    target_word: int


class Synset(NamedTuple):
    """A set of synonyms that stands for one sense.

    `id` is like `02958343-n`. Words keep their case, and have spaces for underscores.
    """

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
    """The synsets by their ids, and each lower-case word's entries, one for each of its parts of speech."""

    synsets: dict[str, Synset]
    entries: dict[str, list[WordNetEntry]]

    def senses(self, word: str) -> list[Synset]:
        """Return the word's synsets, for every part of speech."""
        return [self.synsets[sense] for entry in self.entries.get(word.lower(), ()) for sense in entry.senses]

    def synonyms(self, word: str) -> list[str]:
        """Return the other words of all the word's senses."""
        words = (other for synset in self.senses(word) for other in synset.words)
        return list(dict.fromkeys(other for other in words if other.lower() != word.lower()))


def read_wordnet(folder: StrPath | None = None, encoding: str | None = None) -> WordNet:
    """Read the database in a folder or in its `dict` folder; by default, the one that is installed."""
    home = wordnet_folder(folder)
    wordnet = WordNet(synsets={}, entries={})
    with stage("Reading WordNet"):
        parts = [part for part in _PARTS_OF_SPEECH if (home / f"data.{part}").exists()]
        for part in parts:
            for synset in _parsed_lines(home / f"data.{part}", _parse_synset, encoding):
                wordnet.synsets[synset.id] = synset
        for part in parts:
            for entry in _parsed_lines(home / f"index.{part}", _parse_entry, encoding):
                if not all(sense in wordnet.synsets for sense in entry.senses):
                    raise InputError(f"{home / f'data.{part}'} lacks a sense of {entry.word!r}. Install WordNet again.")
                wordnet.entries.setdefault(entry.word, []).append(entry)
    return wordnet


def wordnet_folder(folder: StrPath | None) -> Path:
    """Return the folder that holds `data.noun`: the one named here or by the environment, or a usual one."""
    named = folder or os.environ.get("WNSEARCHDIR") or os.environ.get("WNHOME")
    places = [named] if named else _USUAL_FOLDERS
    for place in places:
        base = Path(os.path.expanduser(place))  # noqa: PTH111  (Path's method fails where there is no home folder.)
        for home in (base, base / "dict"):
            if os.path.isfile(home / "data.noun"):  # noqa: PTH113  (Path's method fails on a forbidden folder.)
                return home
    if named:
        raise InputError(f"{named} is not a WordNet folder: it has no data.noun. Name one that has, or a gold file.")
    raise InputError("WordNet is not installed. Run: apt install wordnet-base; or name the folder with its data.noun.")


def _parsed_lines(path: Path, parse: Callable[[str], Parsed], encoding: str | None) -> Iterator[Parsed]:
    """Yield what `parse` makes of each line of a database file."""
    with ExitStack() as cleanup:
        source = file_source(path, cleanup, encoding, "en")
        for number, line in enumerate(text_lines(source), 1):
            if line and not line.startswith(" "):  # The licence is indented.
                try:
                    yield parse(line)
                except (ValueError, IndexError) as error:
                    raise source.error("is not in WordNet's format. Install WordNet again.", number) from error


def _synset_id(offset: str, pos: str) -> str:
    """Return a synset's id. Satellite adjectives, `s`, are filed with the other adjectives."""
    return f"{offset}-{'a' if pos == 's' else pos}"


def _parse_synset(line: str) -> Synset:
    """Parse a line of a data file: `offset file pos word_count (word id)... pointer_count pointer... | gloss`."""
    head, _, gloss = line.partition(" | ")
    offset, _, pos, word_count, *fields = head.split()
    words_end = 2 * int(word_count, 16)
    words = [_POSITION.sub("", word).replace("_", " ") for word in fields[:words_end:2]]
    pointers_start = words_end + 1
    pointers_end = pointers_start + _FIELDS_PER_POINTER * int(fields[words_end])
    pointers = []
    for start in range(pointers_start, pointers_end, _FIELDS_PER_POINTER):
        symbol, target_offset, target_pos, word_places = fields[start : start + _FIELDS_PER_POINTER]
        source_word, target_word = divmod(int(word_places, 16), 256)  # Each is two hexadecimal digits.
        pointers.append(Pointer(symbol, _synset_id(target_offset, target_pos), source_word, target_word))
    return Synset(_synset_id(offset, pos), words, pointers, gloss.strip())


def _parse_entry(line: str) -> WordNetEntry:
    """Parse a line of an index file: `word pos sense_count symbol_count symbol... sense_count attested offset...`."""
    word, pos, _, symbol_count, *fields = line.split()
    _, attested, *offsets = fields[int(symbol_count) :]
    senses = [_synset_id(offset, pos) for offset in offsets]
    return WordNetEntry(word.replace("_", " "), pos, senses, int(attested))
