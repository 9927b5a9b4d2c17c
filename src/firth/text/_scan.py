"""The tokeniser's rules, as one state machine over UTF-8.

`scan` is compiled to read a corpus and run as it stands on a query, so the two cannot disagree.
"""

from typing import Any

# What stands between a token and the one before it. These numbers are part of the store's format.
TIGHT, SPACE, PUNCTUATION, SENTENCE, PARAGRAPH, FIELD, DOCUMENT = range(7)
# A sentence's end, unless the word before proves to be an abbreviation.
FULL_STOP = 7
# What a line's end means depends on the rest of the passage.
_LINE, _SENTENCE_LINE, _FULL_STOP_LINE = 8, 9, 10

# Kinds of character. The first four run together into words; the next four start tokens of their own.
LOWER, UPPER, CASELESS, DIGIT, KATAKANA, SINGLE, EMOJI, FLAG = range(8)
MARK, INVISIBLE, JOINER, SOFT_HYPHEN, BLANK, NEWLINE, PAGE = range(8, 15)
APOSTROPHE, UNDERSCORE, HYPHEN, COMMA, PERIOD, TERMINAL, WIDE_TERMINAL, OTHER = range(15, 23)
# What has followed the last token, when it is not one character of a kind above.
_NOTHING, _WRAPPED, _CLOSED = 23, 24, 25


def scan(  # One function with no calls, so that the same source runs compiled and uncompiled.
    text: Any, bounds: Any, kinds: Any, rejoin: bool, starts: Any, ends: Any, breaks: Any, firsts: Any
) -> int:
    """Find the tokens of the passages `text[bounds[i]:bounds[i + 1]]`, and return how many there are.

    `kinds` maps a code point to its kind. Fills each token's `starts`, `ends` and `breaks`, and `firsts`
    with each passage's first token.
    """
    count = 0
    for passage in range(len(bounds) - 1):
        at, stop = bounds[passage], bounds[passage + 1]
        firsts[passage] = count
        last, after = OTHER, _CLOSED
        gap, newlines, terminal = FIELD, 0, OTHER
        has_capitals = has_sentences = has_paragraphs = False
        while at < stop:
            start = at
            code = text[at] & 0xFF
            at += 1
            if code >= 0x80:
                extra = 1 if code < 0xE0 else 2 if code < 0xF0 else 3
                code &= 0x3F >> extra
                for _ in range(extra):
                    code = code << 6 | text[at] & 0x3F
                    at += 1
            kind = kinds[code] & 0xFF

            if kind <= FLAG:
                adjacent = after == _NOTHING or after == JOINER or after == SOFT_HYPHEN
                if after == _CLOSED:
                    joins = False
                elif kind <= DIGIT and last <= DIGIT:
                    joins = (
                        adjacent
                        or after == UNDERSCORE
                        or (after == APOSTROPHE and kind != DIGIT)
                        or (COMMA <= after <= PERIOD and kind == last == DIGIT)
                        or (after == _WRAPPED and last != DIGIT and (kind == last or kind == LOWER))
                    )
                else:
                    joins = kind == last and adjacent and kind != SINGLE and (kind != EMOJI or after == JOINER)
                if not joins:
                    ends_sentence = terminal == WIDE_TERMINAL or (
                        terminal != OTHER and gap == SENTENCE and not (kind == LOWER and has_capitals)
                    )
                    if gap != FIELD:
                        has_sentences |= terminal != OTHER
                        if newlines > 1:
                            gap, has_paragraphs = PARAGRAPH, True
                        elif ends_sentence and terminal == PERIOD:
                            gap = _FULL_STOP_LINE if newlines else FULL_STOP
                        elif ends_sentence:
                            gap = _SENTENCE_LINE if newlines else SENTENCE
                        elif gap == SENTENCE:
                            gap = PUNCTUATION
                        elif newlines and gap == SPACE:
                            gap = _LINE
                    starts[count], breaks[count] = start, gap
                    count += 1
                has_capitals |= kind == UPPER
                last = EMOJI if joins and kind == FLAG else kind
                while last <= DIGIT and at < stop and text[at] < 0x80 and kinds[text[at]] <= DIGIT:
                    last = kinds[text[at]] & 0xFF
                    at += 1
                ends[count - 1] = at
                after, gap, newlines, terminal = _NOTHING, TIGHT, 0, OTHER
            elif BLANK <= kind <= PAGE:
                newlines += kind - BLANK
                # A terminal ends a sentence only when a space follows it.
                gap = max(gap, SPACE if terminal == OTHER else SENTENCE)
                hyphenated = after == SOFT_HYPHEN or (rejoin and after == HYPHEN)
                if kind == NEWLINE:
                    after = _WRAPPED if hyphenated else _CLOSED
                elif (
                    kind == PAGE
                    or not (hyphenated or after == _WRAPPED)
                    or (after != _WRAPPED and not (at < stop and text[at] <= 0x20))
                ):
                    after = _CLOSED
            elif kind == MARK:
                if after == _NOTHING or after == JOINER:
                    ends[count - 1] = at
            elif kind <= SOFT_HYPHEN:
                if after == _NOTHING and kind != INVISIBLE:
                    after = kind
            else:
                gap = max(gap, SPACE if kind == HYPHEN and after == _NOTHING else PUNCTUATION)
                after = kind if after == _NOTHING or after == kind == UNDERSCORE else _CLOSED
                if PERIOD <= kind <= WIDE_TERMINAL:
                    terminal = kind
                elif kind == COMMA and terminal != WIDE_TERMINAL:
                    terminal = OTHER

        line_of_sentence = SENTENCE if has_paragraphs else PARAGRAPH
        for token in range(firsts[passage], count):
            if breaks[token] == _LINE:
                breaks[token] = SPACE if has_sentences or terminal != OTHER else line_of_sentence
            elif breaks[token] == _FULL_STOP_LINE and has_paragraphs:
                breaks[token] = FULL_STOP
            elif breaks[token] >= _SENTENCE_LINE:
                breaks[token] = line_of_sentence
    firsts[len(bounds) - 1] = count
    return count
