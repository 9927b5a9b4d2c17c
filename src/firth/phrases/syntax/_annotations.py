"""Trees from a parser's annotations."""

from collections.abc import Iterator
from itertools import pairwise

from firth._base._errors import InputError
from firth._base._output import StrPath
from firth.phrases.syntax._reshaping import parsed_tree
from firth.phrases.syntax._tree import MAX_WORDS, Tree
from firth.text._document import Annotation


def tree_of(annotation: Annotation, start: int = 0, end: int | None = None) -> Tree:
    """Return the tree of the tokens from `start` up to `end`. A token whose head lies outside them is a root."""
    if annotation.heads is None or not any(annotation.layers.get("dep", ())):
        raise InputError("There is no parse: the words have no heads or no relations.")
    span = slice(start, end)
    words = annotation.forms[span]
    heads = [head - start if 0 <= head - start < len(words) else -1 for head in annotation.heads[span]]
    tags = annotation.layers.get("pos", [])[span] or ["X"] * len(words)
    return parsed_tree(words, tags, heads, annotation.layers["dep"][span])


def treebank(path: StrPath, encoding: str | None = None) -> Iterator[tuple[str, Tree | None]]:
    """Yield the text of each sentence of a CoNLL-U file, with its tree, or with None if it is too long."""
    from firth.read._files import Files

    for document in Files(path, kind="conllu", encoding=encoding, strict=True):
        annotation = document.annotations["text"]
        for start, end in pairwise([*annotation.sentences, len(annotation.forms)]):
            text_start = annotation.spans[start][0]
            text_end = annotation.spans[end - 1][1]
            tree = tree_of(annotation, start, end) if end - start <= MAX_WORDS else None
            yield document.fields["text"][text_start:text_end], tree
