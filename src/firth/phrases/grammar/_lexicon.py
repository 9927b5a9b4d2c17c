"""A user's grammar: words with their pregroup types."""

import unicodedata
from collections.abc import Iterable, Mapping
from itertools import accumulate

import regex

from firth._base._errors import InputError
from firth._base._output import StrPath
from firth._base._report import note, some
from firth._base._settings import checked_number, checked_words
from firth.phrases.grammar._chart import ReductionChart, TypeEdge
from firth.phrases.grammar._derivation import Derivation, NoDerivationError, Reading
from firth.phrases.grammar._lexicon_files import read_types
from firth.phrases.grammar._types import LEFT, RIGHT, SimpleType, Type, parse_type, written
from firth.phrases.syntax._tree import checked_phrase

# What may stand at either end of a word in a phrase, without being part of it.
_PUNCTUATION = ' "“”‘’«».,;:!?()。，！？'
_UNSPACED_SCRIPTS = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}"
# A piece is a word with the space after it. In a script without spaces, each character is one.
_PIECE = regex.compile(rf"(?:[{_UNSPACED_SCRIPTS}]|[^\s{_UNSPACED_SCRIPTS}]+) ?")
_MOST_PIECES_IN_ENTRY = 20


class Lexicon:
    """A pregroup grammar, in which `types` gives each word one type or a list of them.

    A type is written as `n^r s n^l`, or as a CCG category such as `(S\\NP)/NP`. An entry may be several words. Case
    counts only where the lexicon has the word in both ways.

    >>> from firth.phrases import Lexicon
    >>> lexicon = Lexicon({"man": "n", "dog": "n", "bites": ["n^r s n^l", "n^r s"]})
    >>> lexicon.derive("Man bites dog.")[0].types
    ['n', 'n^r s n^l', 'n']
    >>> lexicon.derive("dog bites")[0].types
    ['n', 'n^r s']
    """

    def __init__(self, types: Mapping[str, str | Iterable[str]]) -> None:
        if not isinstance(types, Mapping) or not all(isinstance(word, str) and word.strip() for word in types):
            raise InputError('A lexicon maps words to types, as in {"dog": "n"}. For a file, use Lexicon.read.')
        self._types: dict[str, list[Type]] = {}
        for word, written_types in types.items():
            entry = _normalised(word)
            new_types = [parse_type(text) for text in checked_words(f"The types of {word!r}", written_types) or ()]
            self._types[entry] = list(dict.fromkeys(self._types.get(entry, []) + new_types))
        self._entries_by_folded = {entry.casefold(): entry for entry in sorted(self._types)}

    @classmethod
    def read(cls, path: StrPath, *, encoding: str | None = None, sheet: str | None = None) -> "Lexicon":
        """Return the lexicon in a table of words and their types, or in lines such as `bites: n^r s n^l | n^r s`.

        A table of more than two columns needs the headers `word` and `type`. `sheet` names one in a workbook.

        >>> from pathlib import Path
        >>> from firth.phrases import Lexicon
        >>> _ = Path("grammar.txt").write_text("men, dogs: n\\nbark: n^r s\\n")
        >>> Lexicon.read("grammar.txt").derive("dogs bark")[0].result
        's'
        """
        return cls(read_types(path, encoding=encoding, sheet=sheet))

    def derive(self, phrase: str, k: int = 10, *, result: str | None = None) -> list[Derivation]:
        """Return up to `k` ways in which the phrase reduces to the type `result`.

        By default that is a sentence or, failing that, any basic type. If there is no way, `NoDerivationError` says
        what is left over.

        >>> from firth.phrases import Lexicon
        >>> lexicon = Lexicon({"dogs": "n", "cats": "n", "old": "n n^l", "and": "n^r n n^l"})
        >>> [derivation.links for derivation in lexicon.derive("old dogs and cats")]
        [((0, 3), (1, 2), (5, 6)), ((1, 4), (2, 3), (5, 6))]
        """
        k = checked_number("k", k, 1, whole=True)
        words = self._words_of(checked_phrase(phrase))
        types_by_word = [self._types[self._entry_for(word)] for word in words]
        targets = _basic_targets(types_by_word) if result is None else [parse_type(result)]
        charts = []
        for target in targets:
            chart = ReductionChart(types_by_word, target)
            if chart.count > k:
                note(f"There are {chart.count:,} reductions. These are the first {k:,}.")
            if chart.count:
                reductions = [chart.reduction(number) for number in range(min(k, chart.count))]
                return [_derivation(words, types_by_word, pairs) for pairs in reductions]
            charts.append(chart)
        raise NoDerivationError(_why_no_reduction(words, charts[0].leftovers(), targets[0]))

    def _entry_for(self, word: str) -> str:
        """Return the word as the lexicon spells it, or an empty string if it is not there."""
        return word if word in self._types else self._entries_by_folded.get(word.casefold(), "")

    def _words_of(self, phrase: str) -> list[str]:
        """Return the phrase cut into the longest entries, from left to right. Punctuation is passed over."""
        pieces = _PIECE.findall(_normalised(phrase))
        words = []
        unknown = []
        while pieces:
            word, piece_count = self._first_word(pieces)
            if word:
                words.append(word)
            elif any(map(str.isalnum, pieces[0])):
                unknown.append(pieces[0].strip(_PUNCTUATION))
            del pieces[:piece_count]
        if unknown or not words:
            quoted = [repr(word) for word in dict.fromkeys(unknown or [phrase])]
            raise NoDerivationError(f"The lexicon lacks {some(quoted)}.")
        return words

    def _first_word(self, pieces: list[str]) -> tuple[str, int]:
        """Return the longest entry that the pieces start with, or an empty string; and how many pieces to pass."""
        for piece_count in range(min(len(pieces), _MOST_PIECES_IN_ENTRY), 0, -1):
            text = "".join(pieces[:piece_count]).strip()
            for word in (text, text.strip(_PUNCTUATION)):
                if self._entry_for(word):
                    return word, piece_count
        return "", 1


