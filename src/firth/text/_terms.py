"""From the forms in the text to the terms that are counted."""

from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import AnyStr, Literal

from firth._base._errors import InputError, import_extra
from firth._base._settings import Settings
from firth.text._characters import is_unspaced
from firth.text._fold import change_all, fold, tidy

# From so many tokens up, the default minimum count.
_MIN_COUNTS = ((10**7, 10), (10**6, 5), (10**5, 3), (5000, 2))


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

    >>> import firth
    >>> corpus = firth.Corpus.build("pets.firth", texts=["The cat sleeps. Cats chase the cat."], space=False)
    >>> terms = firth.Terms(form="stem", stop_words=["the"])
    >>> counts = corpus.count(firth.contexts.Window(1), terms=terms)
    >>> counts.rows, counts.frequencies.tolist()
    (['cat', 'chase', 'sleeps'], [3, 1, 1])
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
        self._check_flag_or_words("stop_words")
        self._check_flag_or_words("phrases")

    def _check_flag_or_words(self, name: str) -> None:
        """Check a setting that is a flag or a list. A list is sorted, so that equal lists make equal settings."""
        value = getattr(self, name)
        if isinstance(value, bool):
            return
        is_list = isinstance(value, Iterable) and not isinstance(value, str)
        words = list(value) if is_list else []
        if not is_list or not all(isinstance(word, str) for word in words):
            raise InputError(f"{name} must be True, False or a list of strings, not {value!r}.")
        self.set_field(name, tuple(sorted(set(words))))


def default_min_count(tokens: int) -> int:
    """Return the minimum count that suits a corpus of so many tokens."""
    for least_tokens, min_count in _MIN_COUNTS:
        if tokens >= least_tokens:
            return min_count
    return 1


class TermMap:
    """`Terms` put to work in one language. It gives a form's key, which equal terms share, and its label to show."""

    def __init__(self, terms: Terms, language: str) -> None:
        self.terms = terms
        self.language = language

    def folded(self, forms: Iterable[str]) -> list[str]:
        """Return each form as it is compared, before any stemming."""
        return change_all(fold, forms, self.language, keep_case=self.terms.keep_case)

    def tidied(self, forms: Iterable[str]) -> list[str]:
        """Return each form as it is shown."""
        return change_all(tidy, forms, self.language, keep_case=self.terms.keep_case)

    def keys(self, forms: Iterable[str]) -> list[str]:
        """Return the key of each form's term. Where terms are lemmas, `forms` must be lemmas already."""
        if self.terms.form == "stem":
            forms = self.stems(self.tidied(forms))
        return self.folded(forms)

    def lemmas(self, forms: Iterable[str]) -> list[str]:
        """Return each form's lemma in simplemma's dictionary, which takes no account of context."""
        words = change_all(tidy, forms, self.language, keep_case=True)
        simplemma = import_extra("simplemma", "lemmas", "Finding the lemmas of text that is not annotated")
        try:
            return [simplemma.lemmatize(word, self.language) if word else word for word in words]
        except ValueError as error:
            raise InputError(
                f"There is no lemma dictionary for the language {self.language}. Use stems or annotated text."
            ) from error

    def stems(self, words: list[AnyStr]) -> list[AnyStr]:
        """Return each word's Snowball stem, or the word itself where the stemmer would leave nothing."""
        import Stemmer

        try:
            stems = Stemmer.Stemmer(self.language, maxCacheSize=0).stemWords(words)
        except KeyError:
            raise InputError(f"Snowball has no stemmer for the language {self.language}.") from None
        if all(stems):
            return list(stems)
        return [stem or word for stem, word in zip(stems, words, strict=True)]

    def stop_words(self) -> set[str]:
        """Return the stop list, folded without regard to case."""
        words = self.terms.stop_words
        if words is True:
            words = language_stop_words(self.language)
            if not words:
                raise InputError(f"There is no stop list for the language {self.language}. Give your own words.")
        return set(change_all(fold, words or (), self.language))


def language_stop_words(language: str) -> list[str]:
    """Return the language's list from Stopwords ISO, which is empty if there is none."""
    import stopwordsiso

    return sorted(stopwordsiso.stopwords(language))


def join_words(words: Iterable[str]) -> str:
    """Return the key or label of a multi-word term: its words, with spaces between them if their script has any."""

    def starts_unspaced(text: str) -> bool:
        first_letter = next(filter(str.isalnum, text), " ")
        return is_unspaced(first_letter)

    joined = ""
    for word in words:
        is_tight = not joined or (starts_unspaced(joined[::-1]) and starts_unspaced(word))
        joined += word if is_tight else " " + word
    return joined
