"""The one place where a file's bytes become text: a stream with `\\n` line ends.

chardet chooses the encoding, in `_choose_encoding`. In a user's file, a byte that does not fit it is an error.
"""

import codecs
import re
from collections.abc import Iterator
from functools import cache
from io import IncrementalNewlineDecoder
from itertools import chain

from firth._base._errors import InputError
from firth.read._source import InputFile

# chardet reports these only for a file with a byte-order mark.
_MARKED_ENCODINGS = ("utf-8-sig", "utf-16", "utf-32")
# chardet is shown part of one line, from the first byte beyond ASCII. Shown more, it is slower, and it takes a UTF-8
# file with one stray byte for a code page, which mangles every accent. The sample stops at a DOS end-of-file mark,
# which would make a short line look binary.
_SAMPLE = re.compile(rb"[\x80-\xff][^\n\x1a]{0,200}\n?")
# A byte-order mark may open with this many zero bytes.
_BYTES_BEFORE_SAMPLE = 2
_CHARACTERS_CHECKED_FOR_ZEROS = 4096
_NOT_TEXT_ADVICE = (
    "If it is UTF-16 without a byte-order mark, use --encoding utf-16-le; "
    "if it is another format, name that with --kind."
)
# chardet's register lacks these languages, and left to guess it misreads short files. Each shares another's code page.
_WRITTEN_LIKE = {"az": "tr", "bs": "hr", "sq": "hr", "ur": "ar", "yi": "he"} | dict.fromkeys(
    ["kk", "ky", "mn", "tt"], "ru"
)
_SURROGATE = re.compile("[\ud800-\udfff]")


def whole_text(source: InputFile) -> str:
    """Return all of a file's text, which must be within the size limit of a document."""
    blocks = []
    size = 0
    for block in text_blocks(source):
        size += len(block)
        source.check_size(size)
        blocks.append(block)
    return "".join(blocks)


def text_lines(source: InputFile) -> Iterator[str]:
    """Yield each line of a file, without its line end."""
    unfinished: list[str] = []
    unfinished_size = 0
    lines_done = 0
    for block in text_blocks(source):
        *lines, rest = block.split("\n")
        if lines:
            lines[0] = "".join([*unfinished, lines[0]])
            unfinished = []
            unfinished_size = 0
            lines_done += len(lines)
            yield from lines
        unfinished.append(rest)
        unfinished_size += len(rest)
        source.check_size(unfinished_size, lines_done + 1)
    if unfinished_size:
        yield "".join(unfinished)


def text_blocks(source: InputFile) -> Iterator[str]:
    """Yield a file's text in blocks that may end anywhere. There is always at least one, though it may be empty."""
    newlines = IncrementalNewlineDecoder(None, translate=True)
    for index, block in enumerate(_decoded(source)):
        if index == 0:
            _refuse_zeros(source, block[:_CHARACTERS_CHECKED_FOR_ZEROS])
        # Byte-order and DOS end-of-file marks turn up inside joined files, and zeros pad some exports.
        if not source.is_verbatim and ("\ufeff" in block or "\x1a" in block or "\0" in block):
            block = block.replace("\ufeff", "").replace("\x1a", " ").replace("\0", " ")
        _, has_pending_return = newlines.getstate()
        yield newlines.decode(block) if "\r" in block or has_pending_return else block
    yield newlines.decode("", final=True)


