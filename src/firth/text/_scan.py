"""The tokeniser's rules, as one state machine over UTF-8.

`scan` is compiled to read a corpus and run as it stands on a query, so the two cannot disagree.
"""

from typing import Any

# Breaks: what stands between a token and the one before it, from the weakest up.
# These numbers are part of the store's format.
TIGHT = 0  # Nothing, as between two Chinese characters.
SPACE = 1  # White space, or the hyphen in well-known.
PUNCTUATION = 2
SENTENCE = 3
PARAGRAPH = 4
FIELD = 5
DOCUMENT = 6
# A sentence's end, unless the word before proves to be an abbreviation. The caller of `scan` settles that.
FULL_STOP = 7
# `SPACE`, `SENTENCE` and `FULL_STOP` at a line's end, whose meaning depends on the rest of the passage.
_LINE = 8
_SENTENCE_LINE = 9
_FULL_STOP_LINE = 10

# Kinds of character. The rules test ranges of them, so their order matters.
# These run together into words.
LOWER = 0
UPPER = 1
CASELESS = 2
DIGIT = 3
# These start tokens that hold no other kind.
KATAKANA = 4
SINGLE = 5  # A token by itself, as a Chinese character is.
EMOJI = 6
FLAG = 7  # Half of a flag's emoji.
# These may stand inside a token.
MARK = 8  # An accent or a vowel sign, which belongs to the character before.
INVISIBLE = 9
JOINER = 10
SOFT_HYPHEN = 11
# White space. Each kind's distance from `BLANK` is the number of lines that it ends.
BLANK = 12
NEWLINE = 13
PAGE = 14
# Punctuation.
APOSTROPHE = 15
UNDERSCORE = 16
HYPHEN = 17
COMMA = 18
PERIOD = 19
TERMINAL = 20  # It ends a sentence if a space follows, as ? does.
WIDE_TERMINAL = 21  # It ends a sentence even with no space, as 。 does.
OTHER = 22

# What has followed the last token, when it is not one character of a kind above.
_NOTHING = 23
_WRAPPED = 24  # A hyphen and a line's end, so the word may go on.
_CLOSED = 25  # Anything after which the token cannot go on.


