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
from firth.contexts._count import term_of, text_of
from firth.corpus._lexicon import CorpusLexicon
from firth.phrases.syntax._annotations import treebank
from firth.read._wordnet import read_wordnet
from firth.words._synonyms._kinds import OPPOSITE, CandidateKinds

WIKI = DATA / "corpora" / "wiki"
CATEGORY_SETS = ["ap", "bless"]
POLARITY_SEEDS = {
    "positive": ["good", "nice", "excellent", "positive", "fortunate", "correct", "superior"],
    "negative": ["bad", "nasty", "poor", "negative", "unfortunate", "wrong", "inferior"],
}
CONFUSION_SETS = [
    ["their", "there", "they're"],
    ["than", "then"],
    ["its", "it's"],
    ["affect", "effect"],
    ["accept", "except"],
    ["principal", "principle"],
    ["weather", "whether"],
    ["peace", "piece"],
    ["quiet", "quite"],
    ["site", "sight", "cite"],
    ["passed", "past"],
    ["lead", "led"],
]
MERGED_PAIRS = [
    ("violin", "oxygen"),
    ("banana", "senate"),
    ("harbour", "novel"),
    ("virus", "cathedral"),
    ("football", "algebra"),
    ("tank", "poet"),
    ("desert", "opera"),
    ("wine", "satellite"),
]
CONTEXT_CHARACTERS = 200
TAUGHT_USES = 20
SEEDS_PER_CLASS = 3
DRAWS_PER_CLASS = 3
SMALLEST_CLASS = 5
CANDIDATES = 1000

stems_of = Stemmer.Stemmer("en").stemWords


@cache
def wiki(work):
    """Return the corpus of all three parts. FIRTH_STORE may name a store of them that is built already."""
    if "FIRTH_STORE" in os.environ:
        return firth.Corpus.open(shutil.copytree(os.environ["FIRTH_STORE"], work / "wiki.firth"))
    return firth.Corpus.build(work / "wiki.firth", sorted(WIKI.glob("part*/*.xz")))


def read_rows(path):
    """Return the rows of a gold set, without its header."""
    with (DATA / path).open(encoding="utf-8") as file:
        return list(csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE))[1:]


def commonest(labels):
    """Return the label that occurs most often."""
    return Counter(labels).most_common(1)[0][0]


def accuracy(guesses, gold):
    """Return the share of guesses that equal their gold labels."""
    return np.mean([guess == label for guess, label in zip(guesses, gold, strict=True)])


def majority_share(labels):
    """Return the accuracy of always guessing the commonest label."""
    return max(Counter(labels).values()) / len(labels)


def purity(cluster_of, class_of):
    """Return the share of words that are of their cluster's commonest class. A word with no cluster is wrong."""
    class_counts = defaultdict(Counter)
    for word, cluster_name in cluster_of.items():
        if cluster_name is not None:
            class_counts[cluster_name][class_of[word]] += 1
    return sum(max(counts.values()) for counts in class_counts.values()) / len(class_of)


def k_means(space, items, cluster_count):
    """Return a cluster for each of the items that the space has, by k-means on their unit vectors."""
    known = [item for item in items if item in space]
    vectors = np.array([space.vector(item) / np.linalg.norm(space.vector(item)) for item in known])
    clusters = KMeans(cluster_count, n_init=10, random_state=0).fit_predict(vectors)
    return dict(zip(known, clusters, strict=True))


def cluster(work):
    """Measure the purity of clusters of nouns. Where a word has several clusters, its strongest counts."""
    corpus = wiki(work)
    results = defaultdict(list)
    for name in CATEGORY_SETS:
        class_of = dict(read_rows(f"words/categories_{name}.tsv"))
        class_count = len(set(class_of.values()))
        for method in ("spectral", "soft", "average", "complete", "single", "committee"):
            asked_count = None if method == "committee" else class_count
            memberships = words.cluster(corpus, class_of, asked_count, method=method)
            weakest_first = sorted(memberships, key=lambda row: row.membership or 0)
            cluster_of = {row.word: row.cluster for row in weakest_first}
            cluster_count = len(set(cluster_of.values()) - {None})
            results[method] += [purity(cluster_of, class_of), cluster_count]
        baseline = k_means(corpus.space(), class_of, class_count)
        results["k-means"] += [purity(baseline, class_of), class_count]
    rows = [[method, *scores] for method, scores in results.items()]
    table("Purity", ["", "AP", "clusters", "BLESS", "clusters"], rows)


