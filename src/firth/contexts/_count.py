"""From a recipe to its matrix of counts: which documents, which kind of row, and which listed words.

The adding up is done by `_count_windows` for plain windows, and by `_count_events` for every other context.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from firth._base._arrays import Array, Strings
from firth._base._errors import InputError
from firth._base._report import note, some
from firth._runtime._budget import require
from firth._runtime._tasks import release_memory
from firth.contexts._context import Context
from firth.contexts._count_events import count_events
from firth.contexts._count_windows import count_windows
from firth.contexts._recipe import UNITS, Recipe
from firth.contexts._term_text import TermText
from firth.contexts._window import plain_windows
from firth.contexts.pairs._patterns import Patterns
from firth.corpus._index import Index
from firth.corpus._lexicon import CorpusLexicon
from firth.corpus._stream import term_stream
from firth.space._rows import Block, Rows
from firth.space._step import Size, require_room

MAX_TOKEN_ROWS = 2_000_000


def count(index: Index, recipe: Recipe) -> tuple[Rows, int]:
    """Return the recipe's counts, and the minimum count that was used."""
    index = sub_corpus(index, recipe.where)
    if not index.token_count:
        where = f" where {' and '.join(recipe.where)}" if recipe.where else ""
        raise InputError(f"There are no words to count{where}.")
    _require_memory(recipe.contexts, index.token_count)
    if recipe.rows == "pairs":
        return patterns_of(recipe).count_pairs(index, recipe.terms.form), 1

    lexicon = CorpusLexicon(index, recipe.terms)
    text = text_of(lexicon, recipe)
    min_count = text.stream.min_count
    if not text.stream.labels:
        raise InputError(f"No word occurs {min_count} times. Give a lower --min-count, or more text.")
    if recipe.rows == "words" and not recipe.targets:
        # The number of rows is known by now, so steps that cannot fit are refused before any counting.
        require_room(recipe.steps, Size(len(text.stream.labels), 0, 0))
    targets = listed_terms(recipe.targets, "targets", lexicon, text)
    context_words = listed_terms(recipe.context_words, "context words", lexicon, text)
    for segment in index.segments:
        segment.pack.release()
    release_memory()

    rows = _count_rows(recipe, text, targets, context_words)
    if not len(rows) or not rows.width:
        advice = "Check the contexts' settings, or give a lower --min-count or more text."
        raise InputError(f"No context occurs {min_count} times. {advice}")
    return rows, min_count


def sub_corpus(index: Index, where: str | Sequence[str]) -> Index:
    """Return the index of just the documents that meet the conditions, if there are any conditions."""
    if not where:
        return index
    from firth.corpus._where import select

    return select(index, where)


def text_of(lexicon: CorpusLexicon, recipe: Recipe) -> TermText:
    """Return the lexicon's index as a stream of terms. A target or context word that is a phrase becomes one term."""
    listed_words = [*(recipe.targets or ()), *(recipe.context_words or ())]
    return TermText(lexicon.index, term_stream(lexicon, listed_words))


def patterns_of(recipe: Recipe) -> Patterns:
    """Return the one context of a recipe whose rows are pairs, with any targets as its pairs."""
    (context,) = recipe.contexts
    assert isinstance(context, Patterns)
    return replace(context, pairs=recipe.targets) if recipe.targets else context


def listed_terms(words: Sequence[str] | None, what: str, lexicon: CorpusLexicon, text: TermText) -> Array | None:
    """Return the sorted terms of a list of words, or None for no list. A note, naming `what`, tells of any left out."""
    if words is None:
        return None
    terms = {word: term_of(word, lexicon, text) for word in words}
    missing = [word for word, term in terms.items() if term is None]
    if missing:
        reason = f"are stop words or occur fewer than {text.stream.min_count} times (--min-count)"
        if len(missing) == len(terms):
            raise InputError(f"All the {what} {reason}.")
        note(f"{len(missing):,} of the {len(terms):,} {what} {reason}: {some(missing)}.")
    return np.unique([term for term in terms.values() if term is not None])


def term_of(word: str, lexicon: CorpusLexicon, text: TermText) -> int | None:
    """Return the number of a typed word's term, or None if it has none in this text."""
    return next((text.terms[key] for key in lexicon.keys(word) if key in text.terms), None)


def _require_memory(contexts: Sequence[Context], token_count: int) -> None:
    in_memory = [context for context in contexts if context.bytes_per_token]
    if in_memory:
        needed = token_count * sum(context.bytes_per_token for context in in_memory)
        require(needed, f"Counting the context {in_memory[0].spec_name()}", "fewer documents with --where")


