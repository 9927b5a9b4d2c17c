"""Everything that decides a space, apart from the text."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Literal, get_args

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
UNITS: dict[str, type[Context]] = {"documents": Documents, "paragraphs": Paragraphs, "sentences": Sentences}
_ONLY_CONTEXTS: dict[str, type[Context]] = {**UNITS, "slots": Dependencies, "pairs": Patterns}
# The wide window finds what a word is about, and the narrow one what kind of word it is.
WORD_CONTEXTS = (
    Window(8, taper=True, subsample=1e-4, max_contexts=65_000),
    Window(2, taper=True, directed=True, within="sentence", max_contexts=30_000),
)
_WORD_STEPS = (weight.PPMI(threshold=0.4), weight.Balance((1, 0.8)), reduce.SVD(basis=20_000), reduce.Spelling())
# A context, steps and a measure.
NAMED = {
    "lsa": ("document", ["log-entropy", "svd:300,power=1"], "cosine"),
    "hal": ("window:10,taper,directed,within=document", ["normalise"], "euclidean"),
    "random-indexing": ("window:2,directed,subsample=1e-4", ["random-indexing"], "cosine"),
    "lin": ("dependency", ["ppmi:1"], "lin"),
    "dependency": ("path:2", ["ppmi", "svd:basis=20000"], "cosine"),
}
_TO_SUIT: Any = None


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """Count `terms` in `contexts`, in the documents that meet the conditions `where`; then take the `steps`.

    `Recipe()` makes the default space. Change a part with `dataclasses.replace`. Contexts and steps that are
    not given are chosen to suit the rest.

    - `rows`: what is compared: `words`; their `tokens` (`bank@a.txt#2`); `documents`, `paragraphs` or
      `sentences` (`a.txt#3`); or argument `slots` (`drink|obj`). Those four have words as their columns.
      `pairs` (`mason:stone`) have patterns.
    - `targets`: only these words or pairs get rows, or slots. `context_words`: only these get columns.
    - `measure`: how rows are compared, unless a question says otherwise.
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
        for name, usual in (("contexts", self._usual_contexts), ("steps", self._usual_steps), ("where", tuple)):
            value = usual() if getattr(self, name) is None else getattr(self, name)
            object.__setattr__(self, name, tuple(value) if isinstance(value, list | tuple) else (value,))
        if self.rows == "words" and any(isinstance(context, Patterns) for context in self.contexts):
            object.__setattr__(self, "rows", "pairs")
        for name in ("targets", "context_words"):
            object.__setattr__(self, name, checked_words(name, getattr(self, name)))
        self._check_contexts()
        measure_of(self.measure, check_steps(self.steps, len(self.contexts)))
        if self.rows != "words" and any(isinstance(step, reduce.Spelling) for step in self.steps):
            raise InputError(f"Spelling is for rows that are words, not {self.rows}.")

    def _usual_contexts(self) -> Sequence[Context]:
        if self.rows == "words":
            return WORD_CONTEXTS
        return [Window(5) if self.rows == "tokens" else _ONLY_CONTEXTS[self.rows]()]

    def _usual_steps(self) -> Sequence[Step]:
        if self.rows in UNITS:
            return weight.TfIdf(), reduce.SVD(power=1)
        return _WORD_STEPS if (self.rows, self.contexts) == ("words", WORD_CONTEXTS) else (weight.PPMI(), reduce.SVD())

    def _check_contexts(self) -> None:
        if not self.contexts or not all(isinstance(context, Context) for context in self.contexts):
            raise InputError(f"Give one or more contexts such as contexts.Window(2), not {self.contexts!r}.")
        if len(set(self.contexts)) < len(self.contexts):
            raise InputError("The same context is given twice.")
        if self.rows in ("words", "tokens"):
            return
        kind, context = _ONLY_CONTEXTS[self.rows], self.contexts[0]
        if len(self.contexts) > 1 or not isinstance(context, kind) or not getattr(context, "labelled", True):
            raise InputError(
                f"Rows that are {self.rows} take only the context {kind.spec_name()}, which is their default."
            )
        if self.rows == "pairs" and (self.context_words or (self.targets and getattr(context, "pairs", None))):
            raise InputError("The rows are pairs, so list them once, and give no --context-words.")
        if self.rows in UNITS and self.targets:
            raise InputError(f"The rows are {self.rows}, so pick them with --where, and words with --context-words.")

    @classmethod
    def named(cls, name: str) -> "Recipe":
        """A classic method: `lsa`, `hal`, `random-indexing`, `lin` or `dependency`."""
        if name not in NAMED:
            raise InputError(f"There is no recipe {name!r}. Choose from: {', '.join(NAMED)}.")
        context, steps, measure = NAMED[name]
        return cls(
            contexts=[parse_spec(context, Context.kinds(), "context")],
            steps=[parse_spec(step, Step.kinds(), "step") for step in steps],
            measure=measure,
        )

    def to_json(self) -> str:
        return json.dumps(self.to_record(), indent=2, ensure_ascii=False)

    @classmethod
    def from_json(cls, text: str | bytes) -> "Recipe":
        try:
            return cls.from_record(json.loads(text))
        except (json.JSONDecodeError, UnicodeDecodeError) as error:
            raise InputError(f"The recipe is not valid JSON: {error}.") from error

    def to_record(self) -> dict[str, Any]:
        return {part.name: getattr(self, part.name) for part in fields(self)} | {
            "terms": self.terms.to_record(),
            "contexts": [context.to_record() for context in self.contexts],
            "steps": [step.to_record() for step in self.steps],
        }

    @classmethod
    def from_record(cls, record: object) -> "Recipe":
        names = [part.name for part in fields(cls)]
        if not isinstance(record, Mapping) or not set(record) <= set(names):
            raise InputError(f"A recipe is a JSON object with the keys {', '.join(names)}.")
        parts = dict(record)
        if "terms" in parts:
            parts["terms"] = Terms.from_record(parts["terms"])
        for name, kind in (("contexts", Context), ("steps", Step)):
            if name in parts:
                if not isinstance(parts[name], list):
                    raise InputError(f"A recipe's {name} are a list.")
                parts[name] = list(map(kind.from_record, parts[name]))
        return cls(**parts)
