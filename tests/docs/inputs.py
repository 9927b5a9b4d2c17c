"""The stores and files that the docs' examples name: a small stand-in for each, and the real thing for some."""

import csv
import gzip
import json
import lzma
import random
import shutil
from datetime import date
from functools import cache
from itertools import combinations
from pathlib import Path

import docx
import xlsxwriter

import firth

from . import made_up_text
from .made_up_text import WORDS

_NOUN_CLASSES = ("instrument", "fish", "tree", "food", "animal")
_CLASS_OF_NOUN = {noun: name for name in _NOUN_CLASSES for noun in WORDS[name].split()}


class Inputs:
    """Makes each input once, in `folder`. `makers` has a function for each name, which writes it to a path."""

    def __init__(self, folder, makers):
        self.folder = folder
        self.makers = makers

    def path(self, name):
        """Return the original of an input, which must not be changed."""
        path = self.folder / name
        if not path.exists():
            self.makers[name](path)
        return path

    def provide(self, words):
        """Copy into the current folder each input that one of the words names, unless it is there already."""
        for name in {word.removesuffix("/") for word in words} & self.makers.keys():
            if not Path(name).exists():
                copy = shutil.copytree if self.path(name).is_dir() else shutil.copy
                copy(self.path(name), name)


@cache
def stand_ins(parent):
    """Return the stand-ins, kept in a folder under `parent`. They need no outside data."""
    folder = parent / "stand-ins"
    folder.mkdir()
    makers = {
        "wiki": _folder_of_articles,
        "texts": _folder_of_articles,
        "corpus": _folder_of_articles,
        "new": _folder({"harp.txt": "The queen played the harp."}),
        "scans": _folder({f"{speech['id']}.txt": speech["text"] for speech in made_up_text.speeches()}),
        "site": _folder({"index.html": "<title>Music</title><p>The queen played the violin, and the king sang.</p>"}),
        "installed-wordnet": _wordnet,
        "wiki.firth": _store(made_up_text.articles(), space=True),
        "news.firth": _store(made_up_text.articles()),
        "english.firth": _store(made_up_text.articles()),
        "cacm.firth": _store(made_up_text.articles()),
        "speeches.firth": _store(made_up_text.speeches(), space=True),
        "tickets.firth": _store([{"text": ticket["body"]} for ticket in made_up_text.tickets()], space=True),
        "bank.firth": _store(_requests()),
        "parsed.firth": _parsed_store,
        "essay.docx": _essay,
    }
    makers |= {name: _text_file(lines) for name, lines in _text_files().items()}
    makers |= {name: _table(rows) for name, rows in _tables().items()}
    return Inputs(folder, makers)


def real_inputs(folder, data):
    """Return those of the docs' real inputs that are quick to make from the folder of `data`."""
    with lzma.open(data / "corpora/addresses.jsonl.xz") as lines:
        speeches = [speech for speech in map(json.loads, lines) if 1945 <= speech["year"] <= 2006]
    choi = _json_lines(data / "tasks/choi_3-11.jsonl.gz")[0]
    titles = {paper["_id"]: paper["title"] for paper in _json_lines(data / "retrieval/cacm/corpus.jsonl.gz")}
    _, *links = (line.split("\t") for line in (data / "retrieval/cacm/links.tsv").read_text("utf-8").splitlines())
    makers = {
        "news.firth": _store(data / "tasks/r8.jsonl.gz"),
        "bank.firth": _store(data / "tasks/banking77.jsonl.gz"),
        "speeches.firth": _store(speeches, space=True),
        "choi.txt": _text_file([sentence for part in choi["segments"] for sentence in part]),
        "citations.csv": _table([["cited", "by"], *([titles[cited], citing] for citing, cited, _ in links)]),
    }
    return Inputs(folder, makers)


def write_table(path, rows):
    """Write rows as CSV, TSV or a workbook, by the path's suffix."""
    if path.suffix == ".xlsx":
        with xlsxwriter.Workbook(path, {"default_date_format": "yyyy-mm-dd"}) as book:
            sheet = book.add_worksheet()
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    else:
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, delimiter="\t" if path.suffix == ".tsv" else ",").writerows(rows)


def _text_files():
    """Return the lines of each stand-in that is plain text."""
    chance = random.Random(0)
    return {
        "nouns.txt": list(_CLASS_OF_NOUN),
        "new.txt": ["viola", "pike"],
        "choi.txt": [line for topic in made_up_text.TOPICS for line in made_up_text.sentences(topic, 6, chance)],
        "questions-words.txt": [": capitals", "paris france rome italy", "rome italy paris france"],
        "glove.6B.300d.txt": [
            f"{noun} {chance.random()} {chance.random()} {chance.random()}" for noun in _CLASS_OF_NOUN
        ],
        "queries.jsonl": ['{"_id": "q1", "text": "violin sonata"}', '{"_id": "q2", "text": "river bank"}'],
    }


