"""Commands that extend a user's own lists of words: classes, thesauri and roles."""

from pathlib import Path
from typing import Any

import click

import firth
from firth.cli import _options as shared
from firth.cli._file_options import (
    chosen_words,
    label_option,
    reading,
    save_option,
    sheet_file,
    split_lists,
    words_option,
)
from firth.cli._render import Destination
from firth.cli._terminal import say
from firth.read._sheet import with_answers
from firth.read._word_sheets import complete_rows, labelled_words, rows_by_name


@click.command("expand")
@shared.store
@click.argument("typed", nargs=-1, metavar="[WORD...]")
@words_option
@click.option("--not", "negatives", multiple=True, metavar="WORD", help="A word that does not belong. May be repeated.")
@click.option("--facts", metavar="PATTERN", help='For the seeds and finds as X, fill Y in, say, "X borders Y".')
@click.option("--thesaurus", type=shared.PATH, metavar="FILE", help="Place the words among this table's classes.")
@label_option
@click.option("--blend", metavar="NAME", help="Save under this name a space that is drawn towards the thesaurus.")
@click.option("-k", type=shared.COUNT, metavar="N", help="The most words, or classes for each. Default: 20, or 1.")
@shared.space
@reading
@shared.answers
def expand_command(
    store: Path,
    typed: tuple[str, ...],
    listed: Path | None,
    negatives: tuple[str, ...],
    facts: str | None,
    thesaurus: Path | None,
    label: str | None,
    blend: str | None,
    k: int | None,
    space: str,
    out: Destination,
    **how: Any,
) -> None:
    """Grow a class from a few seeds, or place words in a thesaurus."""
    corpus = firth.Corpus.open(store)
    words = chosen_words(corpus, typed, listed, how["encoding"])
    if bool(words) == bool(blend) or (blend and not thesaurus) or (thesaurus and (negatives or facts)):
        raise click.UsageError("Give seeds, with any --not and --facts; or a --thesaurus, with words or with --blend.")
    if not thesaurus:
        found = firth.words.expand(corpus, words, k or 20, negatives=split_lists(negatives), space=space)
        return out.show(
            firth.words.facts(corpus, words + [row.word for row in found], facts, space=space) if facts else found
        )
    entries = labelled_words(sheet_file(thesaurus, corpus, **how).read(), label)
    if not blend:
        return out.show(firth.words.place(corpus, entries, words, k or 1, space=space))
    if blend == space:
        raise click.UsageError(f"Give the blend another name than {space}, which it would replace.")
    corpus.save_space(blend, firth.words.blend(corpus, entries, space=space))
    return say(f"Saved the space {blend}.")


@click.command("roles")
@shared.store
@click.argument("verb", required=False)
@click.argument("arguments", nargs=-1, metavar="[ARGUMENT...]")
@click.option("--examples", type=shared.PATH, metavar="FILE", help="A table with verb, argument and role, or frame.")
@click.option("--model", metavar="NAME", help="Use the examples that were saved under this name.")
@save_option
@click.option("--file", type=shared.PATH, metavar="FILE", help="A table with the columns verb and argument, to label.")
@shared.space
@reading
@shared.answers
def roles_command(
    store: Path,
    verb: str | None,
    arguments: tuple[str, ...],
    examples: Path | None,
    model: str | None,
    save: str | None,
    file: Path | None,
    space: str,
    out: Destination,
    **how: Any,
) -> None:
    """Give the likely role of a verb's argument. For a verb alone, give its likely frames."""
    is_frame = bool(verb and not arguments)
    if bool(examples) == bool(model) or (verb and file) or not (verb or file or save) or (model and save):
        raise click.UsageError("Give --examples or a saved --model; and a verb with its arguments, or --file.")
    if is_frame and (model or save):
        raise click.UsageError("Frames are read from the column frame of --examples, and are not saved.")
    corpus = firth.Corpus.open(store)
    known: Any = model
    if examples:
        names = ("verb", "frame") if is_frame else ("verb", "argument", "role")
        known = complete_rows(rows_by_name(sheet_file(examples, corpus, **how).read(), names))
    if save:
        firth.words.train_roles(corpus, save, known, space=space)
        say(f"Saved {save}.")
    if verb and is_frame:
        out.show(firth.words.place(corpus, list(dict.fromkeys(known)), verb, 3, space=space))
    elif verb:
        out.show(firth.words.roles(corpus, known, [(verb, argument) for argument in arguments], space=space))
    elif file:
        sheet = sheet_file(file, corpus, **how).read()
        asked = [pair if all(pair) else None for pair in rows_by_name(sheet, ("verb", "argument"))]
        out.write_sheet(
            with_answers(sheet, asked, lambda given: firth.words.roles(corpus, known, given, space=space), echoed=2)
        )
