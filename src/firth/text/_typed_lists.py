"""Words as users list them: the members of a pair, as in `mason:stone`, or `their,there`."""

import re
from collections.abc import Iterable

MAX_MEMBER_CHARACTERS = 200

# The two terms of a pair, or the three or more of a longer tuple.
Members = tuple[str, ...]


def clean_members(parts: Iterable[str]) -> Members | None:
    """Return the terms with single spaces, or None if there are under two, or if one is empty or too long."""
    members = [part.strip() for part in parts]
    if len(members) < 2 or not all(0 < len(member) <= MAX_MEMBER_CHARACTERS for member in members):
        return None
    return tuple(" ".join(member.split()) for member in members)


def split_members(text: str) -> Members | None:
    """Return the terms in `mason:stone`, as `clean_members` does."""
    return clean_members(text.replace("：", ":").split(":"))


def split_list(typed: str) -> list[str]:
    """Return the words that were typed with commas between them, in any script."""
    return [word.strip() for word in re.split("[,，、،]", typed) if word.strip()]
