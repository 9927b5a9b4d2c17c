"""What else two similar terms may be: opposites, spellings of one word, or members of one list."""

from difflib import SequenceMatcher
from typing import NamedTuple

import numpy as np

from firth._base._arrays import Array
from firth.contexts._term_text import TermText
from firth.corpus._analyser import places_in
from firth.text._scan import PUNCTUATION, SPACE
from firth.text._terms import TermMap, Terms

OPPOSITE = "opposite"
LISTED = "listed together"
SPELLED = "spelled alike"
ABBREVIATION = "abbreviation"
KINDS = (OPPOSITE, LISTED, SPELLED, ABBREVIATION)

# Terms this many positions apart stand together.
_NEARBY = 4
# Two terms must stand in a kind of frame this often, and in this share of the rarer one's uses.
_FEWEST_FRAMES = 2
_CONTRAST_SHARE = 0.002
_LIST_SHARE = 0.01
# The share of their characters that two spellings of one word have in common.
_SPELLING_LIKENESS = 0.84
# The fewest letters of a word that can take an affix or be a clipping of another.
_SHORTEST_BASE = 3

_NEGATIONS = ("un", "non", "dis", "de", "in", "im", "il", "ir", "anti", "mis", "counter")
# Opposed parts of words, as in input/output and login/logout.
_AFFIXES = """in/out in/ex im/ex in/de en/de en/dis up/down over/under pre/post min/max micro/macro hyper/hypo
    as/de at/de sub/super intra/inter homo/hetero pro/anti on/off"""
# Opposites that share no part. Any of a group on the left is opposed to any on the right.
_ENGLISH = """accept,approve,allow,grant/reject,decline,deny,refuse,block add,insert/remove,delete,subtract
    above,over/below,under after,later,late/before,earlier,early arrive,arrival/depart,departure,leave
    begin,start,beginning/end,stop,finish best,better,good/worst,worse,bad big,large,larger/small,little,smaller
    buy,bought,buyer,purchase/sell,sold,seller,sale cheap,free/expensive,costly cold,cool/hot,warm create/destroy,delete
    credit/debit dark/light,bright deposit/withdraw,withdrawal dry/wet east,eastern/west,western empty/full
    easy,simple/hard,difficult,complex fail,failure/succeed,success,pass fast,quick,faster/slow,slower first/last
    forward,front/backward,back,rear gain,profit,win,won/loss,lose,lost high,higher,highest/low,lower,lowest
    hide/show husband/wife in/out increase,raise,rise/decrease,reduce,lower,fall left/right long,longer/short,shorter
    male,man,men,boy/female,woman,women,girl more,most,many/less,least,fewer,few new,young/old
    north,northern/south,southern on/off open/close,shut positive/negative private/public push/pull read/write
    right,correct,true/wrong,false same/different send,sent,sender/receive,receiver,recipient strong/weak
    thick/thin top,upper/bottom,lower up/down wide,broad/narrow heavy/light rich/poor major/minor yes/no"""


def _opposed(table: str) -> list[tuple[str, str]]:
    """Return every pair of opposites in one of the tables above, both ways round."""
    pairs = []
    for entry in table.split():
        left, right = entry.split("/")
        for a in left.split(","):
            for b in right.split(","):
                pairs += [(a, b), (b, a)]
    return pairs


class _FrameCounts(NamedTuple):
    """How often one term stands before another in a contrast (*from X to Y*), and in a list (*X and Y*, *X, Y*)."""

    contrasts: int
    lists: int


