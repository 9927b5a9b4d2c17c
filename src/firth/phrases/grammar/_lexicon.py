"""A user's own grammar: words with their pregroup types."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from itertools import accumulate

import regex

from firth._base._errors import InputError
from firth._base._output import StrPath
from firth._base._report import note, some
from firth._base._settings import checked_number, checked_words
from firth.phrases.grammar._chart import Chart, Edge
from firth.phrases.grammar._derivation import Derivation, NoDerivationError, Reading
from firth.phrases.grammar._types import Simple, Type, parse_type, written
from firth.phrases.syntax._tree import checked_phrase

_HEADERS = ("type", "types", "category", "ccg", "pregroup", "pregroup")
_EDGES = ' "“”‘’«».,;:!?()。，！？'
# A word with the space after it. In a script without spaces, each character is one.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}"
_PIECE = regex.compile(rf"(?:[{_UNSPACED}]|[^\s{_UNSPACED}]+) ?")
_LONGEST_ENTRY = 20


def _key(word: str) -> str:
    return unicodedata.normalize("NFC", " ".join(word.split())).replace("’", "'")


class Lexicon:
    """Each word has one type or a list of them: `{"dog": "n", "bites": ["n^r s n^l", "n^r s"]}`.

    A type may be a CCG category, such as `(S\\NP)/NP`. An entry may be several words. Case counts only where the
    lexicon has the word in both ways.
    """

    def __init__(self, types: Mapping[str, str | Iterable[str]]) -> None:
        if not isinstance(types, Mapping) or not all(isinstance(word, str) and word.strip() for word in types):
            raise InputError('A lexicon maps words to types, as in {"dog": "n"}. For a file, use Lexicon.read.')
        self._types: dict[str, list[Type]] = {}
        for word, own in types.items():
            parsed = map(parse_type, checked_words(f"The types of {word!r}", own) or ())
            self._types[_key(word)] = list(dict.fromkeys([*self._types.get(_key(word), ()), *parsed]))
        self._folded = {word.casefold(): word for word in sorted(self._types)}

    @classmethod
    def read(cls, path: StrPath, *, encoding: str | None = None, sheet: str | None = None) -> "Lexicon":
        """From a table of words and their types, or from lines such as `bites: n^r s n^l | n^r s`."""
        types: dict[str, list[str]] = {}
        for line, words, listed in _entries(path, encoding, sheet):
            own = [text for text in listed.split("|") if text.strip()]
            try:
                if not all(words) or not list(map(parse_type, own)):
                    raise InputError("Give a word and its type, as in bites: n^r s n^l")
            except InputError as error:
                raise InputError(f"{path}, line {line}: {error}") from None
            for word in words:
                types.setdefault(word, []).extend(own)
        if not types:
            raise InputError(f"{path} lists no words.")
        return cls(types)

    def derive(self, phrase: str, k: int = 10, *, result: str | None = None) -> list[Derivation]:
        """Up to `k` reductions to the type `result`. By default that is a sentence or, failing that, any basic type.

        If there is none, `NoDerivationError` says why.
        """
        k, words = checked_number("k", k, 1, whole=True), self._words(checked_phrase(phrase))
        readings = [self._types[self._entry(word)] for word in words]
        families = sorted({Simple(s.family) for own in readings for whole in own for s in whole}, key=str)
        targets = [(simple,) for simple in sorted(families, key=lambda simple: not simple.is_sentence)]
        charts = []
        for target in targets if result is None else [parse_type(result)]:
            charts.append((chart := Chart(readings, target), target))
            if chart.count > k:
                note(f"There are {chart.count:,} reductions. These are the first {k:,}.")
            if chart.count:
                return [_derivation(words, readings, chart.reduction(n)) for n in range(min(k, chart.count))]
        raise NoDerivationError(_account(words, charts[0][0].leftovers(), charts[0][1]))

    def _entry(self, word: str) -> str:
        return word if word in self._types else self._folded.get(word.casefold(), "")

    def _words(self, phrase: str) -> list[str]:
        """The longest entries, from left to right."""
        pieces, words, unknown = _PIECE.findall(_key(phrase)), [], []
        while pieces:
            runs = ((end, "".join(pieces[:end]).strip()) for end in range(min(len(pieces), _LONGEST_ENTRY), 0, -1))
            end, found = next(((n, w) for n, run in runs for w in (run, run.strip(_EDGES)) if self._entry(w)), (1, ""))
            words += [found] * bool(found)
            unknown += [pieces[0].strip(_EDGES)] * (not found and any(map(str.isalnum, pieces[0])))
            del pieces[:end]
        if unknown or not words:
            raise NoDerivationError(f"The lexicon lacks {some(list(map(repr, dict.fromkeys(unknown or [phrase]))))}.")
        return words


def _entries(path: StrPath, encoding: str | None, sheet: str | None) -> Iterator[tuple[int, list[str], str]]:
    """Each line's number, words and types."""
    from firth.read._decode import text_lines
    from firth.read._source import file_source
    from firth.read._table import cell_text, find_column, source_table
    from firth.read._workbook import WORKBOOK_SUFFIXES

    with ExitStack() as cleanup:
        source = file_source(path, cleanup, encoding, "en")
        if (is_workbook := source.suffix in WORKBOOK_SUFFIXES) or source.suffix in (".csv", ".tsv"):
            table = source_table(source, workbook=is_workbook, header=False, sheet=sheet)
            rows = [(line, [*map(cell_text, cells), ""]) for line, cells in table.rows]
            is_table = True
        else:
            lines = ((n, re.sub(r"(^|\s)#.*", "", line).strip()) for n, line in enumerate(text_lines(source), 1))
            rows, is_table = [(n, [*_sides(line), ""]) for n, line in lines if line], False
    words, types = 0, 1
    for at, (_, cells) in enumerate(rows[:5]):
        named = find_column(cells, "word", "words"), find_column(cells, *_HEADERS)
        if named[1] or None not in named:
            words, types, rows = named[0] or 0, named[1] or 0, rows[at + 1 :]
            break
    else:
        if is_table and any(any(cells[2:]) for _, cells in rows):
            raise InputError(f"{path} has over two columns. Head one of them word, and another type.")
    for line, cells in rows:
        yield line, [cells[words]] if is_table else re.split(r"(?<=\S),\s+", cells[words].strip()), cells[types]


