"""Commands that extend a user's own lists of words: classes, thesauri and roles."""

from functools import partial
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

_FRAMES_SHOWN = 3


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
    words_file: Path | None,
    negatives: tuple[str, ...],
    facts: str | None,
    thesaurus: Path | None,
    label: str | None,
    blend: str | None,
    k: int | None,
    space: str,
    out: Destination,
    **file_options: Any,
) -> None:
    """Grow a class from a few seeds, or place words in a thesaurus."""
    corpus = firth.Corpus.open(store)
    words = chosen_words(corpus, typed, words_file, file_options["encoding"])
    is_growing = words and not (thesaurus or blend)
    is_using_thesaurus = thesaurus and bool(words) != bool(blend) and not (negatives or facts)
    if not (is_growing or is_using_thesaurus):
        raise click.UsageError("Give seeds, with any --not and --facts; or a --thesaurus, with words or with --blend.")
    if blend == space:
        raise click.UsageError(f"Give the blend another name than {space}, which it would replace.")

    if thesaurus:
        entries = labelled_words(sheet_file(thesaurus, corpus, **file_options).read(), label)
        if blend:
            corpus.save_space(blend, firth.words.blend(corpus, entries, space=space))
            say(f"Saved the space {blend}.")
        else:
            out.show(firth.words.place(corpus, entries, words, k or 1, space=space))
        return
    members = firth.words.expand(corpus, words, k or 20, negatives=split_lists(negatives), space=space)
    if facts:
        out.show(firth.words.facts(corpus, words + [member.word for member in members], facts, space=space))
    else:
        out.show(members)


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
    **file_options: Any,
) -> None:
    """Give the likely role of a verb's argument. For a verb alone, give its likely frames."""
    has_one_source = bool(examples) != bool(model)
    has_task = bool(verb or file or save)
    if not has_one_source or not has_task or (verb and file) or (model and save):
        raise click.UsageError("Give --examples or a saved --model; and a verb with its arguments, or --file.")
    if verb and not arguments:
        if not examples or save:
            raise click.UsageError("Frames are read from the column frame of --examples, and are not saved.")
        corpus = firth.Corpus.open(store)
        frames = complete_rows(rows_by_name(sheet_file(examples, corpus, **file_options).read(), ("verb", "frame")))
        # A table of roles repeats a verb's frame for each argument, and it should vote only once.
        out.show(
            firth.words.place(
                corpus, [(example, frame) for example, frame in dict.fromkeys(frames)], verb, _FRAMES_SHOWN, space=space
            )
        )
        return

    corpus = firth.Corpus.open(store)
    examples_or_name: Any = model
    if examples:
        examples_sheet = sheet_file(examples, corpus, **file_options).read()
        examples_or_name = complete_rows(rows_by_name(examples_sheet, ("verb", "argument", "role")))
    if save:
        firth.words.train_roles(corpus, save, examples_or_name, space=space)
        say(f"Saved {save}.")
    if verb:
        pairs = [(verb, argument) for argument in arguments]
        out.show(firth.words.roles(corpus, examples_or_name, pairs, space=space))
    elif file:
        sheet = sheet_file(file, corpus, **file_options).read()
        asked = [pair if all(pair) else None for pair in rows_by_name(sheet, ("verb", "argument"))]
        label_pairs = partial(firth.words.roles, corpus, examples_or_name, space=space)
        out.write_sheet(with_answers(sheet, asked, label_pairs, echoed_columns=2))
