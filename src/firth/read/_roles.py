"""What a column is for, as its header shows. Every reader of tables finds its columns here.

A role, such as the id or the rating, lists the headers that it goes by. To make firth know another header, add it to
the role below. Roles that look alike are apart where one kind of file must be stricter than another: a list of words
may well begin with the word *noun*, but in a gold file that is a header.
"""

import re
from collections.abc import Container, Sequence


def column_key(header: str) -> str:
    """Return the form in which headers are compared: lower case, with single spaces and no padding."""
    return " ".join(header.split()).lower()


def find_column(headers: Sequence[str], *names: str) -> int | None:
    """Return the position of the first of `names` that is a header, ignoring case and padding, or None."""
    keys = [column_key(header) for header in headers]
    return next((keys.index(key) for key in map(column_key, names) if key in keys), None)


class ColumnRole:
    """The headers that a column goes by: plain `names`, then regular expressions that match a whole header.

    Both are in lower case and in order of preference. A space in either also stands for an underscore.
    """

    def __init__(self, *names: str, patterns: Sequence[str] = ()) -> None:
        spellings = (spelling for name in names for spelling in (name.replace(" ", "_"), name))
        self.names = tuple(dict.fromkeys(spellings))
        self._patterns = [pattern.replace(" ", "[ _]") for pattern in patterns]

    def matches(self, header: str) -> bool:
        """Return whether a column with this header has the role."""
        key = column_key(header)
        return key in self.names or any(re.fullmatch(pattern, key) for pattern in self._patterns)

    def find_all(self, headers: Sequence[str]) -> list[int]:
        """Return the positions of all the columns that have the role, from left to right."""
        return [position for position, header in enumerate(headers) if self.matches(header)]

    def find(self, headers: Sequence[str]) -> int | None:
        """Return the position of the column with the most preferred header, or None if none has the role."""
        keys = [column_key(header) for header in headers]
        name = self.name_among(keys)
        if name is not None:
            return keys.index(name)
        for pattern in self._patterns:
            for position, key in enumerate(keys):
                if re.fullmatch(pattern, key):
                    return position
        return None

    def name_among(self, keys: Container[str]) -> str | None:
        """Return the most preferred plain name that is among `keys`, which came from `column_key`, or None."""
        return next((name for name in self.names if name in keys), None)


# Documents and their metadata. MongoDB exports an id as `_id.$oid`.
ID = ColumnRole("id", "_id", "_id.$oid")
TEXT = ColumnRole("text", "texts", "body", "content", "contents", "full text", "fulltext")
FILE_NAME = ColumnRole("file", "filename", "file name", "path", "id", "_id", "doc_id", "name")
DATE = ColumnRole(patterns=[r".*(?<![a-z])(date|datum|fecha)(?![a-z]).*"])

# Links between documents.
LINK_SOURCE = ColumnRole("source", "source-id", "source id", "from", "citing")
LINK_TARGET = ColumnRole("target", "target-id", "target id", "to", "cited")

# Queries, and judgements of relevance. A short id is a header even where nothing beside it is known.
SHORT_QUERY_ID = ColumnRole("_id", "id", "qid")
QUERY_ID = ColumnRole(*SHORT_QUERY_ID.names, "query id", "query-id", "queryid", "topic id", "topic", "num", "number")
QUERY_TEXT = ColumnRole("query", "text", "question", "queries", "questions", "query text", "title")
JUDGED_QUERY = ColumnRole(*QUERY_ID.names, "query")
JUDGED_DOCUMENT = ColumnRole(
    "corpus-id", "corpus id", "doc id", "doc-id", "docid", "docno", "document", "document id", "pid"
)
RELEVANCE = ColumnRole("score", "relevance", "rel", "grade", "label")

# Tables of counts.
COUNT = ColumnRole("count", "counts", "frequency", "freq", "n", "weight", "value")
COUNTED_ROW = ColumnRole("row", "word", "target", "item")
COUNTED_CONTEXT = ColumnRole("context", "column", "feature")
COUNTED_SLOT = ColumnRole("slot")