def _sides(line: str) -> list[str]:
    return re.split(r"\t|:=|:" if re.search(r"[\t:]", line) else r"\s*=\s*|\s", line, maxsplit=1)


def _derivation(words: list[str], readings: list[list[Type]], pairs: list[tuple[Edge, Edge]]) -> Derivation:
    chosen = {edge.word: edge.reading for pair in pairs for edge in pair}
    own = [Reading(word, readings[at][chosen[at]]) for at, word in enumerate(words)]
    starts = list(accumulate((len(reading.type) for reading in own), initial=0))
    links = sorted((starts[a.word] + a.place, starts[b.word] + b.place) for a, b in pairs if b.word < len(words))
    return Derivation(tuple(own), tuple(links), "lexicon")


def _account(words: list[str], leftovers: list[Edge], target: Type) -> str:
    faults, wanted = [], list(target)
    for edge in leftovers:
        simple, word = edge.simple, words[edge.word]
        if met := next((own for own in wanted if simple.cancels(own.shifted(1))), None):
            wanted.remove(met)
        elif simple.order:
            side, partner = ("left", simple.shifted(-1)) if simple.order > 0 else ("right", simple.shifted(1))
            faults.append(f"{word!r} needs {partner} on its {side}")
        else:
            faults.append(f"nothing takes the {simple} of {word!r}")
    faults += [f"no word is left to give {written(wanted)}"] * bool(wanted)
    rest = written(edge.simple for edge in leftovers) or "1"
    return (
        f"{' '.join(words)!r} does not reduce to {written(target)}. "
        f"At best it leaves {rest}: {'; '.join(faults) or 'the order is wrong'}."
    )
