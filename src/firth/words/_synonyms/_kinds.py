"""What else two similar terms may be: opposites, spellings of one word, or members of one list."""

from collections import Counter
from difflib import SequenceMatcher

import numpy as np

from firth._base._arrays import Array
from firth.contexts._text import TermText
from firth.corpus._analyser import places_in
from firth.text._scan import PUNCTUATION, SPACE
from firth.text._terms import TermMap, Terms

KINDS = OPPOSITE, LISTED, SPELLED, ABBREVIATION = "opposite", "listed together", "spelled alike", "abbreviation"
_NEARBY = 4

_NEGATIONS = ("un", "non", "dis", "de", "in", "im", "il", "ir", "anti", "mis", "counter")
_SWAPPED_STARTS = """in/out in/ex im/ex in/de en/de en/dis up/down over/under pre/post min/max micro/macro hyper/hypo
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
    sides = [[side.split(",") for side in entry.split("/")] for entry in table.split()]
    return [pair for left, right in sides for a in left for b in right for pair in ((a, b), (b, a))]


class CandidateKinds:
    def __init__(self, text: TermText) -> None:
        self.text, self.is_english = text, text.index.language == "en"
        self._stems = TermMap(Terms(), "en").stems
        self.opposites = {(self.stem(a), self.stem(b)) for a, b in _opposed(_ENGLISH)}
        self.starts = _opposed(_SWAPPED_STARTS)

    def stem(self, word: str) -> str:
        return self._stems([word])[0]

    def of(self, a: int, b: int) -> str | None:
        first, second = sorted((self.text.stream.labels[term].lower() for term in (a, b)), key=len)
        frames = self._frames(a, b) + self._frames(b, a)
        least = min(self.text.stream.frequencies[[a, b]])
        # Lin, Zhao, Qin and Zhou: opposites stand in "from X to Y" and "either X or Y".
        if self.is_english and (self._look_opposed(first, second) or frames["contrast"] >= max(2, 0.002 * least)):
            return OPPOSITE
        joined = first.replace(" ", ""), second.replace(" ", "")
        if joined[0] == joined[1] or SequenceMatcher(None, *joined).ratio() >= 0.84:
            return SPELLED
        if " " in second and first == "".join(word[0] for word in second.split()):
            return ABBREVIATION
        if len(first) >= 3 and len(second) > len(first) + 3 and second.startswith(first):
            return ABBREVIATION
        return LISTED if frames["list"] >= max(2, 0.01 * least) else None

    def share_together(self, a: int, b: int) -> float:
        """Of the rarer term's uses, those with the other nearby. Terms that stand for each other seldom meet."""
        rarer, other = sorted(map(self.text.positions, (a, b)), key=len)
        after, text = other.searchsorted(rarer), self.text
        beside = other.take([after - 1, after], mode="clip")
        is_same_document = text.documents_of(text.tokens[beside]) == text.documents_of(text.tokens[rarer])
        return float((is_same_document & (np.abs(beside - rarer) <= _NEARBY)).any(axis=0).mean())

    def _look_opposed(self, first: str, second: str) -> bool:
        words = first.split(), second.split()
        if len(words[0]) == len(words[1]) > 1:
            pairs = [sorted(pair, key=len) for pair in zip(*words, strict=True) if pair[0] != pair[1]]
            return sum(self._look_opposed(*pair) for pair in pairs) % 2 == 1
        a, b = first.replace(" ", ""), second.replace(" ", "")
        swapped = [new + a[len(old) :] for old, new in self.starts if a.startswith(old) and len(a) > len(old) + 2]
        swapped += [a[: -len(old)] + new for old, new in self.starts if a.endswith(old) and len(a) > len(old) + 2]
        swapped += [a.replace("ful", "less")] * a.endswith("ful")
        negated = [negation + a for negation in (*_NEGATIONS, "not") if len(a) > 2]
        return self.stem(b) in map(self.stem, swapped + negated) or (self.stem(a), self.stem(b)) in self.opposites

    def _frames(self, a: int, b: int) -> Counter[str]:
        """How often `a` stands before `b` in a contrast, and in a list."""
        text, found = self.text, Counter[str]()
        ids, firsts, seconds = text.stream.ids, text.positions(a), text.positions(b)

        def has(positions: Array, *words: str) -> Array:
            return np.isin(ids.take(positions, mode="clip"), [text.terms.get(word, -1) for word in words])

        at = firsts[places_in(seconds, firsts + 2)[1]]
        at = at[text.breaks[at + 2] <= SPACE]
        found["contrast"] = int((has(at - 1, "from") & has(at + 1, "to")).sum())
        found["contrast"] += int((has(at - 1, "either", "neither", "whether") & has(at + 1, "or", "nor")).sum())
        beside = firsts[places_in(seconds, firsts + 1)[1]]
        found["list"] = int(has(at + 1, "and", "vs", "versus").sum() + (text.breaks[beside + 1] == PUNCTUATION).sum())
        return found
