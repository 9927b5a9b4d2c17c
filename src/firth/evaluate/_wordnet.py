"""A gold thesaurus and synonym questions, drawn from WordNet.

Neither depends on the space that is tested, so all spaces are asked the same.
"""

from pathlib import Path
from random import Random

from firth._base._errors import InputError
from firth.evaluate._gold import Gold, Kind
from firth.read._wordnet import WordNet, WordNetEntry, read_wordnet

ITEMS = 2000
_WRONG_CHOICES = 3
# Words that start with as many letters in common may be mere variants, like colour and color.
_SHARED_LETTERS = 4


def wordnet_golds(folder: Path | None, kind: Kind | None, encoding: str | None) -> list[tuple[str, Gold]]:
    makers = {"thesaurus": thesaurus, "choices": questions}
    if kind and kind not in makers:
        raise InputError(f"WordNet gives a thesaurus and choices, not {kind}. Leave out --task.")
    wordnet = read_wordnet(folder, encoding)
    entries = _common_entries(wordnet)
    golds = [(f"wordnet-{name}", make(wordnet, entries)) for name, make in makers.items() if kind in (None, name)]
    for name, gold in golds:
        if not gold.words:
            raise InputError(f"This WordNet has too few synonyms to make {name}.")
    return golds


def thesaurus(wordnet: WordNet, entries: list[WordNetEntry]) -> Gold:
    """As Curran did, the senses of a headword are pooled."""
    heads = sorted({entry.word for entry in entries})
    Random(0).shuffle(heads)
    items = ([head, *wordnet.synonyms(head)] for head in heads)
    return Gold("thesaurus", [item for item in items if any(map(str.isalpha, item[1:]))][:ITEMS])


def questions(wordnet: WordNet, entries: list[WordNetEntry]) -> Gold:
    """The answer shares the stem's commonest sense. Wrong choices have its part of speech, and no link to it."""
    random, items = Random(0), list[list[str]]()
    pools = {pos: [entry.word for entry in entries if entry.pos == pos] for pos in {entry.pos for entry in entries}}
    common = {(entry.word, entry.pos) for entry in entries}
    for stem in random.sample(entries, len(entries)):
        answers = [
            word
            for word in wordnet.synsets[stem.senses[0]].words
            if (word, stem.pos) in common and word[:_SHARED_LETTERS] != stem.word[:_SHARED_LETTERS]
        ]
        if not answers:
            continue
        near, pool = _near(wordnet, stem.word), pools[stem.pos]
        wrong = [word for word in random.sample(pool, min(len(pool), 20)) if word not in near][:_WRONG_CHOICES]
        if len(wrong) == _WRONG_CHOICES:
            items.append([stem.word, random.choice(answers), *wrong])
        if len(items) == ITEMS:
            break
    return Gold("choices", items)


def _common_entries(wordnet: WordNet) -> list[WordNetEntry]:
    """Single words, not names, that occur in WordNet's tagged texts, if it records that."""
    entries = [
        entry
        for word in sorted(wordnet.entries)
        if word.isalpha() and len(word) > 2
        for entry in wordnet.entries[word]
        if entry.senses and word in wordnet.synsets[entry.senses[0]].words
    ]
    return [entry for entry in entries if entry.attested] or entries


def _near(wordnet: WordNet, word: str) -> set[str]:
    """The words of its senses, and of all that they point to."""
    senses = wordnet.senses(word)
    linked = [wordnet.synsets.get(pointer.target) for sense in senses for pointer in sense.pointers]
    return {other.lower() for synset in (*senses, *linked) if synset for other in synset.words}
