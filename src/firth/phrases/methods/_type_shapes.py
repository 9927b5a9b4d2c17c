"""What a word's pregroup type says of its meaning: what it gives, what it modifies, and which nouns a verb takes.

A *place* is the number of a simple type within the word's type.
"""

from dataclasses import dataclass

from firth.phrases.grammar._derivation import Reading
from firth.phrases.grammar._types import LEFT, RIGHT, SimpleType, Type, adjoint
from firth.phrases.syntax._tree import FUNCTION_TAGS
from firth.text._english import CLOSED_CLASS_TAGS, key_of


@dataclass(frozen=True)
class TypeShape:
    """The places of a type, by what they do.

    - `result`: the run Y that the word gives. Its `main` output is the one that has no adjoints, or -1 if none does.
    - `modified`: for each Yʳ or Yˡ beside it, the place that mirrors each of the result's.

    So an adjective, n·nˡ, modifies one Y; a conjunction, nʳ·n·nˡ, modifies two; and a verb, nʳ·s, modifies none.
    """

    main: int
    result: list[int]
    modified: list[list[int]]

    @classmethod
    def of(cls, word_type: Type) -> "TypeShape":
        """Return the shape with the widest Y such that the type holds Yʳ·Y or Y·Yˡ, or else with Y a lone output."""
        outputs = _possible_main_outputs(word_type)
        if not outputs:
            return cls(main=-1, result=[], modified=[])
        featureless = tuple(SimpleType(simple.family, simple.order) for simple in word_type)
        for size in range(len(word_type) // 2, 0, -1):
            for main in outputs:
                for start in range(max(0, main - size + 1), min(main, len(word_type) - size) + 1):
                    modified = _mirrors(featureless, start, start + size)
                    if modified:
                        return cls(main, list(range(start, start + size)), modified)
        return cls(main=outputs[0], result=[outputs[0]], modified=[])


def _possible_main_outputs(word_type: Type) -> list[int]:
    """Return the places that have no adjoints: any sentences, and then the others that come before the first."""
    plain = [place for place, simple in enumerate(word_type) if simple.order == 0]
    sentences = [place for place in plain if word_type[place].is_sentence]
    if not sentences:
        return plain
    return sentences + [place for place in plain if place < sentences[0]]


def _mirrors(word_type: Type, start: int, end: int) -> list[list[int]]:
    """Return the places, last to first, of Yʳ just before and of Yˡ just after the run Y from `start` up to `end`."""
    run = word_type[start:end]
    size = end - start
    mirrors = []
    for mirror_start, side in ((start - size, RIGHT), (end, LEFT)):
        if mirror_start >= 0 and word_type[mirror_start : mirror_start + size] == adjoint(run, side):
            mirrors.append(list(reversed(range(mirror_start, mirror_start + size))))
    return mirrors


def is_content(reading: Reading) -> bool:
    """Return whether it is a content word: by its tag or, if it has none, by the list of English function words."""
    if reading.tag:
        return reading.tag not in FUNCTION_TAGS
    return key_of(reading.word) not in CLOSED_CLASS_TAGS


def is_conjunction(reading: Reading) -> bool:
    """Return whether it is a word such as *and*: by its tag or, if it has none, by the English list."""
    if reading.tag:
        return reading.tag == "CCONJ"
    return "CCONJ" in CLOSED_CLASS_TAGS.get(key_of(reading.word), ())


def verb_roles(reading: Reading) -> dict[int, str]:
    """Return the places at which a verb takes its `agent` and its `patient`. Any other word has none."""
    sentences = [place for place, simple in enumerate(reading.type) if simple.is_sentence and simple.order == 0]
    if len(sentences) != 1:
        return {}
    if reading.tag == "VERB":
        return _roles_by_parse(reading)
    if not reading.tag and is_content(reading):
        return _roles_by_order(reading.type, sentences[0])
    return {}


def _roles_by_parse(reading: Reading) -> dict[int, str]:
    place_of_role = {
        role: place for place, role in enumerate(reading.roles) if role and not reading.type[place].is_sentence
    }
    return {place: role for role, place in place_of_role.items() if reading.type[place].is_input}


def _roles_by_order(word_type: Type, sentence_place: int) -> dict[int, str]:
    """Return the roles if the first noun in the sentence is the agent, and the last is the patient."""
    nouns = [place for place, simple in enumerate(word_type) if not simple.is_sentence]
    # On each side of the verb, the outermost simple type takes the nearest noun.
    before = [place for place in reversed(nouns) if place < sentence_place and word_type[place].order == RIGHT]
    after = [place for place in reversed(nouns) if place > sentence_place and word_type[place].order == LEFT]
    in_sentence_order = before + after
    if len(in_sentence_order) < 2:
        return dict.fromkeys(in_sentence_order, "agent" if before else "patient")
    return {in_sentence_order[0]: "agent", in_sentence_order[-1]: "patient"}