def _normalised(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(text.split())).replace("’", "'")


def _basic_targets(types_by_word: list[list[Type]]) -> list[Type]:
    """Return each basic type that the words mention: a sentence first, and the rest in alphabetical order."""
    families = {simple.family for types in types_by_word for word_type in types for simple in word_type}
    basics = [SimpleType(family) for family in families]
    basics.sort(key=lambda basic: (not basic.is_sentence, basic.base))
    return [(basic,) for basic in basics]


def _derivation(
    words: list[str], types_by_word: list[list[Type]], pairs: list[tuple[TypeEdge, TypeEdge]]
) -> Derivation:
    """Return the derivation in which these pairs of the chart's edges cancel."""
    type_numbers = {edge.word: edge.reading for pair in pairs for edge in pair}
    readings = [Reading(word, types_by_word[number][type_numbers[number]]) for number, word in enumerate(words)]
    starts = list(accumulate((len(reading.type) for reading in readings), initial=0))
    links = [
        (starts[opening.word] + opening.place, starts[closing.word] + closing.place)
        for opening, closing in pairs
        if closing.word < len(words)
    ]
    return Derivation(tuple(readings), tuple(sorted(links)), "lexicon")


def _why_no_reduction(words: list[str], leftovers: list[TypeEdge], target: Type) -> str:
    """Return a message that sets the simple types which are left over against those of the target."""
    faults = []
    still_wanted = list(target)
    for edge in leftovers:
        simple = edge.simple
        word = words[edge.word]
        supplied = [wanted for wanted in still_wanted if simple.cancels(wanted.adjoint(RIGHT))]
        if supplied:
            still_wanted.remove(supplied[0])
        elif simple.order > 0:
            faults.append(f"{word!r} needs {simple.adjoint(LEFT)} on its left")
        elif simple.order < 0:
            faults.append(f"{word!r} needs {simple.adjoint(RIGHT)} on its right")
        else:
            faults.append(f"nothing takes the {simple} of {word!r}")
    if still_wanted:
        faults.append(f"no word is left to give {written(still_wanted)}")
    left_over = written(edge.simple for edge in leftovers) or "1"
    return (
        f"{' '.join(words)!r} does not reduce to {written(target)}. "
        f"At best it leaves {left_over}: {'; '.join(faults) or 'the order is wrong'}."
    )
