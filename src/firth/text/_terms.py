"""From the forms in the text to the terms that are counted."""

from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, AnyStr, Literal

from firth._base._errors import InputError, import_extra
from firth._base._settings import Settings
from firth.text._characters import is_unspaced
from firth.text._fold import each, fold, tidy


@dataclass(frozen=True)
class Terms(Settings):
    """What counts as one word. The store keeps the text as written, so each space can have its own.

    - `form`: the `word`, its Snowball `stem`, or its `lemma`: the annotator's where the text has one, else
      simplemma's.
    - `keep_case`: tell *Bath* from *bath*.
    - `min_count`: rarer terms get no row or column, but still take up room in a window. By default it rises
      from 1 to 10 with the size of the corpus.
    - `stop_words`: words to take out before counting; True for the language's list.
    - `phrases`: multi-word terms, as a list; or True to find them, where neighbouring words have a normalised
      PMI of at least `phrase_threshold`.
    - `characters`: in scripts without spaces, terms are characters `joined` where they are associated, all
      overlapping `bigrams`, or `single` characters.
    """

    _: KW_ONLY
    form: Literal["word", "stem", "lemma"] = "word"
    keep_case: bool = False
    min_count: int | None = None
    stop_words: bool | Sequence[str] = False
    phrases: bool | Sequence[str] = False
    phrase_threshold: float = 0.5
    characters: Literal["joined", "bigrams", "single"] = "joined"

    def __post_init__(self) -> None:
        self.check_choice("form", ("word", "stem", "lemma"))
        self.check_choice("keep_case", (False, True))
        self.check_choice("characters", ("joined", "bigrams", "single"))
        self.check_number("min_count", 1, whole=True, optional=True)
        self.check_number("phrase_threshold", 0, 1)
        for name in ("stop_words", "phrases"):
            if not isinstance(given := getattr(self, name), bool):
                words: list[Any] = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [None]
                if not all(isinstance(word, str) for word in words):
                    raise InputError(f"{name} must be True, False or a list of strings, not {given!r}.")
                self.set_field(name, tuple(sorted(set(words))))


def default_min_count(tokens: int) -> int:
    return next(c for size, c in [(10**7, 10), (10**6, 5), (10**5, 3), (5000, 2), (0, 1)] if tokens >= size)


class TermMap:
    """Gives a form's key, which equal terms share, and its label, which is fit to show."""

    def __init__(self, terms: Terms, language: str) -> None:
        self.terms, self.language = terms, language

    def folded(self, forms: Iterable[str]) -> list[str]:
        return each(fold, forms, self.language, self.terms.keep_case)

    def tidied(self, forms: Iterable[str]) -> list[str]:
        return each(tidy, forms, self.language, self.terms.keep_case)

    def keys(self, forms: Iterable[str]) -> list[str]:
        """Where terms are lemmas, `forms` must be lemmas already."""
        return self.folded(self.stems(self.tidied(forms)) if self.terms.form == "stem" else forms)

    def lemmas(self, forms: Iterable[str]) -> list[str]:
        words = each(tidy, forms, self.language, keep_case=True)
        simplemma = import_extra("simplemma", "lemmas", "Finding the lemmas of text that is not annotated")
        try:
            return [simplemma.lemmatize(word, self.language) if word else word for word in words]
        except ValueError as error:
            raise InputError(
                f"There is no lemma dictionary for the language {self.language}. Use stems or annotated text."
            ) from error

    def stems(self, words: list[AnyStr]) -> list[AnyStr]:
        import Stemmer

        try:
            stems = Stemmer.Stemmer(self.language, 0).stemWords(words)
        except KeyError:
            raise InputError(f"Snowball has no stemmer for the language {self.language}.") from None
        return list(stems) if all(stems) else [stem or word for stem, word in zip(stems, words, strict=True)]

    def stop_words(self) -> set[str]:
        """The stop list, folded without regard to case."""
        listed = self.terms.stop_words
        if listed is True and not (listed := language_stop_words(self.language)):
            raise InputError(f"There is no stop list for the language {self.language}. Give your own words.")
        return set(each(fold, listed or (), self.language))


def language_stop_words(language: str) -> list[str]:
    import stopwordsiso

    return sorted(stopwordsiso.stopwords(language))


def join_words(words: Iterable[str]) -> str:
    """The key or label of a multi-word term."""

    def starts_unspaced(text: str) -> bool:
        return is_unspaced(next(filter(str.isalnum, text), " "))

    joined = ""
    for word in words:
        is_tight = not joined or (starts_unspaced(joined[::-1]) and starts_unspaced(word))
        joined += word if is_tight else " " + word
    return joined