# Logs of what people searched for.
LOG_ITEM = ColumnRole(patterns=[".*(query|term|keyword|item).*"])
LOG_CONTEXT = ColumnRole(patterns=[".*(url|page).*", ".*session.*", ".*(advertiser|user).*"])
LOG_COUNT = ColumnRole(patterns=["clicks|count|frequency|weight"])

# Lists of words, and labelled examples. With no header, the label is in the second column.
LIST_ENTRY = ColumnRole("word", "words", "term", "terms", "item", "items", "lemma", "stimulus", "target")
EXAMPLE_WORD = ColumnRole("word")
EXAMPLE_LABEL = ColumnRole("label", "class", "sense", "polarity", "category", "column2")

# Students' answers.
STUDENT_ANSWER = ColumnRole("answer", "student answer", "response")
REFERENCE_ANSWER = ColumnRole("reference", "reference answer", "model answer", "key")
QUESTION = ColumnRole("question")
MARK = ColumnRole("score", "grade", "mark")

# Phrases and sentences.
PHRASE = ColumnRole(patterns=[".*(phrase|sentence).*"])
ANY_PHRASE = ColumnRole(patterns=[".*(phrase|sentence|text|item|stimulus).*"])
NOT_PHRASE = ColumnRole(*ID.names, "pair id", "participant")
SUBJECT = ColumnRole("subject")
VERB = ColumnRole("verb")
OBJECT = ColumnRole("object")

# Lexicons of pregroup types.
LEXICON_WORD = ColumnRole("word", "words")
LEXICON_TYPE = ColumnRole("type", "types", "category", "ccg", "pregroup")

# Pairs of words, and their relations.
FIRST_WORD = ColumnRole("a", patterns=["(word|w|term) ?1"])
SECOND_WORD = ColumnRole("b", patterns=["(word|w|term) ?2"])
THIRD_WORD = ColumnRole("c", patterns=["(word|w|term) ?3"])
FOURTH_WORD = ColumnRole("d", "target", patterns=["(word|w|term) ?4"])
EITHER_WORD = ColumnRole("a", "b", "x", "y", "word", "prime", "cue", "target", "first", "second", "left", "right")
RELATION = ColumnRole("label", "relation", "class")
PATTERN = ColumnRole("pattern", "patterns")
ANY_OF_PAIRS = ColumnRole("word1", "word2", "pair", "pair1", "stem", "a", "x", "relation", "label")
# The members of a relation's pairs, in order. These headers count only together: a head follows a modifier, but
# comes before a tail.
MEMBER_SETS = (
    ("word1", "word2", "word3", "word4"),
    ("a", "b", "c", "d"),
    ("x", "y"),
    ("first", "second"),
    ("modifier", "head"),
    ("head", "tail"),
    ("subject", "object"),
)

# Multiple-choice questions about pairs.
STEM = ColumnRole("stem", "question")
ANSWER = ColumnRole("answer", "correct", "key")
CHOICE = ColumnRole(patterns=[r"\w|(choice|option)\W*\w"])

# Gold files.
HEADWORD = ColumnRole("word", "headword", "item", "term", "lemma", "noun", "concept", "target")
RATING = ColumnRole("score", "similarity", "rating", "sim", "mean", "human (mean)", "relatedness", "simlex999")
CLASS = ColumnRole("class", "category")
SYNONYMS = ColumnRole(patterns=[r"(synonym|neighbou?r)s? ?\d*"])
GOLD_STEM = ColumnRole(*STEM.names, "prompt", *HEADWORD.names)
GOLD_ANSWER = ColumnRole(*ANSWER.names, "correct answer", "solution")
GOLD_CHOICE = ColumnRole(patterns=[r"(choice|option) ?(\d+|[a-h])|[a-h]"])
DISTRACTOR = ColumnRole(patterns=[r"(distractor|foil|wrong) ?\d*"])
PRIMED_TARGET = ColumnRole("target")
PRIME = ColumnRole("prime", "related prime")
UNRELATED_PRIME = ColumnRole("unrelated", "control", "unrelated prime", "control prime")
PRIMING_EFFECT = ColumnRole("score", patterns=["(.* )?(delta|effect|priming|z?rt|latency|time)( .*)?"])
GOLD_FIRST_COLUMN = ColumnRole(*GOLD_STEM.names, "prime", patterns=["(word|w|term) ?1"])
