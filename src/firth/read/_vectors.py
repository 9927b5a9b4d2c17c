"""Other tools' files of vectors: word2vec as text or binary, GloVe, and the embedding projector's."""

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
_BYTES_PER_NUMBER = 4
_SAMPLE_LINES = 100
# The first line of a word2vec file.
_SIZES = re.compile(rb"[ \t]*(?P<count>[0-9]{1,12})[ \t]+(?P<width>[0-9]{1,12})[ \t\r]*")
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")

# A label, which is empty if the format has none, and its vector. There is one for every word, so it is a bare tuple.
_Entry = tuple[str, Array]


def vector_format_of(source: InputFile) -> str:
    """Return the name of the format that the start of a file shows."""
    first_line, _, rest = next(source.chunks(), b"").partition(b"\n")
    sizes = _SIZES.fullmatch(first_line)
    if sizes:
        return "word2vec-binary" if _is_binary(rest, int(sizes["width"])) else "word2vec"
    lines = [fields for _, fields in islice(_split_lines(source), _SAMPLE_LINES)]
    if not lines:
        raise source.error("is empty.")
    if lines[0][0].lower() == "%%matrixmarket":
        return "matrix-market"
    if _SIZES.fullmatch(" ".join(lines[0]).encode()):
        return "word2vec"
    # A label may be a number, so one line cannot show whether there are labels. Whole numbers are taken for labels.
    first_fields = [fields[0] for fields in lines]
    is_unlabelled = all(map(_is_number, first_fields)) and not all(map(str.isdecimal, first_fields))
    return "projector" if is_unlabelled else "glove"


def read_labelled_vectors(source: InputFile, format: str, limit: int | None) -> tuple[list[str] | None, Array]:
    """Return the first `limit` labels, or None if the format has none, and a float32 array with a row for each."""
    entries = _binary_entries(source) if format == "word2vec-binary" else _text_entries(source, format)
    labels = []
    numbers = bytearray()
    for label, vector in islice(entries, limit):
        labels.append(label)
        numbers += vector.tobytes()
    if not labels:
        raise source.error("holds no vectors.")
    vectors = np.frombuffer(numbers, np.float32).reshape(len(labels), -1)
    return None if format == "projector" else labels, vectors


def _is_binary(body: bytes, width: int) -> bool:
    """Return whether what follows the first line of a word2vec file is binary."""
    if not body.strip():
        return False
    first_vector = body.partition(b" ")[2][: _BYTES_PER_NUMBER * width]
    has_control_bytes = re.search(rb"[\0-\x08]", first_vector) is not None
    fields = body.lstrip().partition(b"\n")[0].split()
    ends_in_text = len(fields) > 1 and re.fullmatch(rb"[-+.,\w]+", fields[-1]) is not None
    return has_control_bytes or not ends_in_text


def _is_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text))


def _split_lines(source: InputFile) -> Iterator[tuple[int, list[str]]]:
    """Yield the number and fields of each line that has any.

    Only spaces and tabs divide a line: published vocabularies have words with other white space in them.
    """
    source.is_verbatim = True
    for number, line in enumerate(text_lines(source), 1):
        fields = list(filter(None, line.replace("\t", " ").split(" ")))
        if fields and line != "\x1a":  # DOS ends a file with this mark.
            yield number, fields


def _count_and_width(source: InputFile, header: bytes) -> tuple[int, int]:
    """Return the number of vectors and of dimensions that the first line of a word2vec file gives."""
    sizes = _SIZES.fullmatch(header)
    if not sizes:
        raise source.error("does not start as word2vec files do, with the number of words and of dimensions.")
    return int(sizes["count"]), _checked_width(source, int(sizes["width"]))


def _checked_width(source: InputFile, width: int) -> int:
    if not 1 <= width <= MAX_DIMENSIONS:
        raise source.error(f"has {width:,} numbers to a vector, and must have from 1 to {MAX_DIMENSIONS:,}.")
    return width


def _with_count_checked(source: InputFile, entries: Iterable[_Entry], promised: int) -> Iterator[_Entry]:
    """Yield the entries, and then refuse the file if there were not as many as promised."""
    count = 0
    for entry in entries:
        count += 1
        yield entry
    if count != promised:
        raise source.error(f"holds {plural(count, 'vector')}, but its first line says {promised:,}. Is it cut short?")


def _text_entries(source: InputFile, format: str) -> Iterator[_Entry]:
    lines = _split_lines(source)
    first_line = next(lines, None)
    if first_line is None:
        return iter(())
    _, first_fields = first_line
    label_fields = 0 if format == "projector" else 1
    if format == "word2vec":
        count, width = _count_and_width(source, " ".join(first_fields).encode())
        entries = (_parse_entry(source, number, fields, width, label_fields) for number, fields in lines)
        return _with_count_checked(source, entries, count)
    width = _checked_width(source, len(first_fields) - label_fields)
    return (_parse_entry(source, number, fields, width, label_fields) for number, fields in chain([first_line], lines))


def _parse_entry(source: InputFile, line: int, fields: list[str], width: int, label_fields: int) -> _Entry:
    """Return the label and vector on a line. `label_fields` is 1 if the format has labels, and otherwise 0."""
    label = fields[:-width]
    is_too_short = len(fields) < width + label_fields
    # A label may hold spaces, as some of GloVe's do, but a number at its end belongs to the vector.
    is_too_long = len(label) > label_fields and (not label_fields or _is_number(label[-1]))
    if is_too_short or is_too_long:
        raise source.error(f"has {plural(len(fields) - label_fields, 'number')}, where {width:,} are expected.", line)
    try:
        with np.errstate(over="ignore"):
            vector = np.array(fields[-width:], np.float32)
    except ValueError:
        wrong = next(field for field in fields[-width:] if not _is_number(field))
        raise source.error(f"has {wrong[:40]!r} where a number such as -0.25 should be.", line) from None
    return " ".join(label), vector


def _binary_entries(source: InputFile) -> Iterator[_Entry]:
    check_encoding(source.encoding)
    chunks = source.chunks()
    header, _, rest = next(chunks, b"").partition(b"\n")
    count, width = _count_and_width(source, header)
    return _with_count_checked(source, _unpack_entries(source, chain([rest], chunks), width), count)


def _unpack_entries(source: InputFile, chunks: Iterable[bytes], width: int) -> Iterator[_Entry]:
    """Yield the entries of a binary file. Each is a word, a space, and `width` little-endian 32-bit numbers."""
    encoding = source.encoding or "utf-8"
    vector_bytes = _BYTES_PER_NUMBER * width
    data = b""
    for chunk in chunks:
        data += chunk
        position = 0
        while True:
            space = data.find(b" ", position)
            if not 0 <= space < len(data) - vector_bytes:
                break
            # The original tool cuts long words in the middle of a character.
            word = data[position:space].lstrip(b"\n").decode(encoding, "replace")
            if "\ufffd" in word:
                source.note(f"has words that are not valid {encoding}; � marks the places. See --encoding.")
            yield word, np.frombuffer(data, "<f4", width, space + 1).astype(np.float32)
            position = space + 1 + vector_bytes
        data = data[position:]
        if len(data) > _LONGEST_WORD + vector_bytes:
            break
    if data.strip():
        raise source.error("ends in the middle of a vector, or is not in word2vec's binary format.")
