"""Checking the arguments that every application takes: a corpus, conditions on its documents, and texts."""

from collections.abc import Iterable, Mapping

from firth._api._commit import Commit
from firth._api._corpus import Corpus
from firth._api._word_space import WordSpace
from firth._base._errors import InputError
from firth.contexts._count import sub_corpus
from firth.corpus._index import Index, Where


def checked_corpus(corpus: object) -> Corpus:
    """Return the argument, if it is a `Corpus`."""
    if not isinstance(corpus, Corpus):
        raise InputError(f"Give a Corpus, such as firth.Corpus.open(store), not {corpus!r}.")
    return corpus


def commit_of(corpus: Corpus) -> Commit:
    """Return the corpus's latest commit, which must hold a document."""
    commit = checked_corpus(corpus).store.commit()
    if not commit.index.document_count:
        raise InputError("The store holds no documents.")
    return commit


def index_of(corpus: Corpus, where: Where = ()) -> Index:
    """Return the index of the corpus's documents that meet the conditions. There must be at least one."""
    index = sub_corpus(checked_corpus(corpus).store.index(), where)
    if not index.document_count:
        raise InputError("No document meets the conditions." if where else "The store holds no documents.")
    return index


def word_space_of(corpus: Corpus, name: str) -> WordSpace:
    """Return the named word space at the corpus's latest commit."""
    return WordSpace.of(commit_of(corpus), name)


def strings_of(texts: str | Iterable[str]) -> list[str]:
    """Return one text or several as a list. None and NaN, as a data frame has for a blank cell, become empty."""
    if isinstance(texts, Mapping) or hasattr(texts, "columns"):
        raise InputError("Give the texts themselves, such as one column of the table.")
    given = list(texts) if isinstance(texts, Iterable) and not isinstance(texts, str) else [texts]
    for text in given:
        if not isinstance(text, str) and not is_blank(text):
            raise InputError(f"A text is a string, not {repr(text)[:60]}.")
    return [text if isinstance(text, str) else "" for text in given]


def is_blank(cell: object) -> bool:
    """Return whether a value is what a data frame has for a blank cell."""
    return cell is None or (not isinstance(cell, str) and str(cell) in ("nan", "<NA>"))
