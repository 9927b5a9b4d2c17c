"""The applications of words on all of Wikipedia's three parts, each beside a plain baseline."""

import csv
import logging
import os
import random
import re
import shutil
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

import numpy as np
import Stemmer
from common import DATA, main, stopwatch, table
from sklearn.cluster import KMeans

import firth
from firth import words
from firth.phrases.syntax._annotations import treebank

SEEDS = {
    "positive": "good nice excellent positive fortunate correct superior",
    "negative": "bad nasty poor negative unfortunate wrong inferior",
}
CONFUSED = """their,there,they're than,then its,it's affect,effect accept,except principal,principle weather,whether
peace,piece quiet,quite site,sight,cite passed,past lead,led"""
PSEUDO_WORDS = """violin:oxygen banana:senate harbour:novel virus:cathedral football:algebra tank:poet desert:opera
wine:satellite""".split()  # noqa: SIM905


@cache
def wiki(work):
    """FIRTH_STORE may name a store of the three parts that is built already."""
    if "FIRTH_STORE" in os.environ:
        return firth.Corpus.open(shutil.copytree(os.environ["FIRTH_STORE"], work / "wiki.firth"))
    return firth.Corpus.build(work / "wiki.firth", sorted((DATA / "corpora" / "wiki").glob("part*/*.xz")))


def rows(path):
    with (DATA / path).open(encoding="utf-8") as file:
        return list(csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE))[1:]


def purity(clusters, classes):
    """A word with no cluster counts as wrong."""
    counts = defaultdict(Counter)
    for word, own in clusters.items():
        counts[own][classes[word]] += own is not None
    return sum(max(own.values()) for own in counts.values()) / len(classes)


def cluster(work):
    """Where a word has several clusters, its strongest counts."""
    corpus = wiki(work)
    results = defaultdict(list)
    for name in ("ap", "bless"):
        classes = dict(rows(f"words/categories_{name}.tsv"))
        count = len(set(classes.values()))
        for method in ("spectral", "soft", "average", "complete", "single", "committee"):
            found = words.cluster(corpus, classes, None if method == "committee" else count, method=method)
            best = {row.word: row.cluster for row in sorted(found, key=lambda row: row.membership or 0)}
            results[method] += [purity(best, classes), len(set(best.values()) - {None})]
        space = corpus.space()
        known = [word for word in classes if word in space]
        vectors = np.array([space.vector(word) / np.linalg.norm(space.vector(word)) for word in known])
        plain = KMeans(count, n_init=10, random_state=0).fit_predict(vectors)
        results["k-means"] += [purity(dict(zip(known, plain, strict=True)), classes), count]
    table("Purity", ["", "AP", "clusters", "BLESS", "clusters"], [[name, *own] for name, own in results.items()])


