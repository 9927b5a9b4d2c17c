"""A gold thesaurus and synonym questions, drawn from WordNet.

Neither depends on the space that is tested, so all spaces are asked the same.
"""

from pathlib import Path
from random import Random

from firth._base._errors import InputError
from firth.evaluate._gold import Gold, Kind, NamedGold
from firth.read._wordnet import WordNet, WordNetEntry, read_wordnet

_ITEMS = 2000
_WRONG_CHOICES = 3
# The wrong choices are the first of this many random words that have no link to the stem.
_WORDS_DRAWN = 20
# Words that start with as many letters in common may be mere variants, like colour and color.
_SHARED_LETTERS = 4


def wordnet_golds(folder: Path | None, kind: Kind | None, encoding: str | None) -> list[NamedGold]:
    """Return both sets, or the one of this `kind`, from the WordNet in `folder` or else the installed one."""
    makers = {"thesaurus": _thesaurus, "choices": _questions}
    if kind and kind not in makers:
        raise InputError(f"WordNet gives a thesaurus and choices, not {kind}. Leave out --task.")
    wordnet = read_wordnet(folder, encoding)
    entries = _common_entries(wordnet)
    golds = []
    for task in [kind] if kind else makers:
        gold = makers[task](wordnet, entries)
        if not gold.words:
            raise InputError(f"This WordNet has too few synonyms to make wordnet-{task}.")
        golds.append(NamedGold(f"wordnet-{task}", gold))
    return golds


def _common_entries(wordnet: WordNet) -> list[WordNetEntry]:
    """Return the single words, not names, that occur in WordNet's tagged texts, if it records that."""
    entries = [
        entry
        for word in sorted(wordnet.entries)
        if word.isalpha() and len(word) > 2
        for entry in wordnet.entries[word]
        # A name has a capital in its synset.
        if entry.senses and word in wordnet.synsets[entry.senses[0]].words
    ]
    return [entry for entry in entries if entry.attested] or entries


def _thesaurus(wordnet: WordNet, entries: list[WordNetEntry]) -> Gold:
    """Draw headwords that have a single word among their synonyms. As Curran did, their senses are pooled."""
    headwords = sorted({entry.word for entry in entries})
    Random(0).shuffle(headwords)
    items = []
    for headword in headwords:
        synonyms = list(wordnet.synonyms(headword))
        if any(map(str.isalpha, synonyms)):
            items.append([headword, *synonyms])
    return Gold("thesaurus", items[:_ITEMS])


def _questions(wordnet: WordNet, entries: list[WordNetEntry]) -> Gold:
    """The answer shares the stem's commonest sense. Wrong choices have its part of speech, and no link to it."""
    words_by_pos: dict[str, list[str]] = {}
    for entry in entries:
        words_by_pos.setdefault(entry.pos, []).append(entry.word)
    common = {(entry.word, entry.pos) for entry in entries}

    random = Random(0)
    items = []
    for stem in random.sample(entries, len(entries)):
        answers = [
            word
            for word in wordnet.synsets[stem.senses[0]].words
            if (word, stem.pos) in common and word[:_SHARED_LETTERS] != stem.word[:_SHARED_LETTERS]
        ]
        if not answers:
            continue
        linked = _linked_words(wordnet, stem.word)
        pool = words_by_pos[stem.pos]
        unlinked = [word for word in random.sample(pool, min(len(pool), _WORDS_DRAWN)) if word not in linked]
        if len(unlinked) >= _WRONG_CHOICES:
            items.append([stem.word, random.choice(answers), *unlinked[:_WRONG_CHOICES]])
        if len(items) == _ITEMS:
            break
    return Gold("choices", items)


def _linked_words(wordnet: WordNet, word: str) -> set[str]:
    """Return the words of this word's senses, and of all that those point to."""
    senses = wordnet.senses(word)
    targets = [wordnet.synsets.get(pointer.target) for sense in senses for pointer in sense.pointers]
    return {other.lower() for synset in (*senses, *targets) if synset for other in synset.words}