def _count_rows(recipe: Recipe, text: TermText, targets: Array | None, context_words: Array | None) -> Rows:
    """Return the counts for any kind of row but pairs."""
    # Units and slots have words as their columns, so they are counted as the contexts of words, then transposed.
    if recipe.rows in UNITS:
        word_rows = count_word_rows(recipe, text, context_words)
        return word_rows.transposed(word_rows.column_labels())
    if recipe.rows == "slots":
        return _as_slot_rows(count_word_rows(recipe, text, context_words), targets, text.stream.keys)

    count_targets = count_word_rows if recipe.rows == "words" else _count_token_rows
    rows = count_targets(recipe, text, targets)
    rows.blocks = [
        restricted_to_contexts(block, context_words) if context.is_word else block
        for block, context in zip(rows.blocks, recipe.contexts, strict=True)
    ]
    return rows


def count_word_rows(recipe: Recipe, text: TermText, terms: Array | None) -> Rows:
    """Return a row for each of `terms`, or for every term, with a block for each of the recipe's contexts.

    If any is a plain window, this uses up the text's stream.
    """
    stream = text.stream
    windows = plain_windows(recipe.contexts)
    blocks: dict[Context, Block] = {}
    for context in recipe.contexts:
        if context not in windows:
            blocks[context] = count_events(context, text, min_events=stream.min_count)
    if windows:  # Last, because this uses up the stream.
        blocks.update(zip(windows, count_windows(text, windows), strict=True))
    rows = Rows(Strings.of(stream.labels), Strings.of(stream.keys), stream.frequencies)
    rows.blocks = [blocks[context] for context in recipe.contexts]
    return rows if terms is None else rows.keeping(terms)


def _count_token_rows(recipe: Recipe, text: TermText, targets: Array | None) -> Rows:
    """Return a row for each token of the targets, in the text's order, named like `bank@a.txt#2`."""
    terms = np.arange(len(text.stream.labels)) if targets is None else targets
    row_count = int(text.stream.frequencies[terms].sum())
    if row_count > MAX_TOKEN_ROWS:
        raise InputError(
            f"That is {row_count:,} tokens, and the limit is {MAX_TOKEN_ROWS:,}. List fewer with --targets."
        )
    positions = np.concatenate([text.positions(term) for term in terms.tolist()])
    places = [(term, place) for term in terms.tolist() for place in token_places(text, term)]
    order = np.argsort(positions)

    def token_names(term_names: list[str]) -> Strings:
        return Strings.of(f"{term_names[term]}@{place}" for term, place in places).reordered(order)

    labels = token_names(text.stream.labels)
    keys = token_names(text.stream.keys)
    windows = plain_windows(recipe.contexts)
    blocks = []
    for context in recipe.contexts:
        # The kernel sets no minimum on a plain window's columns, and tokens get the same columns as words.
        min_events = 0 if context in windows else text.stream.min_count
        blocks.append(count_events(context, text, min_events=min_events, row_positions=positions[order]))
    return Rows(labels, keys, np.ones(row_count, np.int64), blocks)


def token_places(text: TermText, term: int) -> list[str]:
    """Return a name for the place of each of a term's tokens: `a.txt#2` is its second in that document."""
    documents = text.documents_of(text.tokens[text.positions(term)])
    numbers = np.arange(len(documents)) - np.searchsorted(documents, documents) + 1
    ids = text.document_ids
    return [f"{ids[document]}#{number}" for document, number in zip(documents.tolist(), numbers.tolist(), strict=True)]


def _as_slot_rows(word_rows: Rows, heads: Array | None, term_keys: list[str]) -> Rows:
    """Turn words' dependencies into rows for the slots of `heads`, or of all words, with the commonest first.

    Some words have the context `drink|obj-of`, so the slot `drink|obj` has those words.
    """
    block = restricted_to_contexts(word_rows.blocks[0], heads)
    is_upward = np.array([slot.endswith("-of") for slot in block.slots], bool)
    columns = np.flatnonzero(is_upward[block.column_slots[:]])
    block = block.keeping_columns(columns[np.argsort(-block.column_totals[columns], kind="stable")])
    block.slots = Strings.of(slot.removesuffix("-of") for slot in block.slots)
    slot_rows = replace(word_rows, blocks=[block]).transposed(block.column_labels())
    slot_keys = replace(block, contexts=Strings.of(term_keys)).column_labels()
    return replace(slot_rows, keys=Strings.of(slot_keys))


def restricted_to_contexts(block: Block, terms: Array | None) -> Block:
    """Return the block with only the columns whose context is one of `terms`, or all of it for None."""
    if terms is None:
        return block
    return block.keeping_columns(np.flatnonzero(np.isin(block.column_contexts[:], terms)))
