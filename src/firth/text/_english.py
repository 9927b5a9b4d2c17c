"""The closed classes and irregular forms of English, for text that no parser has seen."""

import re

_BE = "am is are was were be been being 'm 're"
_HAVE = "have has had having 've"
_MODALS = "can cannot could may might must shall should will would do does did 'll 'd"
_SUBJECTS = "i he she we they"
BE = frozenset(_BE.split())
MODALS = frozenset(_MODALS.split())
# What follows these is a verb.
OPENERS = MODALS | {*_SUBJECTS.split(), "who"}
ARTICLES = frozenset(["a", "an", "the", "his", "its", "their", "my", "our", "your"])
RELATIVES = frozenset(["who", "whom", "which", "that"])
NEGATIONS = frozenset(["no", "not", "never", "nobody", "none", "nothing", "without", "cannot", "neither", "nor"])

# Universal tags, with REL for a relative pronoun and TO for the infinitive's.
_CLOSED_CLASSES = {
    "DET": "a an the his her its their my our your this that these those no some any each every all both another",
    "PRON": f"""{_SUBJECTS} you it me him her us them this that these those there what someone somebody something anyone
    anybody anything everyone everybody everything nobody nothing none itself himself herself themselves myself
    yourself ourselves one some all both""",
    "REL": " ".join(sorted(RELATIVES)),
    "ADP": """about above across after against along among around as at before behind below beneath beside between
    beyond by despite down during for from in inside into like near of off on onto out outside over past per since than
    through throughout to toward towards under unlike until up upon via with within without""",
    "AUX": f"{_BE} {_HAVE} {_MODALS}",
    "VERB": "have has had having do does did like",
    "CCONJ": "and or but nor",
    "SCONJ": "that because if when while although though whether unless where whereas",
    "TO": "to",
    "PART": "'s",
    "ADV": """not n't never also very too so then here now just only often always still already again soon even quite
    rather almost together away ever how why however thus more most less sometimes later once perhaps""",
    "NUM": "one two three four five six seven eight nine ten twenty hundred thousand million many several few",
}

# Between commas: a base form, then its irregular forms. Where there are two, the past comes before the participle.
_VERBS = """arise arose arisen, bear borne, beat beaten, become became, begin began begun, bend bent, bite bit bitten,
bleed bled, blow blew blown, break broke broken, breed bred, bring brought, build built, burn burnt, buy bought, catch
caught, choose chose chosen, cling clung, come came, creep crept, deal dealt, die dying, dig dug, do does did done, draw
drew drawn, drink drank drunk, drive drove driven, eat ate eaten, fall fell fallen, feed fed, feel felt, fight fought,
find found, flee fled, fly flew flown, forbid forbade forbidden, forget forgot forgotten, forgive forgave forgiven,
freeze froze frozen, get got gotten, give gave given, go goes went gone, grow grew grown, hang hung, have has had, hear
heard, hide hid hidden, hold held, keep kept, kneel knelt, know knew known, lay laid, lead led, leap leapt,
leave left, lend lent, lie lain lying, light lit, lose lost, make made, mean meant, meet met, pay paid, ride rode
ridden, ring rang rung, rise rose risen, run ran, say said, see saw seen, seek sought, sell sold, send sent, shake shook
shaken, shine shone, shoot shot, show shown, shrink shrank shrunk, sing sang sung, sink sank sunk, sit sat, sleep slept,
slide slid, speak spoke spoken, spell spelt, spend spent, spin spun, spring sprang sprung, stand stood, steal stole
stolen, stick stuck, sting stung, strike struck, swear swore sworn, sweep swept, swim swam swum, swing swung, take took
taken, teach taught, tear tore torn, tell told, think thought, throw threw thrown, understand understood, wake woke
woken, wear wore worn, weave wove woven, weep wept, win won, withdraw withdrew withdrawn, write wrote written"""
_NOUNS = "child children, foot feet, goose geese, man men, mouse mice, person people, tooth teeth, woman women"


def _tags_by_word() -> dict[str, list[str]]:
    tags: dict[str, list[str]] = {}
    for tag, words in _CLOSED_CLASSES.items():
        for word in words.split():
            tags.setdefault(word, []).append(tag)
    return tags


def _paradigms(listed: str) -> list[list[str]]:
    return [entry.split() for entry in listed.split(",")]


# The tags that each closed-class word can have.
CLOSED_CLASS_TAGS = _tags_by_word()
# The base of each irregular form.
VERB_BASES = {form: base for base, *forms in _paradigms(_VERBS) for form in forms}
NOUN_BASES = {form: base for base, *forms in _paradigms(_NOUNS) for form in forms}

# Past forms that are not participles too.
_PAST_ONLY = {forms[1] for forms in _paradigms(_VERBS) if len(forms) == 3} - {"bit", "got"}
_PAST_ONLY |= {"became", "came", "did", "ran", "went"}
# Verbs whose participle is their base form.
_UNCHANGED = frozenset("beat cast cut hit hurt let put read run set shut split spread".split())  # noqa: SIM905

_CONTRACTION = re.compile(r"(?i)(.+?)(n't|'s|'m|'re|'ve|'ll|'d)")
_IN_FULL = {"n't": "not", "'m": "am", "'re": "are", "'ve": "have", "'ll": "will", "'d": "would"}
_BEFORE_NOT = {"ca": "can", "wo": "will", "sha": "shall", "ai": "is"}


def is_participle(word: str) -> bool:
    """Return whether a verb's form can follow *was* in a passive."""
    is_irregular = word in VERB_BASES and word not in _PAST_ONLY and not word.endswith(("s", "ing"))
    return word.endswith("ed") or word in _UNCHANGED or is_irregular


def is_negation(word: str) -> bool:
    """Return whether a lower-case word negates, as *never* and *n't* do."""
    return word in NEGATIONS or word == "n't"


def in_full(word: str) -> list[str]:
    """Return the words that a contraction stands for, or else just the word.

    *Doesn't* is *does not*, *she's* is *she is*, and a possessive's ending stands alone.
    """
    match = _CONTRACTION.fullmatch(word.replace("’", "'"))
    if not match:
        return [word]
    host = match[1]
    ending = match[2].lower()
    if ending == "'s":
        is_verb = host.lower() in CLOSED_CLASS_TAGS and not host.lower().endswith(("one", "body"))
        return [host, "is" if is_verb else ending]
    if ending == "n't":
        host = _BEFORE_NOT.get(host.lower(), host)
    return [host, _IN_FULL[ending]]


def key_of(word: str) -> str:
    """Return a word as the lists here spell it: in lower case, with a straight apostrophe."""
    return word.lower().replace("’", "'")
