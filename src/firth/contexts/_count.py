"""Counting as a recipe says: its contexts, its kind of row, and its lists of words."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from firth._base._arrays import Array, Strings
from firth._base._errors import InputError
from firth._base._report import note, some
from firth._runtime._budget import require
from firth._runtime._tasks import release_memory
from firth.contexts._recipe import UNITS, Recipe
from firth.contexts._tally import tally
from firth.contexts._text import TermText
from firth.contexts._window import Window
from firth.contexts._window_count import count_windows
from firth.contexts.pairs._patterns import Patterns
from firth.corpus._index import Index
from firth.corpus._lexicon import CorpusLexicon
from firth.corpus._stream import term_stream
from firth.space._rows import Block, Rows
from firth.space._step import Size, require_room

MAX_TOKEN_ROWS = 2_000_000


def selected(index: Index, where: str | Sequence[str]) -> Index:
    if not where:
        return index
    from firth.corpus._where import select

    return select(index, where)


def text_of(lexicon: CorpusLexicon, recipe: Recipe) -> TermText:
    """A listed word that is a phrase becomes one term."""
    return TermText(lexicon.index, term_stream(lexicon, [*(recipe.targets or ()), *(recipe.context_words or ())]))


def patterns_of(recipe: Recipe) -> Patterns:
    (context,) = recipe.contexts
    assert isinstance(context, Patterns)
    return replace(context, pairs=recipe.targets) if recipe.targets else context


def count(index: Index, recipe: Recipe) -> tuple[Rows, int]:
    """The recipe's counts, and the minimum count that was used."""
    chosen = selected(index, recipe.where)
    if not chosen.token_count:
        where = f" where {' and '.join(recipe.where)}" if recipe.where else ""
        raise InputError(f"There are no words to count{where}.")
    if in_memory := [context for context in recipe.contexts if context._memory]:
        needed = chosen.token_count * sum(context._memory for context in in_memory)
        require(needed, f"Counting the context {in_memory[0].spec_name()}", "fewer documents with --where")
    if recipe.rows == "pairs":
        return patterns_of(recipe)._count(chosen, recipe.terms.form), 1
    lexicon = CorpusLexicon(chosen, recipe.terms)
    text = text_of(lexicon, recipe)
    if not text.stream.labels:
        raise InputError(f"No word occurs {text.stream.min_count} times. Give a lower --min-count, or more text.")
    if recipe.rows == "words" and not recipe.targets:  # What the counts will need is known at least this far.
        require_room(recipe.steps, Size(len(text.stream.labels), 0, 0))
    targets = listed_terms(recipe.targets, "targets", lexicon, text)
    context_words = listed_terms(recipe.context_words, "context words", lexicon, text)
    for segment in chosen.segments:
        segment.pack.release()
    release_memory()
    if recipe.rows in ("words", "tokens"):
        rows = count_word_rows(recipe, text, targets) if recipe.rows == "words" else _tokens(recipe, text, targets)
        pairs = zip(rows.blocks, recipe.contexts, strict=True)
        rows.blocks = [restricted_to_contexts(block, context_words) if kind.is_word else block for block, kind in pairs]
    else:
        rows = count_word_rows(recipe, text, context_words)
        rows = (
            rows.transposed(rows.column_labels()) if recipe.rows in UNITS else _slots(rows, targets, text.stream.keys)
        )
    if not len(rows) or not rows.width:
        advice = "Check the contexts' settings, or give a lower --min-count or more text."
        raise InputError(f"No context occurs {text.stream.min_count} times. {advice}")
    return rows, text.stream.min_count


def listed_terms(words: Sequence[str] | None, what: str, lexicon: CorpusLexicon, text: TermText) -> Array | None:
    if words is None:
        return None
    found = {word: term_of(word, lexicon, text) for word in words}
    if missing := [word for word, term in found.items() if term is None]:
        reason = f"are stop words or occur fewer than {text.stream.min_count} times (--min-count)"
        if len(missing) == len(found):
            raise InputError(f"All the {what} {reason}.")
        note(f"{len(missing):,} of the {len(found):,} {what} {reason}: {some(missing)}.")
    return np.unique([term for term in found.values() if term is not None])


def term_of(word: str, lexicon: CorpusLexicon, text: TermText) -> int | None:
    return next((text.terms[key] for key in lexicon.keys(word) if key in text.terms), None)


def count_word_rows(recipe: Recipe, text: TermText, terms: Array | None) -> Rows:
    stream = text.stream
    windows = [context for context in recipe.contexts if isinstance(context, Window) and context.is_plain]
    blocks = {c: tally(c, text, _least(c, text)) for c in recipe.contexts if c not in windows}
    if windows:  # Last, because this uses up the stream.
        blocks |= zip(windows, count_windows(text, windows), strict=True)
    rows = Rows(Strings.of(stream.labels), Strings.of(stream.keys), stream.frequencies)
    rows.blocks = [blocks[context] for context in recipe.contexts]
    return rows if terms is None else rows.keeping(terms)


def _least(context: object, text: TermText) -> int:
    return 0 if isinstance(context, Window) and context.is_plain else text.stream.min_count


def _tokens(recipe: Recipe, text: TermText, targets: Array | None) -> Rows:
    terms = np.arange(len(text.stream.labels)) if targets is None else targets
    if (size := int(text.stream.frequencies[terms].sum())) > MAX_TOKEN_ROWS:
        raise InputError(f"That is {size:,} tokens, and the limit is {MAX_TOKEN_ROWS:,}. List fewer with --targets.")
    positions = np.concatenate([text.positions(term) for term in terms.tolist()])
    named = [(term, place) for term in terms.tolist() for place in token_places(text, term)]
    order = np.argsort(positions)
    labels, keys = (
        Strings.of(f"{words[term]}@{place}" for term, place in named).reordered(order)
        for words in (text.stream.labels, text.stream.keys)
    )
    blocks = [tally(context, text, _least(context, text), positions[order]) for context in recipe.contexts]
    return Rows(labels, keys, np.ones(size, np.int64), blocks)


def token_places(text: TermText, term: int) -> list[str]:
    """`a.txt#2` is the term's second token in that document."""
    documents, ids = text.documents_of(text.tokens[text.positions(term)]), text.document_ids
    numbers = np.arange(len(documents)) - np.searchsorted(documents, documents) + 1
    return [f"{ids[d]}#{n}" for d, n in zip(documents.tolist(), numbers.tolist(), strict=True)]


def _slots(rows: Rows, heads: Array | None, keys: list[str]) -> Rows:
    """Words have `drink|obj-of`, so the slot `drink|obj` has those words."""
    block = restricted_to_contexts(rows.blocks[0], heads)
    is_upward = np.array([slot.endswith("-of") for slot in block.slots], bool)[block.column_slots[:]]
    columns = np.flatnonzero(is_upward)
    block = block.keeping_columns(columns[np.argsort(-block.column_totals[columns], kind="stable")])
    block.slots = Strings.of(slot.removesuffix("-of") for slot in block.slots)
    turned = replace(rows, blocks=[block]).transposed(block.column_labels())
    return replace(turned, keys=Strings.of(replace(block, contexts=Strings.of(keys)).column_labels()))


def restricted_to_contexts(block: Block, terms: Array | None) -> Block:
    return block if terms is None else block.keeping_columns(np.flatnonzero(np.isin(block.column_contexts[:], terms)))
