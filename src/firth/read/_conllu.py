"""CoNLL-U, with the annotator's tokens kept beside a text rebuilt from them.

Lines are split here, a column at a time, because the conllu library takes seven times as long.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate
from operator import add
from typing import NamedTuple

from firth.read._decode import text_lines
from firth.read._options import Options
from firth.read._source import InputFile
from firth.text._document import Annotation, Document

# Without `# newdoc` a file is one document, which must not grow with the file.
MAX_UNMARKED_TOKENS = 200_000
MAX_SENTENCE_LINES = 1_000_000

_COLUMNS = 10
_FORM_COLUMN = 1
_MISC_COLUMN = 9
_DIVISION = re.compile(r"#\s*(?P<kind>newdoc|newpar)\b[^=]*(?:=(?P<id>.*))?")
_SENSE = re.compile(r"(?:^|\|)Sense=([^|]*)")
# The id of a token of several words, as `1-2`, or of an empty node, as `3.1`.
_COMPOUND_ID = re.compile(r"(?P<first>[0-9]{1,7})(?P<mark>[-.])(?P<last>[0-9]{1,7})")
_USUAL_IDS = tuple(map(str, range(1, 501)))

# The ten columns of a line.
_Row = list[str]


class _ConlluSentence(NamedTuple):
    """A sentence's rows, which start on `line`.

    `divisions` has the key `newdoc` or `newpar` if the sentence opens one, with its id or an empty string.
    """

    line: int
    divisions: dict[str, str]
    rows: list[_Row]


class _WordsAndTokens(NamedTuple):
    """A sentence's words (*in*, *dem*), its tokens as written (*im*), and the index of each word's token."""

    words: list[_Row]
    tokens: list[_Row]
    token_of_word: list[int]


def read_conllu(source: InputFile, stem: str, options: Options) -> Iterator[Document]:
    """Yield a document for each `# newdoc`, with the annotator's tokens and layers as the annotation of its text."""
    builder = _DocumentBuilder(source, stem)
    count = 0
    has_newdoc_lines = False
    for sentence in _sentences(source):
        opens_document = "newdoc" in sentence.divisions
        has_newdoc_lines = has_newdoc_lines or opens_document
        is_too_long = not has_newdoc_lines and len(builder.forms) >= MAX_UNMARKED_TOKENS
        if is_too_long:
            source.note(f"has no `# newdoc` lines, so it is cut every {MAX_UNMARKED_TOKENS:,} tokens.")
        if is_too_long or opens_document:
            if builder.forms:
                count += 1
                yield builder.finish()
            builder = _DocumentBuilder(source, sentence.divisions.get("newdoc") or f"{stem}:{count + 1}")
        builder.add(sentence)
    if builder.forms:
        yield builder.finish()


def _sentences(source: InputFile) -> Iterator[_ConlluSentence]:
    divisions: dict[str, str] = {}
    rows: list[_Row] = []
    number = 0
    for number, line in enumerate(text_lines(source), 1):
        row = line.split("\t")
        if len(row) == _COLUMNS and row[0] and line[0] != "#":
            rows.append(row)
            if len(rows) > MAX_SENTENCE_LINES:
                raise source.error(f"a sentence runs past the limit of {MAX_SENTENCE_LINES:,} lines.", number)
            continue
        line = line.strip()
        if line and line[0] != "#":
            # The row may only have been padded with tabs.
            row = line.split("\t")
            if len(row) != _COLUMNS:
                raise source.error(f"CoNLL-U has 10 columns between tabs, and this has {len(row)}.", number)
            rows.append(row)
            continue
        if rows:
            yield _ConlluSentence(number - len(rows), divisions, rows)
            divisions = {}
            rows = []
        division = _DIVISION.match(line) if line else None
        if division:
            divisions[division["kind"]] = (division["id"] or "").strip()
    if rows:
        yield _ConlluSentence(number + 1 - len(rows), divisions, rows)


