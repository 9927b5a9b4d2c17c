"""Lists of the patterns that join pairs of words, such as `X cuts Y`."""

from firth._base._errors import InputError
from firth.read import _roles as roles
from firth.read._source import StrPath
from firth.read._word_lists import read_words


def read_patterns(path: StrPath, *, encoding: str | None = None, language: str = "en") -> list[str]:
    """Read a list as `read_words` does, and return its patterns without any header. An empty file is an error."""
    entries = read_words(path, encoding=encoding, language=language)
    if not entries:
        raise InputError(f"{path} lists no words.")
    return entries[1:] if roles.PATTERN.matches(entries[0]) else entries