def clean_text(text: str) -> str:
    """Return text from a parser or from Python with `\\n` line ends, and U+FFFD for half of a surrogate pair."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if not text.isascii():
        # Encoding finds out much faster than a search whether there is a surrogate.
        try:
            text.encode()
        except UnicodeEncodeError:
            return _SURROGATE.sub("\ufffd", text)
    return text


def check_encoding(encoding: str | None) -> None:
    """Refuse a name that is not that of a text encoding."""
    try:
        "a".encode(encoding or "utf-8")
    except (LookupError, UnicodeError):
        raise InputError(
            f"There is no encoding {encoding!r}. --encoding takes names such as utf-8, cp1252 or shift_jis."
        ) from None


def _decoded(source: InputFile) -> Iterator[str]:
    """Yield a file's text just as it decodes, a chunk at a time."""
    check_encoding(source.encoding)
    chunks = source.chunks()
    chunk = next(chunks, b"")
    line = 1
    # The candidates all agree on ASCII, so the choice waits for the first other byte, however late that comes.
    while chunk and not source.encoding and chunk.isascii():
        line += chunk.count(b"\n")
        yield chunk.decode("ascii")
        chunk = next(chunks, b"")
    if source.chosen_encoding is None:
        chunk += next(chunks, b"")  # The sample may run on into the next chunk.
        source.chosen_encoding = _choose_encoding(source, chunk, line)
    decoder = codecs.getincrementaldecoder(source.chosen_encoding)(source.decoding_errors)
    try:
        for piece in chain([chunk], chunks):
            text = decoder.decode(piece)
            line += text.count("\n")
            yield text
        yield decoder.decode(b"", final=True)
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            line += error.object.count(b"\n", 0, error.start)
        name = codecs.lookup(source.chosen_encoding).name.removesuffix("-sig")
        advice = "Mend the line, or name the file's encoding with --encoding."
        raise source.error(f"is not valid {name} here. {advice}", line) from error


def _choose_encoding(source: InputFile, data: bytes, first_line: int) -> str:
    """Return the encoding of a file, judging by `data`, which starts on `first_line`. Note any guess of a code page.

    A byte-order mark overrules the encoding that the user named. If they named none, UTF-8 overrules a code page.
    """
    sample = _SAMPLE.search(data)
    if sample is None:
        return source.encoding or "utf-8"

    import chardet

    code_pages = () if source.encoding else _code_pages(source.language, source.declared_encoding)
    unmarked = () if source.encoding else ("utf-8", *code_pages)
    start = max(0, sample.start() - _BYTES_BEFORE_SAMPLE)
    # With no candidates, chardet misread 57 of 617 short files in Windows code pages. With these it misread none.
    verdict = chardet.detect(
        data[start:],
        max_bytes=sample.end() - start,
        include_encodings=(*_MARKED_ENCODINGS, *unmarked),
        no_match_encoding=code_pages[0] if len(code_pages) == 1 else None,
        compat_names=False,
    )
    encoding = verdict["encoding"] or source.encoding
    if encoding is None:
        line = first_line + data.count(b"\n", 0, sample.start())
        raise source.error(f"is not text in a known encoding. Name that with --encoding. {_NOT_TEXT_ADVICE}", line)
    if encoding in code_pages:
        source.note(f"not UTF-8, so read as {encoding}. If that is wrong, use --encoding.")
    return encoding


@cache
def _code_pages(language: str, declared: str | None) -> tuple[str, ...]:
    """Return the candidates besides Unicode: the code page that a file declares, or else Windows's for the language.

    They come from chardet's register. For a language that is not in it, that is Windows-1252.
    """
    from chardet import EncodingEra
    from chardet.registry import REGISTRY, lookup_encoding

    declared_name = lookup_encoding(declared) if declared else None
    # ASCII and the forms of Unicode belong to no language.
    if declared_name and REGISTRY[declared_name].languages:
        return (declared_name,)
    in_use = [page for page in REGISTRY.values() if page.era & EncodingEra.MODERN_WEB]
    windows = [page for page in in_use if page.name.startswith(("cp", "gb"))]
    language = _WRITTEN_LIKE.get(language, language)
    return tuple(page.name for page in windows if language in page.languages) or ("cp1252",)


def _refuse_zeros(source: InputFile, opening: str) -> None:
    """Refuse a file if more than one in 200 of its first characters is a zero."""
    if opening.count("\0") > 1 + len(opening) // 200:
        raise source.error(f"holds zero bytes, so it is not text. {_NOT_TEXT_ADVICE}")