def _tables():
    """Return the rows of each stand-in that is a table, with its header first."""
    rated_pairs = [["word1", "word2", "score"]]
    for first, second in combinations(_CLASS_OF_NOUN, 2):
        rated_pairs.append([first, second, 9 if _CLASS_OF_NOUN[first] == _CLASS_OF_NOUN[second] else 1])
    agents = [["eat", person, "agent"] for person in WORDS["person"].split()]
    patients = [["eat", food, "patient"] for food in WORDS["food"].split()]
    births = [[composer, city, "birthplace"] for composer in WORDS["composer"].split() for city in ("Bonn", "Rome")]
    effects = [[harm, illness, "effect"] for harm in WORDS["harm"].split() for illness in WORDS["illness"].split()]
    tickets = made_up_text.tickets()
    dates = [[f"{speech['id']}.txt", date(speech["year"], 3, 25)] for speech in made_up_text.speeches()]
    return {
        "men3000.tsv": rated_pairs,
        "simlex999.tsv": rated_pairs,
        "pairs.xlsx": [["prime", "target"], ["king", "queen"], ["violin", "cello"]],
        "labelled.csv": [["word", "label"], *_CLASS_OF_NOUN.items()],
        "classes.csv": [["word", "class"], *_CLASS_OF_NOUN.items()],
        "roles.csv": [["verb", "argument", "role"], *agents, *patients],
        "frames.csv": [["verb", "frame"], ["eat", "ingestion"], ["drink", "ingestion"], ["chases", "motion"]],
        "relations.csv": [["word1", "word2", "label"], *births, *effects],
        "analogies.csv": [["stem", "a", "b"], ["mason:stone", "potter:clay", "paris:france"]],
        "tagged.csv": [["text", "sense"], ["A crane nests by the river", "bird"], ["The crane lifts cargo", "machine"]],
        "tickets.csv": [list(tickets[0]), *(ticket.values() for ticket in tickets)],
        "new.csv": [["text"], ["I forgot my password"], ["I want a refund"]],
        "dates.xlsx": [["file", "date"], *dates],
        "answers.csv": _graded_answers(),
        "more.xlsx": [["answer", "reference"], ["The king played", "The king played the violin"]],
        "qrels.tsv": [["query-id", "corpus-id", "score"], ["q1", "a0", 1], ["q2", "a1", 1]],
        "translations.csv": [
            ["en", "de"],
            ["Who will win the match?", "Wer gewann das Spiel?"],
            ["The king will win the race.", "Der König gewann das Rennen."],
            ["The dog barks.", "Der Hund bellt."],
        ],
        "citations.csv": [
            ["cited", "by"],
            *([title, paper] for title in ("Quicksort (Algorithm 64)", "Partition") for paper in ("p1", "p2")),
            ["Heapsort", "p3"],
        ],
    }


def _graded_answers():
    """Return answers that are the first few words of their references, and score a point for each."""
    chance = random.Random(0)
    rows = [["answer", "reference", "score"]]
    for topic in made_up_text.TOPICS:
        for reference in made_up_text.sentences(topic, 2, chance):
            rows += [[" ".join(reference.split()[:score]), reference, score] for score in (2, 3, 5)]
    return rows


def _requests():
    """Return the help desk's tickets as a bank's requests, with a label and a split."""
    tickets = made_up_text.tickets()
    return [{"text": ticket["body"], "label": ticket["product"], "split": "train"} for ticket in tickets]


def _json_lines(path):
    with gzip.open(path) as lines:
        return [json.loads(line) for line in lines]


def _store(inputs, *, space=False):
    return lambda path: firth.Corpus.build(path, inputs, space=space)


def _table(rows):
    return lambda path: write_table(path, rows)


def _text_file(lines):
    return lambda path: path.write_text("".join(f"{line}\n" for line in lines), "utf-8")


def _folder(texts_by_name):
    def write(path):
        path.mkdir()
        for name, text in texts_by_name.items():
            (path / name).write_text(text, "utf-8")

    return write


def _folder_of_articles(path):
    _folder({f"{article['id']}.txt": article["text"] for article in made_up_text.articles()[:20]})(path)


def _parsed_store(path):
    treebank = path.with_suffix(".conllu")
    treebank.write_text(made_up_text.treebank(), "utf-8")
    firth.Corpus.build(path, treebank)


def _essay(path):
    essay = docx.Document()
    essay.add_paragraph("They sold there house.")
    essay.save(path)


def _wordnet(path):
    """Write a WordNet in Princeton's format, in which each class of nouns is one set of synonyms."""
    synsets = []
    entries = []
    for offset, name in enumerate(_NOUN_CLASSES):
        nouns = WORDS[name].split()
        members = " ".join(f"{noun} 0" for noun in nouns)
        synsets.append(f"{offset:08} 00 n {len(nouns):02x} {members} 000 | {name}\n")
        entries += [f"{noun} n 1 0 1 1 {offset:08}\n" for noun in nouns]
    _folder({"data.noun": "".join(synsets), "index.noun": "".join(entries)})(path)