def classify(work):
    """The seeds are Turney and Littman's, and are not scored."""
    corpus = wiki(work)
    seeds = {label: own.split() for label, own in SEEDS.items()}
    gold = {
        word: label for word, label in rows("words/polarity_huliu.tsv") if word not in " ".join(SEEDS.values()).split()
    }
    found = [row for row in words.classify(corpus, seeds, gold) if row.label]
    surest = sorted(found, key=lambda row: -row.probability)[: len(found) // 2]
    majority = Counter(gold[row.word] for row in found).most_common(1)[0][1] / len(found)
    marks = [np.mean([row.label == gold[row.word] for row in own]) for own in (found, surest)]
    table(
        "Hu and Liu",
        ["coverage", "accuracy", "of the surer half", "majority"],
        [[len(found) / len(gold), *marks, majority]],
    )


def senses(work):
    """Two words are made one in the text of part 1. The tagger learns from 20 of its uses, and tags the others."""
    pairs = {word: pair for pair in PSEUDO_WORDS for word in pair.split(":")}
    pattern = re.compile(rf"(?i)\b({'|'.join(pairs)})\b")
    truth = defaultdict(list)
    texts = []

    def merged(text):
        return pattern.sub(lambda match: pairs[match[0].lower()].replace(":", ""), text)

    for document in firth.read.Files(DATA / "corpora" / "wiki" / "part1"):
        text = document.fields["text"]
        texts.append(merged(text))
        for match in pattern.finditer(text):
            left = text[max(0, match.start() - 200) : match.start()]
            right = text[match.end() : match.end() + 200]
            line = f"{pattern.sub('', left)}{merged(match[0])}{merged(right)}"
            truth[merged(match[0])].append((line, match[0].lower()))
    corpus = firth.Corpus.build(work / "pseudo.firth", texts=texts)
    marks = []
    for word, uses in truth.items():
        random.Random(0).shuffle(uses)
        lines, gold = zip(*uses[20:], strict=True)
        words.senses(corpus, word, 2, save="found")
        words.train_senses(corpus, "taught", word, [*uses[:20], *{s: (line, s) for line, s in uses}.values()])
        found, taught = ([row.sense for row in words.disambiguate(corpus, name, lines)] for name in ("found", "taught"))
        same = np.mean([(sense == "1") == (own == gold[0]) for sense, own in zip(found, gold, strict=True)])
        marks.append([max(same, 1 - same), np.mean(np.array(taught) == gold), max(Counter(gold).values()) / len(gold)])
    table("Pseudo-words, accuracy", ["two senses found", "taught", "majority"], [list(np.mean(marks, axis=0))])


def spell(work):
    """Learned from part 1, and tried on a shard of part 2."""
    corpus = firth.Corpus.build(work / "part1.firth", DATA / "corpora" / "wiki" / "part1", space=False)
    texts = [own.fields["text"] for own in firth.read.Files(DATA / "corpora/wiki/part2/0.jsonl.xz")]
    marks = []
    for confused in (own.split(",") for own in CONFUSED.split()):
        commonest = max(corpus.frequency(confused), key=lambda row: row.frequency).word
        found = words.spell(corpus, confused, texts)
        marks.append(
            [
                len(found),
                np.mean([not r.is_change for r in found]),
                np.mean([r.found.lower() == commonest for r in found]),
            ]
        )
    results = [
        ["mean of the sets", *np.mean(marks, axis=0)[1:]],
        ["lowest", *np.min(marks, axis=0)[1:]],
        ["their, there, they're", *marks[0][1:]],
    ]
    table(f"{len(marks)} confusion sets, accuracy", ["", "spell", "majority"], results)


def expand(work):
    """Three seeds from each class. The class's other words are sought among the first 1,000 of the whole vocabulary."""
    corpus = wiki(work)
    results = []

    def precision(found, wanted):
        ranks = [rank for rank, word in enumerate(found, 1) if word in wanted]
        return sum(n / rank for n, rank in enumerate(ranks, 1)) / len(wanted)

    for name in ("ap", "bless"):
        entries = [(word, label) for word, label in rows(f"words/categories_{name}.tsv") if word in corpus.space()]
        classes = defaultdict(list)
        marks = []
        chance = random.Random(0)
        for word, label in entries:
            classes[label].append(word)
        for own in (own for own in classes.values() if len(own) > 4 for _ in range(3)):
            seeds = chance.sample(own, 3)
            wanted = set(own) - set(seeds)
            found = [row.word for row in words.expand(corpus, seeds, 1000)]
            plain = ([row.item for row in corpus.space().similar(query, 1000)] for query in (seeds, seeds[0]))
            marks.append([precision(ranking, wanted) for ranking in (found, *plain)])
        placed = words.place(corpus, entries, [word for word, _ in entries])
        results.append([name, *np.mean(marks, axis=0), np.mean([(row.word, row.label) in entries for row in placed])])
    table("Mean average precision", ["", "expand", "sum of the seeds", "one seed", "placed rightly"], results)


def roles(work):
    """Nouns that are agents or patients: learned from EWT and tried on PUD."""

    def examples(name):
        clauses = (c for _, tree in treebank(DATA / "treebanks" / name) for c in tree.clauses())
        sides = ((c.verb, node, role) for c in clauses for node, role in ((c.agent, "agent"), (c.patient, "patient")))
        return [(verb.word, node.word, role) for verb, node, role in sides if node and node.tag in ("NOUN", "PROPN")]

    train = examples("en_ewt-ud-dev.conllu.gz")
    test = examples("en_pud-ud-test.conllu.gz")
    usual = Counter(role for *_, role in train).most_common(1)[0][0]
    found = words.roles(wiki(work), train, [own[:2] for own in test])
    marks = [[(row.role or usual) == role, usual == role] for row, (*_, role) in zip(found, test, strict=True)]
    table(f"{len(test)} arguments, accuracy", ["roles", "majority"], [list(np.mean(marks, axis=0))])


def suggest(work):
    """Papers that are cited together. The task is to find what a held-out fifth of the papers cite together."""
    links = [(target, source) for source, target, _ in rows("retrieval/cacm/links.tsv")]
    log = [link for link in links if int(link[1]) % 5]
    together = defaultdict(set)
    for (a, citing), (b, other) in ((x, y) for x in links if not int(x[1]) % 5 for y in links):
        together[a] |= {b} if citing == other and a != b else set()
    counts = Counter(item for item, _ in log)
    suggested = defaultdict(set)
    for row in words.suggest(log):
        suggested[row.item].add(row.suggestion)
    asked = {a: own for a, own in together.items() if own and a in counts}
    popular = {a for a, _ in counts.most_common(10)}
    marks = [
        np.mean([len(own & found(a)) / len(own) for a, own in asked.items()])
        for found in (suggested.__getitem__, lambda a: popular)
    ]
    table(f"CACM, recall at 10 for {len(asked)} papers", ["suggest", "the most cited"], [marks])


def synonyms(work):
    """On part 1. The plain method is the pairs of words with the highest cosine, less the forms of one word."""
    from firth.contexts._count import term_of, text_of
    from firth.corpus._lexicon import CorpusLexicon
    from firth.read._wordnet import read_wordnet
    from firth.words._synonyms._kinds import OPPOSITE, CandidateKinds

    corpus = firth.Corpus.build(work / "synonyms.firth", DATA / "corpora" / "wiki" / "part1")
    senses = defaultdict(set)
    stem = Stemmer.Stemmer("en").stemWords
    for number, synset in enumerate(read_wordnet().synsets.values()):
        for lemma in synset.words:
            senses[tuple(stem(re.split("[_ -]", lemma.lower())))].add(number)
    seconds, found = stopwatch(words.synonyms, corpus, k=1000)
    plain = corpus.space().thesaurus(5, items=corpus.space().items[:20_000])
    plain = {frozenset((row.item, row.neighbour)): row.similarity for row in plain}
    plain = [pair for pair in sorted(plain, key=plain.get, reverse=True) if len(set(stem(list(pair)))) == 2]
    shares = []
    for pairs in ([(row.term, row.synonym) for row in found], [p for p in plain if "".join(p).isalpha()][:1000]):
        shares.append(np.mean([bool(set.intersection(*(senses[tuple(stem(w.split()))] for w in p))) for p in pairs]))
    table("Of 1,000 candidates, synonyms in WordNet", ["firth", "highest cosines", "s"], [[*shares, seconds]])

    lexicon = CorpusLexicon(corpus.store.index(), firth.Terms())
    flagged = defaultdict(list)
    text = text_of(lexicon, firth.Recipe())
    kinds = CandidateKinds(text)
    for a, b, relation, _, split in rows("relations/antonym_synonym.tsv"):
        if split == "test" and None not in (terms := [term_of(word, lexicon, text) for word in (a, b)]):
            is_near = b in [row.item for row in corpus.space().similar(a)]
            for group in ["all", *["neighbours"] * is_near]:
                flagged[group, relation].append(kinds.of(*terms) == OPPOSITE)
    table("Flagged as opposite", ["pairs", "", "n", "share"], [[*k, len(v), np.mean(v)] for k, v in flagged.items()])


def senseval(work):
    """SENSEVAL names the folder corpora/senseval of NLTK's data. A random fifth of each set is held out."""
    results = []
    for word in ("hard", "interest", "line", "serve"):
        text = (Path(os.environ["SENSEVAL"]) / f"{word}.pos").read_text("latin-1")
        tagged = []
        for sense, body in re.findall(r'senseid="([^"]+)".*?<context>(.*?)</context>', text, re.DOTALL):
            # Only one form is tagged at a time, so the marked use takes that form, and any other is left out.
            tokens = re.findall(r"(<head>)?\s*<wf[^>]*>([^<]*)</wf>", body)
            tagged.append((" ".join(word if head else t for head, t in tokens if head or t.lower() != word), sense))
        random.Random(0).shuffle(tagged)
        test = tagged[: len(tagged) // 5]
        train = tagged[len(tagged) // 5 :]
        words.train_senses(wiki(work), word, word, train)
        found = words.disambiguate(wiki(work), word, [text for text, _ in test])
        commonest = Counter(sense for _, sense in train).most_common(1)[0][0]
        right = np.mean(
            [(row.sense == sense, commonest == sense) for row, (_, sense) in zip(found, test, strict=True)], 0
        )
        results.append([word, len(test), *right])
    table("Senseval", ["word", "uses", "accuracy", "majority"], results)


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    main([cluster, classify, senses, spell, expand, roles, suggest, synonyms, *[senseval] * ("SENSEVAL" in os.environ)])