def classify(work):
    """Measure how well words are told positive from negative. The seeds, Turney and Littman's, are not scored."""
    seed_words = {word for seeds in POLARITY_SEEDS.values() for word in seeds}
    gold = {word: label for word, label in read_rows("words/polarity_huliu.tsv") if word not in seed_words}
    labelled = [row for row in words.classify(wiki(work), POLARITY_SEEDS, gold) if row.label]
    surer_half = sorted(labelled, key=lambda row: -row.probability)[: len(labelled) // 2]
    scores = {
        "coverage": len(labelled) / len(gold),
        "accuracy": np.mean([row.label == gold[row.word] for row in labelled]),
        "of the surer half": np.mean([row.label == gold[row.word] for row in surer_half]),
        "majority": majority_share([gold[row.word] for row in labelled]),
    }
    table("Hu and Liu", list(scores), [scores.values()])


def merge_pairs():
    """Make each of `MERGED_PAIRS` one pseudo-word, such as "violinoxygen", in the text of part 1.

    Returns the texts, and each pseudo-word's uses as pairs of a line and the word that was really there.
    """
    pseudo_word_of = {word: "".join(pair) for pair in MERGED_PAIRS for word in pair}
    pattern = re.compile(rf"(?i)\b({'|'.join(pseudo_word_of)})\b")

    def merged(text):
        return pattern.sub(lambda match: pseudo_word_of[match[0].lower()], text)

    texts = []
    uses = defaultdict(list)
    for document in firth.read.Files(WIKI / "part1"):
        text = document.fields["text"]
        texts.append(merged(text))
        for match in pattern.finditer(text):
            true_word = match[0].lower()
            pseudo_word = pseudo_word_of[true_word]
            left = text[max(0, match.start() - CONTEXT_CHARACTERS) : match.start()]
            right = text[match.end() : match.end() + CONTEXT_CHARACTERS]
            # Earlier uses are cut, so that this one is the line's first.
            line = pattern.sub("", left) + pseudo_word + merged(right)
            uses[pseudo_word].append((line, true_word))
    return texts, uses


def sense_scores(corpus, pseudo_word, uses):
    """Return the accuracy of two induced senses, of a tagger that is taught the first uses, and of the majority."""
    example_of_each_sense = {sense: (line, sense) for line, sense in uses}
    unseen = [use for use in uses[TAUGHT_USES:] if use not in example_of_each_sense.values()]
    lines = [line for line, _ in unseen]
    gold = [sense for _, sense in unseen]
    words.senses(corpus, pseudo_word, 2, save="induced")
    words.train_senses(corpus, "taught", pseudo_word, [*uses[:TAUGHT_USES], *example_of_each_sense.values()])
    induced = [row.sense for row in words.disambiguate(corpus, "induced", lines)]
    taught = [row.sense for row in words.disambiguate(corpus, "taught", lines)]
    # Induced senses are only numbered, so they are matched with the true ones in the better of the two ways.
    agreement = accuracy([sense == "1" for sense in induced], [sense == gold[0] for sense in gold])
    return [max(agreement, 1 - agreement), accuracy(taught, gold), majority_share(gold)]


def senses(work):
    """Measure how well the uses of two words are told apart after they have been made one word."""
    texts, uses_by_word = merge_pairs()
    corpus = firth.Corpus.build(work / "pseudo.firth", texts=texts)
    scores = []
    for pseudo_word, uses in uses_by_word.items():
        random.Random(0).shuffle(uses)
        scores.append(sense_scores(corpus, pseudo_word, uses))
    table("Pseudo-words, accuracy", ["two senses found", "taught", "majority"], [np.mean(scores, axis=0)])


def spell(work):
    """Measure the choice among words that are often confused. It is learned from part 1, and tried on part 2."""
    corpus = firth.Corpus.build(work / "part1.firth", WIKI / "part1", space=False)
    texts = [document.fields["text"] for document in firth.read.Files(WIKI / "part2" / "0.jsonl.xz")]
    scores = []
    for confused in CONFUSION_SETS:
        usual = max(corpus.frequency(confused), key=lambda row: row.frequency).word
        uses = words.spell(corpus, confused, texts)
        # The texts are taken to be spelled rightly, so any change is a mistake.
        unchanged = np.mean([not use.is_change for use in uses])
        majority = np.mean([use.found.lower() == usual for use in uses])
        scores.append([unchanged, majority])
    rows = [
        ["mean of the sets", *np.mean(scores, axis=0)],
        ["lowest", *np.min(scores, axis=0)],
        [", ".join(CONFUSION_SETS[0]), *scores[0]],
    ]
    table(f"{len(scores)} confusion sets, accuracy", ["", "spell", "majority"], rows)


def average_precision(ranking, wanted):
    """Return the mean of the precision at each wanted word's rank, which is 0 for one that is not ranked."""
    ranks = [rank for rank, word in enumerate(ranking, 1) if word in wanted]
    return sum(hits / rank for hits, rank in enumerate(ranks, 1)) / len(wanted)


def expansion_scores(corpus, seeds, wanted):
    """Return the average precision of `expand`, of the neighbours of the seeds' sum, and of those of one seed."""
    rankings = [
        [row.word for row in words.expand(corpus, seeds, CANDIDATES)],
        [row.item for row in corpus.space().similar(seeds, CANDIDATES)],
        [row.item for row in corpus.space().similar(seeds[0], CANDIDATES)],
    ]
    return [average_precision(ranking, wanted) for ranking in rankings]


def expand(work):
    """Measure how well a few seeds of a class find its other words among the whole vocabulary."""
    corpus = wiki(work)
    rows = []
    for name in CATEGORY_SETS:
        gold = read_rows(f"words/categories_{name}.tsv")
        entries = [(word, label) for word, label in gold if word in corpus.space()]
        classes = defaultdict(list)
        for word, label in entries:
            classes[label].append(word)
        chance = random.Random(0)
        scores = []
        for members in classes.values():
            if len(members) < SMALLEST_CLASS:
                continue
            for _ in range(DRAWS_PER_CLASS):
                seeds = chance.sample(members, SEEDS_PER_CLASS)
                scores.append(expansion_scores(corpus, seeds, wanted=set(members) - set(seeds)))
        placed = words.place(corpus, entries, [word for word, _ in entries])
        placed_rightly = np.mean([(row.word, row.label) in entries for row in placed])
        rows.append([name, *np.mean(scores, axis=0), placed_rightly])
    table("Mean average precision", ["", "expand", "sum of the seeds", "one seed", "placed rightly"], rows)


def role_examples(treebank_name):
    """Return the verb, the noun and the role of each agent or patient in a treebank that is a noun."""
    examples = []
    for _, tree in treebank(DATA / "treebanks" / treebank_name):
        for clause in tree.clauses():
            for node, role in [(clause.agent, "agent"), (clause.patient, "patient")]:
                if node and node.tag in ("NOUN", "PROPN"):
                    examples.append((clause.verb.word, node.word, role))
    return examples


def roles(work):
    """Measure how well a verb's agents are told from its patients. It is learned from EWT, and tried on PUD."""
    train = role_examples("en_ewt-ud-dev.conllu.gz")
    test = role_examples("en_pud-ud-test.conllu.gz")
    usual = commonest(role for _, _, role in train)
    gold = [role for _, _, role in test]
    answers = words.roles(wiki(work), train, [(verb, noun) for verb, noun, _ in test])
    guesses = [row.role or usual for row in answers]
    scores = [accuracy(guesses, gold), gold.count(usual) / len(gold)]
    table(f"{len(test)} arguments, accuracy", ["roles", "majority"], [scores])


def cited_together(citations):
    """Return, for each cited paper, the others that are cited beside it. A citation is (cited, citing)."""
    references = defaultdict(set)
    for cited, citing in citations:
        references[citing].add(cited)
    companions = defaultdict(set)
    for cited, citing in citations:
        companions[cited] |= references[citing] - {cited}
    return companions


def suggest(work):
    """Measure how well suggestions foresee which papers a held-out fifth of CACM's papers cite together."""
    citations = [(cited, citing) for citing, cited, _ in read_rows("retrieval/cacm/links.tsv")]
    train = [(cited, citing) for cited, citing in citations if int(citing) % 5 != 0]
    held_out = [(cited, citing) for cited, citing in citations if int(citing) % 5 == 0]
    times_cited = Counter(cited for cited, _ in train)
    gold = {paper: others for paper, others in cited_together(held_out).items() if others and paper in times_cited}

    suggested = defaultdict(set)
    for row in words.suggest(train):
        suggested[row.item].add(row.suggestion)
    most_cited = {paper for paper, _ in times_cited.most_common(10)}
    recall = np.mean([len(others & suggested[paper]) / len(others) for paper, others in gold.items()])
    baseline = np.mean([len(others & most_cited) / len(others) for others in gold.values()])
    table(f"CACM, recall at 10 for {len(gold)} papers", ["suggest", "the most cited"], [[recall, baseline]])


def synsets_by_stems():
    """Return the numbers of WordNet's synsets for each lemma, which is given as the tuple of its words' stems."""
    synsets = defaultdict(set)
    for number, synset in enumerate(read_wordnet().synsets.values()):
        for lemma in synset.words:
            stems = stems_of(re.split("[_ -]", lemma.lower()))
            synsets[tuple(stems)].add(number)
    return synsets


def synonym_share(pairs, synsets):
    """Return the share of pairs whose terms have a synset in common."""

    def synsets_of(term):
        return synsets[tuple(stems_of(term.split()))]

    return np.mean([bool(synsets_of(a) & synsets_of(b)) for a, b in pairs])


def closest_pairs(space):
    """Return the pairs of words with the highest cosines, less those that are forms of one word."""
    thesaurus = space.thesaurus(5, items=space.items[:20_000])
    cosines = {frozenset((row.item, row.neighbour)): row.similarity for row in thesaurus}
    ranked = sorted(cosines, key=cosines.get, reverse=True)
    pairs = [(a, b) for a, b in ranked if (a + b).isalpha() and stems_of([a]) != stems_of([b])]
    return pairs[:CANDIDATES]


def opposite_flags(corpus):
    """Return whether each test pair is flagged as opposite, by its group and its true relation."""
    lexicon = CorpusLexicon(corpus.store.index(), firth.Terms())
    text = text_of(lexicon, firth.Recipe())
    kinds = CandidateKinds(text)
    flags = defaultdict(list)
    for a, b, relation, _, split in read_rows("relations/antonym_synonym.tsv"):
        if split != "test":
            continue
        terms = [term_of(word, lexicon, text) for word in (a, b)]
        if None in terms:
            continue
        is_flagged = kinds.of(*terms) == OPPOSITE
        flags["all", relation].append(is_flagged)
        if b in [row.item for row in corpus.space().similar(a)]:
            flags["neighbours", relation].append(is_flagged)
    return flags


def synonyms(work):
    """Measure, on part 1, how many proposed synonyms WordNet has, and how well antonyms are flagged."""
    corpus = firth.Corpus.build(work / "synonyms.firth", WIKI / "part1")
    synsets = synsets_by_stems()
    seconds, proposed = stopwatch(words.synonyms, corpus, k=CANDIDATES)
    share = synonym_share([(row.term, row.synonym) for row in proposed], synsets)
    baseline = synonym_share(closest_pairs(corpus.space()), synsets)
    title = f"Of {CANDIDATES:,} candidates, synonyms in WordNet"
    table(title, ["firth", "highest cosines", "s"], [[share, baseline, seconds]])

    rows = [
        [group, relation, len(flags), np.mean(flags)] for (group, relation), flags in opposite_flags(corpus).items()
    ]
    table("Flagged as opposite", ["pairs", "", "n", "share"], rows)


def senseval_uses(word):
    """Return a word's uses in Senseval, as pairs of a text and a sense."""
    markup = (Path(os.environ["SENSEVAL"]) / f"{word}.pos").read_text("latin-1")
    uses = []
    for sense, context in re.findall(r'senseid="([^"]+)".*?<context>(.*?)</context>', markup, re.DOTALL):
        # Only one form is tagged at a time, so the marked use takes that form, and any other is left out.
        tokens = []
        for head_mark, token in re.findall(r"(<head>)?\s*<wf[^>]*>([^<]*)</wf>", context):
            if head_mark:
                tokens.append(word)
            elif token.lower() != word:
                tokens.append(token)
        uses.append((" ".join(tokens), sense))
    return uses


def senseval(work):
    """Measure a sense tagger on a random fifth of each set. SENSEVAL names corpora/senseval in NLTK's data."""
    corpus = wiki(work)
    rows = []
    for word in ("hard", "interest", "line", "serve"):
        uses = senseval_uses(word)
        random.Random(0).shuffle(uses)
        test = uses[: len(uses) // 5]
        train = uses[len(uses) // 5 :]
        words.train_senses(corpus, word, word, train)
        guesses = [row.sense for row in words.disambiguate(corpus, word, [text for text, _ in test])]
        gold = [sense for _, sense in test]
        usual = commonest(sense for _, sense in train)
        rows.append([word, len(test), accuracy(guesses, gold), gold.count(usual) / len(gold)])
    table("Senseval", ["word", "uses", "accuracy", "majority"], rows)


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    sections = [cluster, classify, senses, spell, expand, roles, suggest, synonyms]
    if "SENSEVAL" in os.environ:
        sections.append(senseval)
    main(sections)
