"""CoNLL-U, with the annotator's tokens kept beside a text rebuilt from them.

Lines are split here, a column at a time, because the conllu library takes seven times as long.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate
from operator import add

from firth.read._decode import text_lines
from firth.read._options import Options
from firth.read._source import InputFile
from firth.text._document import Annotation, Document

# Without `# newdoc` a file is one document, which must not grow with the file.
MAX_UNMARKED_TOKENS = 200_000
MAX_SENTENCE_LINES = 1_000_000

_COLUMNS = 10
_NEW = re.compile(r"#\s*(newdoc|newpar)\b[^=]*(?:=(.*))?")
_SENSE = re.compile(r"(?:^|\|)Sense=([^|]*)")
_NOT_A_WORD = re.compile(r"([0-9]{1,7})([-.])([0-9]{1,7})")
_USUAL_IDS = tuple(map(str, range(1, 501)))

# The number of its first word's line, its comments, and its other lines as columns.
Sentence = tuple[int, list[str], list[list[str]]]


def _sentences(source: InputFile) -> Iterator[Sentence]:
    comments: list[str] = []
    rows: list[list[str]] = []
    number = 0
    for number, line in enumerate(text_lines(source), 1):
        row = line.split("\t")
        if len(row) == _COLUMNS and row[0] and line[0] != "#":
            rows.append(row)
            if len(rows) > MAX_SENTENCE_LINES:
                raise source.error(f"a sentence runs past the limit of {MAX_SENTENCE_LINES:,} lines.", number)
        elif (line := line.strip()) and line[0] != "#":
            row = line.split("\t")
            if len(row) != _COLUMNS:
                raise source.error(f"CoNLL-U has 10 columns between tabs, and this has {len(row)}.", number)
            rows.append(row)
        else:
            if rows:
                yield number - len(rows), comments, rows
                comments, rows = [], []
            if line.startswith("#") and _NEW.match(line):
                comments.append(line)
    if rows:
        yield number + 1 - len(rows), comments, rows


def _values(column: Sequence[str]) -> list[str]:
    return ["" if value == "_" else value for value in column]


class _Draft:
    """A document's columns, gathered sentence by sentence."""

    def __init__(self, source: InputFile, identifier: str) -> None:
        self._source = source
        self._id = identifier
        self.forms: list[str] = []
        self._columns: dict[str, list[str]] = {"lemma": [], "pos": [], "tag": [], "dep": [], "sense": []}
        self._heads: list[int] = []
        self._parsed = False
        self._spans: list[tuple[int, int]] = []
        self._sentences: list[int] = []
        self._paragraphs: list[int] = []
        self._pieces: list[str] = []
        self._length = 0
        self._gap = ""

    def add(self, line: int, rows: list[list[str]], new_paragraph: bool) -> None:
        columns = surface = list(zip(*rows, strict=True))
        token_of_word = None
        if columns[0] != _USUAL_IDS[: len(rows)]:
            words, tokens, token_of_word = self._untangle(line, rows)
            columns, surface = list(zip(*words, strict=True)), list(zip(*tokens, strict=True))
        _, forms, lemmas, coarse, fine, _, heads, relations, _, misc = columns
        first = len(self.forms)
        self._add_heads(line, heads, first)
        self._sentences.append(first)
        if new_paragraph or not first or "NewPar=Yes" in surface[9][0]:
            self._paragraphs.append(first)
            self._gap = "\n\n" if first else ""
        spans = self._add_text(surface[1], surface[9])
        self._source.check_size(self._length, line)
        self._spans += spans if token_of_word is None else [spans[token] for token in token_of_word]
        self.forms += forms
        self._paragraphs += [first + at for at, item in enumerate(misc) if at and "NewPar=Yes" in item]
        self._columns["lemma"] += lemmas
        self._columns["pos"] += coarse
        self._columns["tag"] += fine
        self._columns["dep"] += relations
        if "Sense=" in "".join(misc):
            self._columns["sense"] += [found[1] if (found := _SENSE.search(item)) else "_" for item in misc]
        else:
            self._columns["sense"] += ["_"] * len(misc)

    def _untangle(self, line: int, rows: list[list[str]]) -> tuple[list[list[str]], list[list[str]], list[int]]:
        """The words, the tokens as written, and each word's token. Empty nodes are neither."""
        words: list[list[str]] = []
        tokens: list[list[str]] = []
        token_of_word = []
        covered = 0
        for number, row in enumerate(rows, line):
            expected = len(words) + 1
            other = _NOT_A_WORD.fullmatch(row[0])
            if row[0].strip() == str(expected):
                if expected > covered:
                    tokens.append(row)
                words.append(row)
                token_of_word.append(len(tokens) - 1)
            elif other and other[2] == "-" and covered < int(other[1]) == expected <= int(other[3]):
                tokens.append(row)
                covered = int(other[3])
            elif not other or other[2] != ".":
                raise self._source.error(
                    f"word {expected} should come here, not {row[0][:20]!r}. "
                    "Words count from 1, and a blank line ends each sentence.",
                    number,
                )
        if not words or covered > len(words):
            raise self._source.error("this sentence ends before its words do.", line)
        return words, tokens, token_of_word

    def _add_heads(self, line: int, heads: Sequence[str], first: int) -> None:
        try:
            numbers = [0 if head == "_" else int(head) for head in heads]
        except ValueError:
            numbers = [-1]
        if min(numbers) < 0 or max(numbers) > len(heads):
            raise self._source.error("a HEAD in this sentence is not the number of one of its words.", line)
        self._parsed = self._parsed or heads.count("_") < len(heads)
        self._heads += [first + number - 1 if number else -1 for number in numbers]

    def _add_text(self, forms: Sequence[str], misc: Sequence[str]) -> list[tuple[int, int]]:
        pieces = [form + (" " if item == "_" else _gap_after(item)) for form, item in zip(forms, misc, strict=True)]
        starts = list(accumulate(map(len, pieces), initial=self._length + len(self._gap)))
        spans = list(zip(starts, map(add, starts, map(len, forms)), strict=False))
        self._pieces += [self._gap, "".join(pieces[:-1]), forms[-1]]
        self._gap = pieces[-1][len(forms[-1]) :]
        self._length = spans[-1][1]
        return spans

    def finish(self) -> Document:
        layers = {
            name: _values(column) if "_" in column else column
            for name, column in self._columns.items()
            if column.count("_") < len(column)
        }
        heads = self._heads if self._parsed else None
        annotation = Annotation(self.forms, self._spans, self._sentences, self._paragraphs, layers, heads)
        return Document(self._id, {"text": "".join(self._pieces)}, {}, {"text": annotation})


def _gap_after(misc: str) -> str:
    return "" if "|SpaceAfter=No" in f"|{misc}" else " "


def read_conllu(source: InputFile, stem: str, options: Options) -> Iterator[Document]:
    draft = _Draft(source, stem)
    count = 0
    marked = False
    for line, comments, rows in _sentences(source):
        marks = {mark[1]: (mark[2] or "").strip() for comment in comments if (mark := _NEW.match(comment))}
        marked = marked or "newdoc" in marks
        too_long = not marked and len(draft.forms) >= MAX_UNMARKED_TOKENS
        if too_long:
            source.note(f"has no `# newdoc` lines, so it is cut every {MAX_UNMARKED_TOKENS:,} tokens.")
        if too_long or "newdoc" in marks:
            if draft.forms:
                count += 1
                yield draft.finish()
            draft = _Draft(source, marks.get("newdoc") or f"{stem}:{count + 1}")
        draft.add(line, rows, "newpar" in marks)
    if draft.forms:
        yield draft.finish()
