"""Made-up text that has the words and phrases which the docs' examples ask about."""

import random
import re

WORDS = {
    "instrument": "violin cello flute oboe viola piano",
    "composer": "Mozart Beethoven Chopin Liszt Haydn Schubert",
    "city": "Paris Rome Vienna Bonn Warsaw",
    "fish": "trout salmon herring pike",
    "tree": "oak beech birch elm",
    "food": "apple orange bread cheese",
    "animal": "dog cat fox horse",
    "person": "man child woman king queen mason potter",
    "praise": "good nice excellent superb",
    "blame": "bad nasty poor dreadful",
    "harm": "smoking radiation asbestos soot",
    "illness": "cancer asthma fever",
    "contest": "battle war race match",
    "money": "money credit loans cash",
    "quality": "old new small large quiet famous distant narrow busy plain early grey heavy bright rare common",
    "time": "today yesterday often seldom again once twice lately sometimes always soon later",
}

# In a template, `{class}` stands for any of that class's `WORDS`.
TOPICS = {
    "music": [
        "The {person} played the {instrument} in a {quality} string quartet {time}.",
        "{composer} wrote a {praise} sonata for the {instrument}.",
        "{composer} was born in {city}.",
        "They admired instruments such as the {instrument} and the {instrument}.",
        "There are {quality} reasons why their {instrument} sounds {blame}.",
    ],
    "nature": [
        "The boat drifted to the {quality} bank of the river {time}.",
        "They fished for {fish} from the muddy bank.",
        "A {quality} crane nests in the {tree} by the river.",
        "Trees such as {tree} and {tree} grow there.",
        "The {animal} chases the {animal} {time}.",
        "The {quality} dog bites the {person} and barks.",
        "The {person} chased the {animal} from their house.",
    ],
    "trade": [
        "The {quality} bank lends {money} to the {person} {time}.",
        "The steel crane lifts {quality} cargo at the port.",
        "The mason works with stone, and the potter works with clay.",
        "Red tape delays the {quality} office, and they're {blame} at it.",
        "They sold their {quality} house for {money} {time}.",
        "Paris is the capital of France, and Rome is the capital of Italy.",
    ],
    "life": [
        "The {person} will eat the {praise} {food} {time}.",
        "The {animal} will devour the {blame} {food}.",
        "They drink red wine with {food}, and they're {praise} {time}.",
        "Doctors say that {harm} causes {illness} {time}.",
        "It seems that {harm} produces {illness} {time}.",
        "The {person} will win the {contest} {time}, and soldiers win battle after battle.",
        "Orwell wrote Animal Farm {time}.",
    ],
}

_EARLY = "{quality} {person} {food} {word} {money} {contest} {time}."
_LATE = "{quality} {harm} {animal} {word} {illness} {instrument} {time}."

_FAULTS = {
    "printer": "The {quality} printer {jams} after the update {time}. A paper jam stops the {quality} print job.",
    "toner": "There is no toner {time}, and the {quality} cartridge {jams} {time}.",
    "account": "I forgot my {password} {time}. Please reset the {password} of my {quality} account.",
    "payment": "The {quality} exchange rate was {blame} {time}, so I want a {refund} of my {money}.",
}
_FAULT_WORDS = {"jams": "jams sticks", "password": "password passcode", "refund": "refund repayment"}

# Each word is `form/part of speech/head/relation`, and heads count from 1.
_PARSE = "{person}/NOUN/2/nsubj {verb}/VERB/0/root {thing}/NOUN/2/obj {preposition}/ADP/5/case {contest}/NOUN/2/obl"
_OBJECTS = {"write": "letters books songs", "read": "letters books news", "drink": "tea wine milk"}


def filled(template, chance, **more_words):
    """Return a template with a random word in each of its slots."""
    words = WORDS | more_words
    return re.sub(r"\{(\w+)\}", lambda slot: chance.choice(words[slot[1]].split()), template)


def sentences(topic, count, chance):
    return [filled(chance.choice(TOPICS[topic]), chance) for _ in range(count)]


def articles():
    """Return an encyclopedia's records, each on one topic. The last is a reprint of the first."""
    chance = random.Random(0)
    records = []
    for number, topic in enumerate(list(TOPICS) * 15):
        text = " ".join(sentences(topic, 20, chance))
        records.append(
            {"id": f"a{number}", "title": f"On {topic}", "text": text, "topic": topic, "year": 1870 + number}
        )
    return [*records, records[0] | {"id": "reprint"}]


def speeches():
    """Return a record for each year from 1945 to 2006. The uses of *coverage* and *mass* change in 1975.

    The words are in no sensible order, since a sentence that recurs would be passed over as a reprint.
    """
    chance = random.Random(0)
    vocabulary = " ".join(WORDS.values()).split()
    records = []
    for year in range(1945, 2007):
        template = _EARLY if year < 1975 else _LATE
        lines = [filled(template, chance, word=word) for word in ("coverage", "mass") * 2]
        lines += [" ".join(chance.sample(vocabulary, 10)) + "." for _ in range(10)]
        chance.shuffle(lines)
        records.append({"id": str(year), "text": " ".join(lines), "year": year})
    return records


def tickets():
    """Return the records of a help desk."""
    chance = random.Random(0)
    records = []
    for number, product in enumerate(list(_FAULTS) * 40):
        body = filled(_FAULTS[product], chance, **_FAULT_WORDS)
        opened = f"2024-{1 + number % 12:02}-15"
        records.append({"ticket": f"t{number}", "subject": product, "body": body, "product": product, "opened": opened})
    return records


def treebank():
    """Return sentences such as *king write letters during war*, as CoNLL-U."""
    chance = random.Random(0)
    lines = []
    for verb in list(_OBJECTS) * 60:
        sentence = filled(_PARSE, chance, verb=verb, thing=_OBJECTS[verb], preposition="during after")
        for number, word in enumerate(sentence.split(), 1):
            form, part_of_speech, head, relation = word.split("/")
            lines.append(f"{number}\t{form}\t{form}\t{part_of_speech}\t_\t_\t{head}\t{relation}\t_\t_")
        lines.append("")
    return "\n".join(lines) + "\n"
