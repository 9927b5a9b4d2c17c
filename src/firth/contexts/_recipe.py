"""Everything that decides a space, apart from the text."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Literal, NamedTuple, get_args

from firth import reduce, weight
from firth._base._errors import InputError
from firth._base._settings import checked_words
from firth._base._specs import parse_spec
from firth.contexts._context import Context
from firth.contexts._syntax import Dependencies
from firth.contexts._units import Documents, Paragraphs, Sentences
from firth.contexts._window import Window
from firth.contexts.pairs._patterns import Patterns
from firth.space._measures import measure_of
from firth.space._step import Step, check_steps
from firth.text._terms import Terms

RowKind = Literal["words", "tokens", "documents", "paragraphs", "sentences", "slots", "pairs"]
# The kinds of row that are stretches of text, each with the context that it is the transpose of.
UNITS: dict[str, type[Context]] = {"documents": Documents, "paragraphs": Paragraphs, "sentences": Sentences}
# Rows that are not words or tokens each take just one kind of context.
_ONLY_CONTEXTS: dict[str, type[Context]] = {**UNITS, "slots": Dependencies, "pairs": Patterns}
# The wide window finds what a word is about, and the narrow one what kind of word it is.
WORD_CONTEXTS = (
    Window(8, taper=True, subsample=1e-4, max_contexts=65_000),
    Window(2, taper=True, directed=True, within="sentence", max_contexts=30_000),
)
_WORD_STEPS = (weight.PPMI(threshold=0.4), weight.Balance((1, 0.8)), reduce.SVD(basis=20_000), reduce.Spelling())
# The default of a part that is chosen to suit the rest. No finished recipe holds it, so the types leave it out.
_TO_SUIT: Any = None


class _ClassicMethod(NamedTuple):
    """A published method, in specs."""

    context: str
    steps: list[str]
    measure: str


CLASSIC_METHODS = {
    "lsa": _ClassicMethod("document", ["log-entropy", "svd:300,power=1"], "cosine"),
    "hal": _ClassicMethod("window:10,taper,directed,within=document", ["normalise"], "euclidean"),
    "random-indexing": _ClassicMethod("window:2,directed,subsample=1e-4", ["random-indexing"], "cosine"),
    "lin": _ClassicMethod("dependency", ["ppmi:1"], "lin"),
    "dependency": _ClassicMethod("path:2", ["ppmi", "svd:basis=20000"], "cosine"),
}


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """How to make a space: count `terms` in `contexts`, then take the `steps`.

    `Recipe()` makes the default space. Change a part with `dataclasses.replace`. Contexts and steps that are
    not given are chosen to suit the rest.

    - `terms`: what counts as one word.
    - `rows`: what is compared: `words`; their `tokens` (`bank@a.txt#2`); `documents`, `paragraphs` or
      `sentences` (`a.txt#3`); or argument `slots` (`drink|obj`). Those four have words as their columns.
      `pairs` (`mason:stone`) have patterns.
    - `contexts`: one or more from `firth.contexts`. Each makes a block of columns.
    - `steps`: weightings from `firth.weight`, then any reduction from `firth.reduce`.
    - `measure`: how rows are compared, unless a question says otherwise.
    - `targets`: only these words or pairs get rows, or slots.
    - `context_words`: only these words get columns.
    - `where`: conditions on metadata, such as `year>1900`. Only the documents that meet them all are counted.

    >>> import firth
    >>> recipe = firth.Recipe(contexts=[firth.contexts.Window(1)], steps=[firth.weight.PPMI()])
    >>> texts = ["the cat sleeps", "the dog sleeps", "a car stops"]
    >>> corpus = firth.Corpus.build("pets.firth", texts=texts, space=recipe)
    >>> corpus.space().similar("cat", 1)[0].item
    'dog'
    >>> firth.Recipe.from_json(recipe.to_json()) == recipe
    True
    """

    terms: Terms = field(default_factory=Terms)
    rows: RowKind = "words"
    contexts: Sequence[Context] = _TO_SUIT
    steps: Sequence[Step] = _TO_SUIT
    measure: str = "cosine"
    targets: Sequence[str] | None = None
    context_words: Sequence[str] | None = None
    where: str | Sequence[str] = ()

    def __post_init__(self) -> None:
        if not isinstance(self.terms, Terms):
            raise InputError(f"terms must be a firth.Terms, not {self.terms!r}.")
        if self.rows not in get_args(RowKind):
            raise InputError(f"The rows are one of {', '.join(get_args(RowKind))}, not {self.rows!r}.")
        self._set_tuple("contexts", self._usual_contexts() if self.contexts is None else self.contexts)
        self._set_tuple("steps", self._usual_steps() if self.steps is None else self.steps)
        self._set_tuple("where", () if self.where is None else self.where)
        if self.rows == "words" and any(isinstance(context, Patterns) for context in self.contexts):
            object.__setattr__(self, "rows", "pairs")
        for name in ("targets", "context_words"):
            object.__setattr__(self, name, checked_words(name, getattr(self, name)))
        self._check_contexts()
        measure_of(self.measure, check_steps(self.steps, len(self.contexts)))
        if self.rows != "words" and any(isinstance(step, reduce.Spelling) for step in self.steps):
            raise InputError(f"Spelling is for rows that are words, not {self.rows}.")

    def _set_tuple(self, name: str, value: object) -> None:
        """Set a part that may be given as a list or as a single item."""
        object.__setattr__(self, name, tuple(value) if isinstance(value, list | tuple) else (value,))

    def _usual_contexts(self) -> Sequence[Context]:
        if self.rows == "words":
            return WORD_CONTEXTS
        if self.rows == "tokens":
            return [Window(5)]
        return [_ONLY_CONTEXTS[self.rows]()]

    def _usual_steps(self) -> Sequence[Step]:
        if self.rows in UNITS:
            return weight.TfIdf(), reduce.SVD(power=1)
        if self.rows == "words" and self.contexts == WORD_CONTEXTS:
            return _WORD_STEPS
        return weight.PPMI(), reduce.SVD()

    def _check_contexts(self) -> None:
        if not self.contexts or not all(isinstance(context, Context) for context in self.contexts):
            raise InputError(f"Give one or more contexts such as contexts.Window(2), not {self.contexts!r}.")
        if len(set(self.contexts)) < len(self.contexts):
            raise InputError("The same context is given twice.")
        if self.rows in ("words", "tokens"):
            return
        kind = _ONLY_CONTEXTS[self.rows]
        context = self.contexts[0]
        is_unlabelled = isinstance(context, Dependencies) and not context.labelled  # Then it has no slots.
        if len(self.contexts) > 1 or not isinstance(context, kind) or is_unlabelled:
            raise InputError(
                f"Rows that are {self.rows} take only the context {kind.spec_name()}, which is their default."
            )
        if isinstance(context, Patterns) and (self.context_words or (self.targets and context.pairs)):
            raise InputError("The rows are pairs, so list them once, and give no --context-words.")
        if self.rows in UNITS and self.targets:
            raise InputError(f"The rows are {self.rows}, so pick them with --where, and words with --context-words.")

    @classmethod
    def named(cls, name: str) -> "Recipe":
        """Return the recipe of a classic method: `lsa`, `hal`, `random-indexing`, `lin` or `dependency`.

        >>> import firth
        >>> firth.Recipe.named("hal").contexts[0].size
        10
        """
        if name not in CLASSIC_METHODS:
            raise InputError(f"There is no recipe {name!r}. Choose from: {', '.join(CLASSIC_METHODS)}.")
        method = CLASSIC_METHODS[name]
        return cls(
            contexts=[parse_spec(method.context, Context.kinds(), "context")],
            steps=[parse_spec(step, Step.kinds(), "step") for step in method.steps],
            measure=method.measure,
        )

    def to_json(self) -> str:
        """Return the recipe as JSON, with every setting written out."""
        return json.dumps(self.to_record(), indent=2, ensure_ascii=False)

    @classmethod
    def from_json(cls, text: str | bytes) -> "Recipe":
        """Return the recipe that `to_json` wrote. Parts and settings that are left out take their defaults."""
        try:
            return cls.from_record(json.loads(text))
        except (json.JSONDecodeError, UnicodeDecodeError) as error:
            raise InputError(f"The recipe is not valid JSON: {error}.") from error

    def to_record(self) -> dict[str, Any]:
        """Internal: return the recipe as plain values, ready for JSON."""
        record = {part.name: getattr(self, part.name) for part in fields(self)}
        record["terms"] = self.terms.to_record()
        record["contexts"] = [context.to_record() for context in self.contexts]
        record["steps"] = [step.to_record() for step in self.steps]
        return record

    @classmethod
    def from_record(cls, record: object) -> "Recipe":
        """Internal: return the recipe that `to_record` gave, or say what is wrong with the record."""
        names = [part.name for part in fields(cls)]
        if not isinstance(record, Mapping) or not set(record) <= set(names):
            raise InputError(f"A recipe is a JSON object with the keys {', '.join(names)}.")
        parts = dict(record)
        if "terms" in parts:
            parts["terms"] = Terms.from_record(parts["terms"])
        for name, family in (("contexts", Context), ("steps", Step)):
            if name in parts:
                if not isinstance(parts[name], list):
                    raise InputError(f"A recipe's {name} are a list.")
                parts[name] = [family.from_record(settings) for settings in parts[name]]
        return cls(**parts)