class CandidateKinds:
    """Judges pairs of terms by their spelling and by where they stand in a text. Terms are given by their numbers."""

    def __init__(self, text: TermText) -> None:
        self._text = text
        self._is_english = text.index.language == "en"
        self._english_stems = TermMap(Terms(), "en").stems
        self._opposed_stems = {(self._stem(a), self._stem(b)) for a, b in _opposed(_ENGLISH)}
        self._opposed_affixes = _opposed(_AFFIXES)

    def of(self, a: int, b: int) -> str | None:
        """Return the one of the `KINDS` that two terms seem to be, or None. Only English has opposites."""
        stream = self._text.stream
        shorter, longer = sorted((stream.labels[a].lower(), stream.labels[b].lower()), key=len)
        forwards = self._frames(a, b)
        backwards = self._frames(b, a)
        rarer_frequency = min(stream.frequencies[[a, b]])
        # Lin, Zhao, Qin and Zhou: opposites stand in "from X to Y" and "either X or Y".
        contrasts = forwards.contrasts + backwards.contrasts
        is_contrasted = contrasts >= max(_FEWEST_FRAMES, _CONTRAST_SHARE * rarer_frequency)
        if self._is_english and (is_contrasted or self._look_opposed(shorter, longer)):
            return OPPOSITE
        if _are_spelled_alike(shorter, longer):
            return SPELLED
        if _abbreviates(shorter, longer):
            return ABBREVIATION
        if forwards.lists + backwards.lists >= max(_FEWEST_FRAMES, _LIST_SHARE * rarer_frequency):
            return LISTED
        return None

    def share_together(self, a: int, b: int) -> float:
        """Return the share of the rarer term's uses with the other nearby. Terms that mean the same seldom meet."""
        text = self._text
        rarer, commoner = sorted((text.positions(a), text.positions(b)), key=len)
        following = commoner.searchsorted(rarer)
        # 2 × uses: the commoner term's last position before each, and its first after.
        nearest = commoner.take([following - 1, following], mode="clip")
        is_same_document = text.documents_of(text.tokens[nearest]) == text.documents_of(text.tokens[rarer])
        is_nearby = is_same_document & (np.abs(nearest - rarer) <= _NEARBY)
        return float(is_nearby.any(axis=0).mean())

    def _stem(self, word: str) -> str:
        return self._english_stems([word])[0]

    def _look_opposed(self, shorter: str, longer: str) -> bool:
        """Return whether two English terms are opposites by their affixes, or by the list of common ones."""
        shorter_words = shorter.split()
        longer_words = longer.split()
        if len(shorter_words) == len(longer_words) > 1:
            # Phrases are compared word by word, and two opposites cancel out.
            differing = [sorted((a, b), key=len) for a, b in zip(shorter_words, longer_words, strict=True) if a != b]
            return sum(self._look_opposed(*pair) for pair in differing) % 2 == 1
        word = shorter.replace(" ", "")
        other_stem = self._stem(longer.replace(" ", ""))
        if (self._stem(word), other_stem) in self._opposed_stems:
            return True
        return any(self._stem(opposite) == other_stem for opposite in self._opposites_by_affix(word))

    def _opposites_by_affix(self, word: str) -> list[str]:
        """Return all that an affix could make the opposite of a word. Most are no words at all."""
        opposites = []
        for affix, opposed in self._opposed_affixes:
            if word.startswith(affix) and len(word) - len(affix) >= _SHORTEST_BASE:
                opposites.append(opposed + word.removeprefix(affix))
            if word.endswith(affix) and len(word) - len(affix) >= _SHORTEST_BASE:
                opposites.append(word.removesuffix(affix) + opposed)
        if word.endswith("ful"):
            opposites.append(word.replace("ful", "less"))
        if len(word) >= _SHORTEST_BASE:
            opposites += [negation + word for negation in (*_NEGATIONS, "not")]
        return opposites

    def _frames(self, a: int, b: int) -> _FrameCounts:
        """Count the frames in which `a` stands before `b`."""
        breaks = self._text.breaks
        positions_a = self._text.positions(a)
        positions_b = self._text.positions(b)

        # Where a is followed by one word and then b, with no punctuation before b.
        _, is_two_before = places_in(positions_b, positions_a + 2)
        gapped = positions_a[is_two_before]
        gapped = gapped[breaks[gapped + 2] <= SPACE]
        is_from_to = self._has(gapped - 1, "from") & self._has(gapped + 1, "to")
        is_either_or = self._has(gapped - 1, "either", "neither", "whether") & self._has(gapped + 1, "or", "nor")
        is_conjoined = self._has(gapped + 1, "and", "vs", "versus")

        _, is_just_before = places_in(positions_b, positions_a + 1)
        is_punctuated = breaks[positions_a[is_just_before] + 1] == PUNCTUATION
        return _FrameCounts(
            contrasts=int(is_from_to.sum() + is_either_or.sum()),
            lists=int(is_conjoined.sum() + is_punctuated.sum()),
        )

    def _has(self, positions: Array, *words: str) -> Array:
        """Return whether one of the words stands at each position."""
        terms = [self._text.terms.get(word, -1) for word in words]
        return np.isin(self._text.stream.ids.take(positions, mode="clip"), terms)


def _are_spelled_alike(shorter: str, longer: str) -> bool:
    a = shorter.replace(" ", "")
    b = longer.replace(" ", "")
    return a == b or SequenceMatcher(None, a, b).ratio() >= _SPELLING_LIKENESS


def _abbreviates(shorter: str, longer: str) -> bool:
    """Return whether the shorter term is the initials of the longer, or a clipping of it, as *info* is."""
    is_initials = " " in longer and shorter == "".join(word[0] for word in longer.split())
    is_much_shorter = _SHORTEST_BASE <= len(shorter) < len(longer) - 3
    return is_initials or (is_much_shorter and longer.startswith(shorter))
