"""A user's own grammar: words with their pregroup types."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from itertools import accumulate

from firth._errors import InputError
from firth._output import StrPath
from firth._report import note, some
from firth._settings import checked_number, checked_words
from firth.phrases.grammar._chart import Chart, Edge
from firth.phrases.grammar._derivation import Derivation, NoDerivationError, Reading
from firth.phrases.grammar._types import Simple, Type, parse_type, written
from firth.phrases.syntax._tree import checked_phrase

_HEADERS = ("type", "types", "category", "ccg")
_EDGE_MARKS = '"“”‘’«».,;:!?()'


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
        for at, (line, word, cells) in enumerate(_entries(path, encoding, sheet)):
            own = [text for cell in cells for text in cell.split("|") if text.strip()]
            if not at and own and own[0].strip().lower() in _HEADERS:
                continue
            try:
                if not word or not list(map(parse_type, own)):
                    raise InputError("Give a word and its type, as in bites: n^r s n^l")
            except InputError as error:
                raise InputError(f"{path}, line {line}: {error}") from None
            types.setdefault(word, []).extend(own)
        if not types:
            raise InputError(f"{path} lists no words.")
        return cls(types)

    def derive(self, phrase: str, k: int = 10, *, to: str | None = None) -> list[Derivation]:
        """Up to `k` reductions to the type `to`. By default that is a sentence or, failing that, any basic type.

        If there is none, `NoDerivationError` says why.
        """
        k, words = checked_number("k", k, 1, whole=True), self._words(checked_phrase(phrase))
        readings = [self._types[self._entry(word)] for word in words]
        families = sorted({Simple(s.family) for own in readings for whole in own for s in whole}, key=str)
        targets = [(simple,) for simple in sorted(families, key=lambda simple: not simple.is_sentence)]
        charts = []
        for target in targets if to is None else [parse_type(to)]:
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
        pieces, words, unknown = _key(phrase).split(), [], []
        while pieces:
            runs = [" ".join(pieces[:end]) for end in range(len(pieces), 0, -1)]
            found = next((w for run in runs for w in (run, run.strip(_EDGE_MARKS).strip()) if self._entry(w)), "")
            words += [found] * bool(found)
            unknown += [pieces[0].strip(_EDGE_MARKS)] * (not found and any(map(str.isalnum, pieces[0])))
            del pieces[: max(1, len(found.split()))]
        if unknown or not words:
            raise NoDerivationError(f"The lexicon lacks {some(list(map(repr, dict.fromkeys(unknown or [phrase]))))}.")
        return words


def _entries(path: StrPath, encoding: str | None, sheet: str | None) -> Iterator[tuple[int, str, list[str]]]:
    from firth.read._decode import text_lines
    from firth.read._source import file_source
    from firth.read._table import cell_text, source_table
    from firth.read._workbook import WORKBOOK_SUFFIXES

    with ExitStack() as cleanup:
        source = file_source(path, cleanup, encoding, "en")
        if (is_workbook := source.suffix in WORKBOOK_SUFFIXES) or source.suffix in (".csv", ".tsv"):
            table = source_table(source, workbook=is_workbook, header=False, sheet=sheet)
            yield from ((line, cell_text(cells[0]), [*map(cell_text, cells[1:2])]) for line, cells in table.rows)
            return
        for number, line in enumerate(map(str.strip, text_lines(source)), 1):
            if line and not line.startswith("#"):
                word, *rest = re.split(r"\t|:=|:" if re.search(r"[\t:]", line) else r"\s*=\s*|\s", line, maxsplit=1)
                yield number, word.strip(), rest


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
