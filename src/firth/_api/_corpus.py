"""A store of texts, and everything that can be asked of it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from firth._api._commit import DEFAULT_SPACE, Commit, check_name
from firth._api._models import delete_model
from firth._api._records import Frequency, Info, ModelInfo, SpaceInfo
from firth._api._store import Store
from firth._base._errors import InputError
from firth._base._output import StrPath
from firth._base._report import note
from firth._base._settings import checked_number
from firth._base._table import Table
from firth.contexts._context import Context
from firth.contexts._corpus_source import CorpusSource
from firth.contexts._count import count, sub_corpus
from firth.contexts._recipe import Recipe, RowKind
from firth.contexts._window import MAX_SIZE
from firth.corpus._index import Index, Where
from firth.corpus._lexicon import CorpusLexicon, frequency_of
from firth.space._counts import Counts
from firth.space._space import Space
from firth.store._snapshot import open_snapshot
from firth.text._terms import Terms, default_min_count
from firth.text._tokeniser import METHODS, Tokeniser

if TYPE_CHECKING:
    from firth._api._inputs import Inputs, Texts, TokeniserFunction
    from firth._api._preferences import Preference
    from firth.corpus._collocations import Collocation
    from firth.corpus._concordance import Line
    from firth.search._hits import Hits
    from firth.search._searcher import Searcher
    from firth.text._document import Value


class Corpus:
    """A store of texts, with its spaces and models. Get one from `Corpus.build` or `Corpus.open`.

    It always answers from the store's latest commit. Wherever a method takes `where`, that picks documents by their
    metadata, as in `"year>=1900"`; a list of conditions must all hold.
    """

    def __init__(self, store: StrPath | Store) -> None:
        self.store = store if isinstance(store, Store) else Store.open(Path(store).expanduser())

    def __repr__(self) -> str:
        index = self.store.index()
        return f"<Corpus {self.store.folder.name}: {index.document_count:,} documents, {index.token_count:,} tokens>"

    @classmethod
    def open(cls, store: StrPath) -> "Corpus":
        """Open the store in this folder. Raises `StoreError` if there is none."""
        return cls(store)

    @classmethod
    def build(
        cls,
        store: StrPath,
        inputs: "Inputs" = (),
        *,
        texts: "Texts | None" = None,
        language: str = "en",
        tokeniser: "Literal['unicode', 'whitespace', 'segmenter'] | TokeniserFunction" = "unicode",
        rejoin_hyphens: bool = False,
        annotate: str | None = None,
        terms: Terms | None = None,
        space: bool | Recipe = True,
        force: bool = False,
    ) -> "Corpus":
        """Index some documents in a new store, build its space `words`, and return the corpus.

        There is no store unless all succeeds.

        - `inputs`: paths, globs, `firth.read.Files` or records. `texts`: strings or records. Each is read once.
        - `language`: a code such as `de`. It governs how words are cut, folded and stemmed.
        - `tokeniser`: also `whitespace` for text that is already tokenised, `segmenter` for ICU's dictionaries,
          or a function from a text to its tokens.
        - `rejoin_hyphens`: mend words that are hyphenated across lines, as in scans.
        - `annotate`: the name of a spaCy model to tag and parse with.
        - `terms`: what counts as one word wherever no recipe says.
        - `space`: False for none, or a recipe of your own.
        - `force`: replace a store that is there already.

        >>> import firth
        >>> records = [{"id": "a", "text": "She plays the violin.", "year": 1900}]
        >>> firth.Corpus.build("small.firth", texts=records, space=False)
        <Corpus small.firth: 1 documents, 4 tokens>
        """
        from firth._api._inputs import annotator, documents, noting_hyphens
        from firth.corpus import _indexer
        from firth.store._transaction import creating

        function = tokeniser if callable(tokeniser) else None
        if not function and tokeniser not in METHODS:
            raise InputError(f"The tokeniser must be a function or one of {', '.join(METHODS)}, not {tokeniser!r}.")
        if isinstance(space, Recipe) and terms and terms != space.terms:
            raise InputError("Give terms= or a recipe as space=, not both: a recipe has its own terms.")
        recipe = space if isinstance(space, Recipe) else Recipe(terms=terms or Terms())
        method = "custom" if function else str(tokeniser)
        index = Index(Tokeniser(language, method, bool(rejoin_hyphens)), recipe.terms, annotate)
        CorpusLexicon(index, recipe.terms).check()
        with creating(Path(store).expanduser(), force=force) as change:
            # A space that is open on a store that this replaces must see that it is out of date.
            index = replace(index, revision=change.last_pack)
            stream = documents(inputs, texts, index.language)
            if method == "unicode" and not (rejoin_hyphens or annotate):
                stream = noting_hyphens(stream)
            commit = Commit(_indexer.add(index, stream, annotator(index, function, annotate), annotate, change))
            if not commit.index.token_count:
                raise InputError("The input holds no words, only empty documents or punctuation.")
            if space:
                commit = commit.with_built_space(DEFAULT_SPACE, recipe, change)
            commit.write(change)
        return cls(store)

    @classmethod
    def replicate(cls, source: StrPath, store: StrPath, *, token: str | None = None) -> "Corpus":
        """Make `store` a copy of `source`, a store or the URL of `firth serve`, and return the copy.

        Only the files that it lacks are fetched. Its readers see the old commit until the new one is whole. `token` is
        the server's, if it has one.
        """
        from firth.store._replica import replicate

        replicate(source, Path(store).expanduser(), token)
        corpus = cls(store)
        corpus.store.commit().drop_other_caches(corpus.store.folder)
        return corpus

    def add(
        self,
        inputs: "Inputs" = (),
        *,
        texts: "Texts | None" = None,
        tokeniser: "TokeniserFunction | None" = None,
        annotate: str | bool = True,
    ) -> None:
        """Index more documents. One whose id is taken replaces the earlier one. Spaces then need a `refresh`.

        - `inputs`, `texts`: as for `build`.
        - `tokeniser`: the function that the store was built with, if any.
        - `annotate`: the name of a spaCy model. True means the one that the store was built with, if any.

        >>> import firth
        >>> corpus = firth.Corpus.build("small.firth", texts=["She plays the violin."], space=False)
        >>> corpus.add(texts=[{"id": "b", "text": "He plays the cello."}])
        >>> corpus.info().documents
        2
        """
        from firth._api._inputs import annotator, documents
        from firth.corpus import _indexer

        with self.store.changing() as (commit, change):
            index = commit.index
            model = index.annotator if annotate is True else (annotate or None)
            stream = documents(inputs, texts, index.language)
            index = _indexer.add(index, stream, annotator(index, tokeniser, model), model, change)
            replace(commit, index=index).write(change)

    def remove(self, ids: str | Iterable[str]) -> None:
        """Remove documents: all of these, or none if an id is unknown. Spaces then need a `refresh`."""
        from firth.corpus import _indexer

        ids = list(map(str, [ids] if isinstance(ids, str | int) else ids))
        if ids:
            with self.store.changing() as (commit, change):
                replace(commit, index=_indexer.remove(commit.index, ids, change)).write(change)

    def check(self) -> None:
        """Read every byte of the store, and raise `StoreError` if a checksum or the structure is wrong."""
        from firth._api._check import check_store

        check_store(open_snapshot(self.store.folder))

    def info(self, *, where: Where = ()) -> Info:
        """Return what the store holds, or the part of it that meets the conditions.

        The record has the numbers of `documents`, `tokens` and `types`, the `language`, and the names of the `spaces`,
        text `fields`, annotation `layers` and `metadata` columns.
        """
        return Info.of(self.store.commit(), where)

    def frequency(self, words: str | Iterable[str], *, where: Where = (), space: str | None = None) -> Table[Frequency]:
        """Return how often each word or phrase occurs, as `space` reads words.

        The columns are `word`, `frequency`, `documents`, `per_million`, and `status`: `ok`, or why it has no vector.

        >>> import firth
        >>> texts = ["She plays the violin. He plays the cello.", "She drives a car. He drives a van."]
        >>> corpus = firth.Corpus.build("small.firth", texts=texts, space=False)
        >>> [(row.word, row.frequency) for row in corpus.frequency(["she", "plays the"])]
        [('she', 2), ('plays the', 2)]
        """
        lexicon, name = self._lexicon(where, space)
        vectors = self.space(name) if name else None
        tokens = max(lexicon.index.token_count, 1)
        rows = Table[Frequency](Frequency)
        for word in [words] if isinstance(words, str) else words:
            frequency, documents = frequency_of(lexicon.find(word))
            status = "no space" if frequency else "absent"
            if vectors is not None:
                status = vectors.status(word)
            rows.append(Frequency(word, frequency, documents, 1e6 * frequency / tokens, status))
        return rows

    def concordance(
        self,
        query: str,
        k: int | None = None,
        *,
        width: int = 50,
        where: Where = (),
        context: str | None = None,
        window: int | None = None,
        space: str | None = None,
    ) -> "Table[Line]":
        """Return the first `k` hits, or all, of a word or phrase, with up to `width` characters on each side.

        `viol*` and `wom?n` are wildcards, `{run}` is a lemma, and `run/VERB` has a tag. With a `context`, as `explain`
        or `collocations` names it, the query is an item of the `space`, and its lines with that come closest first.
        The two stand as far apart as the space's windows reach, or within `window` words in a sentence.

        >>> import firth
        >>> texts = ["She plays the violin. He plays the cello.", "She drives a car. He drives a van."]
        >>> corpus = firth.Corpus.build("small.firth", texts=texts, space=False)
        >>> [line.match for line in corpus.concordance("plays the *")]
        ['plays the violin', 'plays the cello']
        """
        from firth.corpus._concordance import Line, lines, search

        width = checked_number("width", width, 0, whole=True)
        k = k if k is None else checked_number("k", k, 1, whole=True)
        if context is None and window is not None:
            raise InputError("A window needs a context to look for, as in --context piano.")
        if context is not None:
            from firth._api._usage import with_context

            lexicon, name = self._lexicon(where, space)
            together = with_context(lexicon, self.store.commit().recipe(name) if name else None, query, context, window)
            return Table(Line, islice(lines(together, width), k))
        index = self._lexicon(where, space)[0].index
        matches = search(CorpusLexicon(index, Terms(keep_case=index.terms.keep_case)), query)
        return Table(Line, islice(lines(matches, width), k))

    def collocations(
        self,
        word: str,
        k: int = 20,
        *,
        window: int = 5,
        by_relation: bool = False,
        where: Where = (),
        space: str | None = None,
    ) -> "Table[Collocation]":
        """Return the `k` words most drawn to `word`, within `window` words in a sentence, ranked by logDice.

        `by_relation` gives instead `k` for each grammatical relation, such as `eat|obj-of`. It needs parsed text.

        >>> import firth
        >>> texts = ["She plays the violin. He plays the cello.", "She drives a car. He drives a van."]
        >>> corpus = firth.Corpus.build("small.firth", texts=texts, space=False)
        >>> corpus.collocations("plays", k=1)[0].context
        'the'
        """
        from firth._api import _usage
        from firth.corpus._collocations import Collocation, collocations

        k = checked_number("k", k, 1, whole=True)
        window = checked_number("window", window, 1, MAX_SIZE, whole=True)
        lexicon, _ = self._lexicon(where, space)
        least = min(2, default_min_count(lexicon.index.token_count))
        every_word = CorpusLexicon(lexicon.index, replace(lexicon.terms, min_count=least))
        if by_relation:
            rows = _usage.by_relation(every_word, word, k, least)
        else:
            rows = collocations(every_word, word, window, least)[:k]
        if not rows:
            note(f"{word!r} is {_usage.why_no_collocations(lexicon, word)}, so it has no collocations.")
        return Table(Collocation, rows)

    def document(self, id_: str, /) -> "dict[str, Value]":
        """Return a document as it was stored: a dict of its `id`, the text of each field, and its metadata."""
        index = self.store.index()
        segment, document = index.place(str(id_))
        return index.segments[segment].record(document)

    def search(self, query: str, k: int = 10, *, where: Where = ()) -> "Hits":
        """Return the `k` documents that suit the query best by BM25. `searcher` has the other ways to rank.

        >>> import firth
        >>> texts = ["She plays the violin. He plays the cello.", "She drives a car. He drives a van."]
        >>> corpus = firth.Corpus.build("small.firth", texts=texts, space=False)
        >>> [hit.snippet for hit in corpus.search("cars")]
        ['She drives a car. He drives a van.']
        """
        return self.searcher().search(query, k, where=where)

    def searcher(
        self,
        rank: str = "bm25",
        *,
        fields: Mapping[str, float] | None = None,
        terms: Literal["word", "stem", "lemma"] | None = None,
        stop_words: bool | Sequence[str] | None = None,
        expand: int = 0,
        space: str = DEFAULT_SPACE,
        feedback: int | None = None,
        pagerank: float = 0,
        links: Iterable[tuple[str, str]] | None = None,
        aligned: "Corpus | None" = None,
        query_language: str | None = None,
    ) -> "Searcher":
        """Return a way to rank documents: `bm25`, `tfidf`, `lm`, `lsi` or `best`, with settings as in `bm25:k1=1.5`.

        - `fields`: how many times a word counts in each field, if not once.
        - `terms`: what is matched; by default stems, if the language has them.
        - `stop_words`: as in `Terms`; by default, English function words. Phrases and required words keep them.
        - `expand`: add this many neighbours of each word, from the `space`.
        - `feedback`: add the telling words of this many of the first hits.
        - `pagerank`: the most that PageRank may add, as a share of the top score. It follows `links`, which are
          pairs of ids, or else the metadata column `links`.
        - `aligned`: a store of translations with a field for each language, for queries in `query_language`.
        """
        from firth._base._specs import parse_spec
        from firth.search._choices import Choices
        from firth.search._rankers import Ranker
        from firth.search._searcher import Searcher

        if not isinstance(aligned, Corpus | None):
            raise InputError(f"aligned must be a Corpus of translations, not {aligned!r}.")
        choices = Choices(
            parse_spec(rank, Ranker.kinds(), "ranker"),
            {} if fields is None else fields,
            terms,
            stop_words,
            expand,
            lambda: self.space(space),
            feedback,
            pagerank,
            None if links is None else tuple((str(source), str(target)) for source, target in links),
            None if aligned is None else aligned.store.index,
            query_language,
        )
        choices.applied(self.store.index())  # A wrong setting is an error now, not at the first query.
        return Searcher(self.store.index, choices)

    def preferences(
        self, word: str, relation: str, fillers: Sequence[str] | None = None, *, k: int = 10, space: str = DEFAULT_SPACE
    ) -> "Table[Preference]":
        """Return how well words fit a slot, such as the `obj` of *drink*: the `k` that fit best, or else the `fillers`.

        It needs parsed text. The columns are `item`, `fit`, `frequency` in the slot, and `status`.
        """
        from firth._api._preferences import Preference, preferences

        k = checked_number("k", k, 1, whole=True)
        vectors = self.space(space)
        recipe = self.store.commit().recipe(space)
        if recipe and recipe.rows != "words":
            raise InputError(f"Preferences need a space of words, and {space} is of {recipe.rows}.")
        slots = self.count(rows="slots", terms=recipe.terms, where=recipe.where) if recipe else self.count(rows="slots")
        listed = [fillers] if isinstance(fillers, str) else fillers
        return Table(Preference, preferences(slots, f"{word}|{relation}", vectors, listed, k))

    def count(
        self,
        *contexts: Context,
        rows: RowKind = "words",
        terms: Terms | None = None,
        targets: Sequence[str] | None = None,
        context_words: Sequence[str] | None = None,
        where: Where = (),
    ) -> Counts:
        """Count the rows in each kind of context, and return the `Counts`, which are not saved.

        Several kinds stand side by side, as blocks of columns. The other arguments are as in a `Recipe`.

        >>> import firth
        >>> texts = ["She plays the violin. He plays the cello.", "She drives a car. He drives a van."]
        >>> corpus = firth.Corpus.build("small.firth", texts=texts, space=False)
        >>> counts = corpus.count(firth.contexts.Window(2, within="sentence"))
        >>> counts.fit(firth.weight.PPMI()).similar("violin", k=1)[0].item
        'cello'
        """
        index = self.store.index()
        lists = {"contexts": contexts or None, "targets": targets, "context_words": context_words}
        recipe = Recipe(terms=terms or index.terms, rows=rows, steps=(), where=where, **lists)  # type: ignore[arg-type]
        counted, min_count = count(index, recipe)
        return Counts(counted, CorpusSource(self.store.index, recipe, min_count, index.revision))

    def space(self, name: str = DEFAULT_SPACE) -> Space:
        """Return a saved space."""
        return self.store.space(name)

    def spaces(self) -> Table[SpaceInfo]:
        """Return a row for each saved space: `name`, `items`, `rows`, `dimensions`, `measure`, `status` and `where`."""
        commit = self.store.commit()
        return Table(SpaceInfo, [SpaceInfo.of(commit, name) for name in commit.spaces])

    def build_space(self, name: str, recipe: Recipe | None = None) -> Space:
        """Count, fit and save a space, replacing any of that name, and return it.

        This needs less memory than `count`, `fit` and `save_space` in turn.

        >>> import firth
        >>> texts = ["She plays the violin. He plays the cello.", "She drives a car. He drives a van."]
        >>> corpus = firth.Corpus.build("small.firth", texts=texts, space=False)
        >>> recipe = firth.Recipe(contexts=[firth.contexts.Window(2, within="sentence")], steps=[firth.weight.PPMI()])
        >>> corpus.build_space("narrow", recipe).similar("car", k=1)[0].item
        'van'
        """
        with self.store.changing() as (commit, change):
            commit.with_built_space(name, recipe or Recipe(terms=commit.index.terms), change).write(change)
        return self.space(name)

    def save_space(self, name: str, space: Space) -> None:
        """Save a space that was fitted on this object's counts or came from outside, replacing any of that name."""
        check_name(name)
        if isinstance(space.source, CorpusSource) and space.source.current != self.store.index:
            raise InputError("A space can only be saved through the corpus object that it came from.")
        with self.store.changing() as (commit, change):
            commit.with_space(name, space, change).write(change)

    def delete_space(self, name: str) -> None:
        """Delete a saved space."""
        with self.store.changing() as (commit, change):
            commit.without_space(name).write(change)

    def models(self) -> Table[ModelInfo]:
        """Return a row for each saved model: its `name`, `kind`, `space` and `labels`."""
        commit = self.store.commit()
        return Table(ModelInfo, [ModelInfo.of(commit, name) for name in commit.models])

    def delete_model(self, name: str) -> None:
        """Delete a saved model."""
        delete_model(self.store, name)

    def refresh(self) -> list[str]:
        """Rebuild from its recipe each space that is out of date, and return their names."""
        with self.store.changing() as (commit, change):
            refreshed = []
            for name in list(commit.spaces):
                recipe = commit.recipe(name)
                if not recipe or commit.status(name) != "out of date":
                    continue
                try:
                    commit = commit.with_built_space(name, recipe, change)
                    refreshed.append(name)
                except InputError as error:
                    note(f"The space {name} stays out of date. {error}")
            if refreshed:
                commit.write(change)
        return refreshed

    def update_space(self, name: str) -> Space:
        """Take the documents added since into a space, without counting the earlier ones again, and return it."""
        from firth._api._update import with_updated_space

        with self.store.changing() as (commit, change):
            with_updated_space(commit, name, change).write(change)
        return self.space(name)

    def _lexicon(self, where: Where, space: str | None) -> tuple[CorpusLexicon, str | None]:
        """Return the words as the named space reads them, in its documents, and that space's name.

        With no name, they are read as the default space does, or else as the store does, in all the documents.
        """
        commit = self.store.commit()
        name = space or (DEFAULT_SPACE if DEFAULT_SPACE in commit.spaces else None)
        recipe = commit.recipe(name) if name else None
        if space and recipe and recipe.where:
            where = [*recipe.where, *([where] if isinstance(where, str) else where)]
        terms = recipe.terms if recipe else commit.index.terms
        return CorpusLexicon(sub_corpus(commit.index, where), terms), name
