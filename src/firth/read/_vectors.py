"""Other tools' files of vectors."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

import numpy as np

from firth._base._arrays import Array
from firth._base._report import plural
from firth.read._decode import check_encoding, text_lines
from firth.read._source import InputFile

MAX_DIMENSIONS = 10_000
_LONGEST_WORD = 1 << 16
_SIZES = re.compile(r"[ \t]*([0-9]{1,12})[ \t]+([0-9]{1,12})[ \t\r]*")

# A label, if the format has them, and a vector.
Entry = tuple[str | None, Array]


def format_of(source: InputFile) -> str:
    """What the start of a file shows. Whether bare numbers begin with a label cannot be seen from one line."""
    first, _, rest = next(source.chunks(), b"").partition(b"\n")
    if sizes := _SIZES.fullmatch(first.decode("latin-1")):
        numbers = rest.partition(b" ")[2][: 4 * int(sizes[2])]
        line = rest.lstrip().partition(b"\n")[0].split()
        is_text = len(line) > 1 and re.fullmatch(rb"[-+.,\w]+", line[-1]) and not re.search(rb"[\0-\x08]", numbers)
        return "word2vec" if is_text or not rest.strip() else "word2vec-binary"
    lines = [fields for _, fields in islice(_fields(source), 100)]
    if not lines:
        raise source.error("is empty.")
    if lines[0][0].lower() == "%%matrixmarket":
        return "matrix-market"
    if _SIZES.fullmatch(" ".join(lines[0])):
        return "word2vec"
    is_bare = all(_is_number(fields[0]) for fields in lines) and not all(fields[0].isdecimal() for fields in lines)
    return "projector" if is_bare else "glove"


def read_entries(source: InputFile, format: str, limit: int | None) -> tuple[list[str] | None, Array]:
    entries = _binary_entries(source) if format == "word2vec-binary" else _text_entries(source, format)
    labels, numbers = [], bytearray()
    for label, vector in islice(entries, limit):
        labels.append(label or "")
        numbers += vector.tobytes()
    if not labels:
        raise source.error("holds no vectors.")
    return None if format == "projector" else labels, np.frombuffer(numbers, np.float32).reshape(len(labels), -1)


def _is_number(text: str) -> bool:
    return bool(re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", text))


def _fields(source: InputFile) -> Iterator[tuple[int, list[str]]]:
    """Only spaces and tabs divide a line: published vocabularies have words with other white space in them."""
    source.is_verbatim = True
    for number, line in enumerate(text_lines(source), 1):
        line = line.removeprefix("\ufeff") if number == 1 else line
        if (fields := list(filter(None, line.replace("\t", " ").split(" ")))) and line != "\x1a":
            yield number, fields


def _sizes(source: InputFile, header: str) -> tuple[int, int]:
    if not (sizes := _SIZES.fullmatch(header)):
        raise source.error("does not start as word2vec files do, with the number of words and of dimensions.")
    return int(sizes[1]), _checked_width(source, int(sizes[2]))


def _checked_width(source: InputFile, width: int) -> int:
    if not 1 <= width <= MAX_DIMENSIONS:
        raise source.error(f"has {width:,} numbers to a vector, and must have from 1 to {MAX_DIMENSIONS:,}.")
    return width


def _counted(source: InputFile, entries: Iterable[Entry], promised: int) -> Iterator[Entry]:
    found = 0
    for entry in entries:
        found += 1
        yield entry
    if found != promised:
        raise source.error(f"holds {plural(found, 'vector')}, but its first line says {promised:,}. Is it cut short?")


def _text_entries(source: InputFile, format: str) -> Iterator[Entry]:
    lines, labelled = _fields(source), format != "projector"
    if not (first := next(lines, None)):
        return iter(())
    if format == "word2vec":
        count, width = _sizes(source, " ".join(first[1]))
        return _counted(source, (_entry(source, *line, width, labelled) for line in lines), count)
    width = _checked_width(source, len(first[1]) - labelled)
    return (_entry(source, *line, width, labelled) for line in chain([first], lines))


def _entry(source: InputFile, line: int, fields: list[str], width: int, labelled: bool) -> Entry:
    """A label may hold spaces, as some of GloVe's do, but a number at its end means that the line is too long."""
    label = fields[:-width]
    if len(fields) < width + labelled or (len(label) > labelled and (not labelled or _is_number(label[-1]))):
        raise source.error(f"has {plural(len(fields) - labelled, 'number')}, where {width:,} are expected.", line)
    try:
        with np.errstate(over="ignore"):
            vector = np.array(fields[-width:], np.float32)
    except ValueError:
        wrong = next(field for field in fields[-width:] if not _is_number(field))
        raise source.error(f"has {wrong[:40]!r} where a number such as -0.25 should be.", line) from None
    return " ".join(label) if labelled else None, vector


def _binary_entries(source: InputFile) -> Iterator[Entry]:
    check_encoding(source.encoding)
    chunks = source.chunks()
    header, _, rest = next(chunks, b"").partition(b"\n")
    count, width = _sizes(source, header.decode("latin-1"))
    return _counted(source, _unpacked(source, chain([rest], chunks), width), count)


def _unpacked(source: InputFile, chunks: Iterable[bytes], width: int) -> Iterator[Entry]:
    data, encoding = b"", source.encoding or "utf-8"
    for chunk in chunks:
        data, at = data + chunk, 0
        while 0 <= (space := data.find(b" ", at)) < len(data) - 4 * width:
            # The original tool cuts long words in the middle of a character.
            word = data[at:space].lstrip(b"\n").decode(encoding, "replace")
            if "\ufffd" in word:
                source.note(f"has words that are not valid {encoding}; � marks the places. See --encoding.")
            yield word, np.frombuffer(data, "<f4", width, space + 1).astype(np.float32)
            at = space + 1 + 4 * width
        if len(data := data[at:]) > _LONGEST_WORD + 4 * width:
            break
    if data.strip():
        raise source.error("ends in the middle of a vector, or is not in word2vec's binary format.")
