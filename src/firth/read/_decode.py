"""Bytes to text, as a stream with `\\n` line ends."""

import codecs
import math
import re
from collections.abc import Iterator
from io import IncrementalNewlineDecoder
from itertools import chain

from firth._base._errors import InputError
from firth.read._source import CHUNK_BYTES, InputFile

_LANGUAGES_BY_CODE_PAGE = {
    "cp874": "th",
    "cp932": "ja",
    "cp949": "ko",
    "cp1250": "bs cs hr hu pl ro sk sl sq",
    "cp1251": "be bg kk ky mk mn ru sr tt uk",
    "cp1253": "el",
    "cp1254": "az tr",
    "cp1255": "he yi",
    "cp1256": "ar fa ur",
    "cp1257": "et lt lv",
    "cp1258": "vi",
    "gb18030": "zh",
}
_CODE_PAGES = {code: page for page, codes in _LANGUAGES_BY_CODE_PAGE.items() for code in codes.split()}
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf_32",
    codecs.BOM_UTF32_BE: "utf_32",
    codecs.BOM_UTF16_LE: "utf_16",
    codecs.BOM_UTF16_BE: "utf_16",
    codecs.BOM_UTF8: "utf_8",
}
# From the first byte beyond ASCII to a space or line end, which no candidate uses inside a character.
_SAMPLE = re.compile(rb"[\x80-\xff][^\n]{0,2000}[^\x00-\x2f]*")
_LAST_CHARACTER = re.compile(rb"[\xc0-\xff][\x80-\xbf]*$")
_SURROGATE = re.compile("[\ud800-\udfff]")


def check_encoding(encoding: str | None) -> None:
    try:
        "a".encode(encoding or "utf-8")
    except (LookupError, UnicodeError):
        raise InputError(
            f"There is no encoding {encoding!r}. --encoding takes names such as utf-8, cp1252 or shift_jis."
        ) from None


def code_page_of(language: str) -> str:
    return _CODE_PAGES.get(language, "cp1252")


def clean_text(text: str) -> str:
    """Text from a parser or from Python, with `\\n` line ends and no half of a surrogate pair."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if not text.isascii():
        try:
            text.encode()
        except UnicodeEncodeError:
            return _SURROGATE.sub("\ufffd", text)
    return text


def _choose_encoding(source: InputFile, sample: bytes, line: int) -> str:
    from charset_normalizer import from_bytes

    code_page = source.code_page or code_page_of(source.language)
    candidates = ["utf_8", code_page]
    # The library's sense of a mess rejects or outranks sound UTF-8 such as "£5", so only validity counts.
    valid = from_bytes(sample, cp_isolation=candidates, threshold=math.inf, preemptive_behaviour=False)
    if not valid:
        raise source.error(f"is neither UTF-8 nor {code_page}. Name its encoding with --encoding.", line)
    if any(match.encoding == "utf_8" for match in valid):
        return "utf_8"
    source.note(f"not UTF-8, so read as {code_page}. If that is wrong, use --encoding.")
    return code_page


def _decoded(source: InputFile) -> Iterator[str]:
    """The candidates all agree on ASCII, so the choice waits for the first other byte, however late."""
    check_encoding(source.encoding)
    chunks = source.chunks()
    chunk = next(chunks, b"")
    marked = next((name for mark, name in _BYTE_ORDER_MARKS.items() if chunk.startswith(mark)), None)
    encoding = marked or source.encoding
    line = 1
    while chunk and not encoding:
        if chunk.isascii():
            line += chunk.count(b"\n")
            yield chunk.decode()
            chunk = next(chunks, b"")
            continue
        chunk += next(chunks, b"")
        found = _SAMPLE.search(chunk)
        assert found
        sample = found[0] if len(found[0]) < CHUNK_BYTES else _LAST_CHARACTER.sub(b"", found[0][:4096])
        _refuse_binary(source, chunk[:4096].decode("latin-1"))
        encoding = _choose_encoding(source, sample, line + chunk.count(b"\n", 0, found.start()))
        source.encoding = encoding
    decoder = codecs.getincrementaldecoder(encoding or "utf_8")()
    try:
        for piece in chain([chunk], chunks):
            text = decoder.decode(piece)
            line += text.count("\n")
            yield text
        yield decoder.decode(b"", final=True)
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            line += error.object.count(b"\n", 0, error.start)
        raise source.error(
            f"is not valid {codecs.lookup(encoding or 'utf_8').name} here. "
            "Mend the line, or name the file's encoding with --encoding.",
            line,
        ) from error


def _refuse_binary(source: InputFile, start: str) -> None:
    if start.count("\0") > 1 + len(start) // 200:
        raise source.error(
            "holds zero bytes, so it is not text. If it is UTF-16 without a byte-order mark, "
            "use --encoding utf-16-le; if it is another format, name that with --kind."
        )


def text_blocks(source: InputFile) -> Iterator[str]:
    newlines = IncrementalNewlineDecoder(None, translate=True)
    for index, block in enumerate(_decoded(source)):
        if index == 0:
            _refuse_binary(source, block[:4096])
        # Byte-order and DOS end-of-file marks turn up inside joined files, and zeros pad some exports.
        if not source.is_verbatim and ("\ufeff" in block or "\x1a" in block or "\0" in block):
            block = block.replace("\ufeff", "").replace("\x1a", " ").replace("\0", " ")
        yield newlines.decode(block) if "\r" in block or newlines.getstate()[1] else block
    yield newlines.decode("", final=True)


def whole_text(source: InputFile) -> str:
    blocks = []
    size = 0
    for block in text_blocks(source):
        size += len(block)
        source.check_size(size)
        blocks.append(block)
    return "".join(blocks)


def text_lines(source: InputFile) -> Iterator[str]:
    """Each line, without its line end."""
    unfinished: list[str] = []
    size = count = 0
    for block in text_blocks(source):
        *lines, rest = block.split("\n")
        if lines:
            lines[0] = "".join([*unfinished, lines[0]])
            unfinished, size = [], 0
            count += len(lines)
            yield from lines
        unfinished.append(rest)
        size += len(rest)
        source.check_size(size, count + 1)
    if size:
        yield "".join(unfinished)