def scan(  # One function with no calls, so that the same source runs compiled and uncompiled.
    text: Any, bounds: Any, kinds: Any, rejoin: bool, starts: Any, ends: Any, breaks: Any, firsts: Any
) -> int:
    """Find the tokens of the passages `text[bounds[i]:bounds[i + 1]]`, and return how many there are.

    `kinds` maps a code point to its kind. With `rejoin`, a word goes on after a hyphen at a line's end.
    Fills each token's `starts`, `ends` and `breaks`, and `firsts` with each passage's first token and then the count.
    """
    # Each `& 0xFF` changes no value. Compiled, it widens a byte to the integer type of the other variables.
    count = 0
    for passage in range(len(bounds) - 1):
        cursor = bounds[passage]
        stop = bounds[passage + 1]
        firsts[passage] = count
        last_kind = OTHER  # That of the last token's last character.
        # What has been seen since the last token.
        trailing = _CLOSED
        gap = FIELD  # The strongest break so far.
        newlines = 0
        terminal = OTHER  # The mark that may end the sentence, or `OTHER` for none.
        # What has been seen in this passage.
        has_capitals = has_sentences = has_paragraphs = False

        while cursor < stop:
            # Decode one character.
            start = cursor
            code = text[cursor] & 0xFF
            cursor += 1
            if code >= 0x80:
                if code < 0xE0:
                    more_bytes = 1
                elif code < 0xF0:
                    more_bytes = 2
                else:
                    more_bytes = 3
                code &= 0x3F >> more_bytes
                for _ in range(more_bytes):
                    code = (code << 6) | (text[cursor] & 0x3F)
                    cursor += 1
            kind = kinds[code] & 0xFF

            if kind <= FLAG:  # It belongs to a token: either it joins the last, or it starts one.
                is_adjacent = trailing == _NOTHING or trailing == JOINER or trailing == SOFT_HYPHEN
                if trailing == _CLOSED:
                    joins = False
                elif kind <= DIGIT and last_kind <= DIGIT:
                    joins = (
                        is_adjacent
                        or trailing == UNDERSCORE  # snake_case
                        or (trailing == APOSTROPHE and kind != DIGIT)  # don't
                        or (COMMA <= trailing <= PERIOD and kind == last_kind == DIGIT)  # 1,000.5
                        # A word that wraps, but not Anglo-Saxon or 1914-18.
                        or (trailing == _WRAPPED and last_kind != DIGIT and (kind == last_kind or kind == LOWER))
                    )
                else:
                    joins = (
                        kind == last_kind and is_adjacent and kind != SINGLE and (kind != EMOJI or trailing == JOINER)
                    )

                if not joins:
                    # In a text that uses capitals, no sentence starts in lower case.
                    ends_sentence = terminal == WIDE_TERMINAL or (
                        terminal != OTHER and gap == SENTENCE and not (kind == LOWER and has_capitals)
                    )
                    if gap != FIELD:
                        has_sentences |= terminal != OTHER
                        if newlines > 1:
                            gap = PARAGRAPH
                            has_paragraphs = True
                        elif ends_sentence and terminal == PERIOD:
                            gap = _FULL_STOP_LINE if newlines else FULL_STOP
                        elif ends_sentence:
                            gap = _SENTENCE_LINE if newlines else SENTENCE
                        elif gap == SENTENCE:
                            gap = PUNCTUATION
                        elif newlines and gap == SPACE:
                            gap = _LINE
                    starts[count] = start
                    breaks[count] = gap
                    count += 1

                has_capitals |= kind == UPPER
                # Two halves make a whole flag, which a third must not join.
                last_kind = EMOJI if joins and kind == FLAG else kind
                # The common case, taken quickly: the rest of a word in ASCII.
                while last_kind <= DIGIT and cursor < stop and text[cursor] < 0x80 and kinds[text[cursor]] <= DIGIT:
                    last_kind = kinds[text[cursor]] & 0xFF
                    cursor += 1
                ends[count - 1] = cursor
                trailing = _NOTHING
                gap = TIGHT
                newlines = 0
                terminal = OTHER

            elif BLANK <= kind <= PAGE:
                newlines += kind - BLANK
                # A terminal ends a sentence only when a space follows it.
                gap = max(gap, SPACE if terminal == OTHER else SENTENCE)
                is_hyphenated = trailing == SOFT_HYPHEN or (rejoin and trailing == HYPHEN)
                if kind == NEWLINE:
                    trailing = _WRAPPED if is_hyphenated else _CLOSED
                elif (
                    kind == PAGE
                    or not (is_hyphenated or trailing == _WRAPPED)
                    # After a hyphen, a blank leaves the word open only if more white space follows.
                    or (trailing != _WRAPPED and not (cursor < stop and text[cursor] <= 0x20))
                ):
                    trailing = _CLOSED

            elif kind == MARK:
                if trailing == _NOTHING or trailing == JOINER:
                    ends[count - 1] = cursor

            elif kind <= SOFT_HYPHEN:
                if trailing == _NOTHING and kind != INVISIBLE:
                    trailing = kind

            else:  # Punctuation. A token can go on after one mark, or after any number of underscores.
                gap = max(gap, SPACE if kind == HYPHEN and trailing == _NOTHING else PUNCTUATION)
                trailing = kind if trailing == _NOTHING or trailing == kind == UNDERSCORE else _CLOSED
                if PERIOD <= kind <= WIDE_TERMINAL:
                    terminal = kind
                elif kind == COMMA and terminal != WIDE_TERMINAL:
                    terminal = OTHER

        # Settle the ends of lines. With no blank lines, a sentence that ends a line ends a paragraph too.
        # With no sentence marks at all, every line is taken as a sentence.
        line_break = SENTENCE if has_paragraphs else PARAGRAPH
        for token in range(firsts[passage], count):
            if breaks[token] == _LINE:
                breaks[token] = SPACE if has_sentences or terminal != OTHER else line_break
            elif breaks[token] == _FULL_STOP_LINE and has_paragraphs:
                breaks[token] = FULL_STOP
            elif breaks[token] >= _SENTENCE_LINE:
                breaks[token] = line_break
    firsts[len(bounds) - 1] = count
    return count