class _DocumentBuilder:
    """Gathers a document's text and its `Annotation`, sentence by sentence."""

    def __init__(self, source: InputFile, document_id: str) -> None:
        self._source = source
        self._id = document_id
        self.forms: list[str] = []
        self._layers: dict[str, list[str]] = {"lemma": [], "pos": [], "tag": [], "dep": [], "sense": []}
        self._heads: list[int] = []
        self._has_heads = False
        self._spans: list[tuple[int, int]] = []
        self._sentence_starts: list[int] = []
        self._paragraph_starts: list[int] = []
        self._text_pieces: list[str] = []
        self._text_length = 0
        # What will stand between the text so far and the next sentence.
        self._gap = ""

    def add(self, sentence: _ConlluSentence) -> None:
        """Add a sentence to the end of the document."""
        word_columns = token_columns = _transposed(sentence.rows)
        token_of_word = None
        if word_columns[0] != _USUAL_IDS[: len(sentence.rows)]:
            words, tokens, token_of_word = _words_and_tokens(self._source, sentence)
            word_columns = _transposed(words)
            token_columns = _transposed(tokens)
        _, forms, lemmas, coarse_tags, fine_tags, _, heads, relations, _, word_misc = word_columns
        token_misc = token_columns[_MISC_COLUMN]

        start = len(self.forms)
        self._add_heads(heads, start, sentence.line)
        self._sentence_starts.append(start)
        if "newpar" in sentence.divisions or not start or "NewPar=Yes" in token_misc[0]:
            self._paragraph_starts.append(start)
            self._gap = "\n\n" if start else ""
        self._paragraph_starts += [
            start + index for index, misc in enumerate(word_misc) if index and "NewPar=Yes" in misc
        ]

        token_spans = self._add_text(token_columns[_FORM_COLUMN], token_misc)
        self._source.check_size(self._text_length, sentence.line)
        self._spans += token_spans if token_of_word is None else [token_spans[token] for token in token_of_word]
        self.forms += forms
        self._layers["lemma"] += lemmas
        self._layers["pos"] += coarse_tags
        self._layers["tag"] += fine_tags
        self._layers["dep"] += relations
        self._layers["sense"] += _senses(word_misc)

    def finish(self) -> Document:
        """Return the document. A layer that has no value for any word is left out."""
        layers = {
            name: _without_placeholders(values)
            for name, values in self._layers.items()
            if values.count("_") < len(values)
        }
        annotation = Annotation(
            forms=self.forms,
            spans=self._spans,
            sentences=self._sentence_starts,
            paragraphs=self._paragraph_starts,
            layers=layers,
            heads=self._heads if self._has_heads else None,
        )
        return Document(self._id, {"text": "".join(self._text_pieces)}, annotations={"text": annotation})

    def _add_heads(self, heads: Sequence[str], start: int, line: int) -> None:
        """Add a sentence's heads as indices in the document, where its first word has the index `start`."""
        try:
            numbers = [0 if head == "_" else int(head) for head in heads]
            are_valid = min(numbers) >= 0 and max(numbers) <= len(heads)
        except ValueError:
            are_valid = False
        if not are_valid:
            raise self._source.error("a HEAD in this sentence is not the number of one of its words.", line)
        self._has_heads = self._has_heads or heads.count("_") < len(heads)
        self._heads += [start + number - 1 if number else -1 for number in numbers]

    def _add_text(self, forms: Sequence[str], misc_column: Sequence[str]) -> list[tuple[int, int]]:
        """Add a sentence's tokens to the text, and return where each starts and ends in it."""
        spaced_forms = [
            form + (" " if misc == "_" else _gap_after(misc)) for form, misc in zip(forms, misc_column, strict=True)
        ]
        starts = list(accumulate(map(len, spaced_forms), initial=self._text_length + len(self._gap)))
        ends = map(add, starts, map(len, forms))
        spans = list(zip(starts, ends, strict=False))
        self._text_pieces += [self._gap, "".join(spaced_forms[:-1]), forms[-1]]
        self._gap = spaced_forms[-1][len(forms[-1]) :]
        self._text_length = spans[-1][1]
        return spans


def _words_and_tokens(source: InputFile, sentence: _ConlluSentence) -> _WordsAndTokens:
    """Sort a sentence's rows into words and tokens, and check their ids. An empty node is neither."""
    words: list[_Row] = []
    tokens: list[_Row] = []
    token_of_word = []
    last_word_in_range = 0
    for line, row in enumerate(sentence.rows, sentence.line):
        next_word = len(words) + 1
        if row[0].strip() == str(next_word):
            if next_word > last_word_in_range:
                tokens.append(row)
            words.append(row)
            token_of_word.append(len(tokens) - 1)
            continue
        compound = _COMPOUND_ID.fullmatch(row[0])
        if compound and compound["mark"] == ".":
            continue
        if not compound or not last_word_in_range < int(compound["first"]) == next_word <= int(compound["last"]):
            raise source.error(
                f"word {next_word} should come here, not {row[0][:20]!r}. "
                "Words count from 1, and a blank line ends each sentence.",
                line,
            )
        tokens.append(row)
        last_word_in_range = int(compound["last"])
    if not words or last_word_in_range > len(words):
        raise source.error("this sentence ends before its words do.", sentence.line)
    return _WordsAndTokens(words, tokens, token_of_word)


def _transposed(rows: list[_Row]) -> list[tuple[str, ...]]:
    return list(zip(*rows, strict=True))


def _senses(misc_column: Sequence[str]) -> list[str]:
    """Return each word's `Sense=`, or `_` where it has none."""
    if "Sense=" not in "".join(misc_column):
        return ["_"] * len(misc_column)
    return [match[1] if match else "_" for match in map(_SENSE.search, misc_column)]


def _without_placeholders(values: list[str]) -> list[str]:
    if "_" not in values:
        return values
    return ["" if value == "_" else value for value in values]


def _gap_after(misc: str) -> str:
    return "" if "|SpaceAfter=No" in f"|{misc}" else " "
