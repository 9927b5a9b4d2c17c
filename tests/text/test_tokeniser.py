import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from firth.text import _scan
from firth.text._fold import change_all, fold
from firth.text._tokeniser import Tokeniser


def words(text, **settings):
    tokens = Tokeniser(**settings).tokenise([text.encode()], ["doc"])
    return [tokens.forms.values[form] for form in tokens.forms.ids]


def units(text, level, **settings):
    """The first word of each sentence or paragraph."""
    tokens = Tokeniser(**settings).tokenise([text.encode()], ["doc"])
    return [tokens.forms.values[form] for form in tokens.forms.ids[tokens.breaks >= level]]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Don't say 'no', O’Brien", "Don't|say|no|O’Brien"),
        ("the dogs' well-known bark—loud", "the|dogs|well|known|bark|loud"),
        ("3.14, 1,000 and 1st; 1990-91.", "3.14|1,000|and|1st|1990|91"),
        ("_very_ snake_case __init__", "very|snake_case|init"),
        ("किताब पढ़ो।", "किताब|पढ़ो"),
        ("ёж 🦔 спит", "ёж|🦔|спит"),
        ("👩\u200d🔬👍🏽🇩🇪🇫🇷", "👩\u200d🔬|👍🏽|🇩🇪|🇫🇷"),
        ("我喜欢tea", "我|喜|欢|tea"),
        ("コーヒーを飲む", "コーヒー|を|飲|む"),
        ("한국어 낱말", "한국어|낱말"),
        ("می\u200cخواهم", "می\u200cخواهم"),
        ("co\u00adoperate cafe\u0301", "co\u00adoperate|cafe\u0301"),
        ("a\u00a0b\u200bc\x00d\x1be", "a|b|c|d|e"),
        ("war¹ CO₂", "war|¹|CO₂"),
    ],
)
def test_tokens(text, expected):
    assert "|".join(words(text)) == expected


def test_apostrophes_follow_the_language():
    assert words("l'eau qu’il", language="fr") == ["l", "eau", "qu", "il"]
    assert words("İzmir'de", language="tr") == ["İzmir", "de"]


def test_tokenised_text_is_taken_as_it_stands():
    assert words("ca n't e-mail :) ,", method="whitespace") == ["ca", "n't", "e-mail", ":)", ","]


@pytest.mark.parametrize("wrap", ["-\n", "-\r\n", "- \n  ", "¬\n", "\u00ad\n"])
def test_words_hyphenated_across_lines_are_rejoined(wrap):
    tokens = words(f"the govern{wrap}ment fell", rejoin_hyphens=True)
    assert change_all(fold, tokens, "en") == ["the", "government", "fell"]


@pytest.mark.parametrize("text", ["Anglo-\nSaxon", "1914-\n18", "pre- war", "end-\n\nnew", "well-known"])
def test_other_hyphens_are_not_rejoined(text):
    assert len(words(text, rejoin_hyphens=True)) == 2


def test_rejoining_is_an_option():
    assert words("govern-\nment") == ["govern", "ment"]


@pytest.mark.parametrize(
    ("text", "starts"),
    [
        ('Dr. Watson met J. Smith. "Why?" he asked. Nobody knew!  Fine.', "Dr|Why|Nobody|Fine"),
        ("no capitals here. none at all", "no|none"),
        ("See example.com for 3.5 reasons, etc. and more", "See"),
        ("茶。水！", "茶|水"),
    ],
)
def test_sentences(text, starts):
    assert "|".join(units(text, _scan.SENTENCE)) == starts


@pytest.mark.parametrize(
    ("text", "starts"),
    [
        ("Hard wrapped\ntext ends.\nMore of it.\n \nNext one.", "Hard|Next"),
        ("One paragraph a line.\nLike this one,\nwrapped.", "One|Like"),
        ("no stops\non these lines", "no|on"),
    ],
)
def test_paragraphs(text, starts):
    assert "|".join(units(text, _scan.PARAGRAPH)) == starts


@pytest.mark.parametrize(
    ("language", "spellings"),
    [
        ("en", ["café", "cafe\u0301", "CAFÉ", "ca\u00adfé", "ｃａｆé"]),
        ("en", ["don't", "don’t", "DONʼT", "don´t"]),
        ("en", ["first", "ﬁrst", "firſt"]),
        ("de", ["Straße", "STRASSE", "STRAẞE"]),
        ("el", ["λόγος", "ΛΌΓΟΣ"]),
        ("tr", ["IŞIK", "ışık"]),
        ("tr", ["İZMİR", "izmir", "I\u0307zmir"]),
        ("ru", ["ёлка", "Елка"]),
        ("ru", ["вода", "вода\u0301"]),
        ("ar", ["كتاب", "كِتَاب", "كتـــاب"]),
        ("ja", ["ｶﾞｽ", "ガス"]),
    ],
)
def test_spellings_that_look_like_one_word_are_one(language, spellings):
    tokens = [word for spelling in spellings for word in words(spelling, language=language)]
    assert len(tokens) == len(spellings)
    assert len(set(change_all(fold, tokens, language))) == 1


@pytest.mark.parametrize(
    ("language", "word", "other"), [("en", "resume", "résumé"), ("tr", "sık", "sik"), ("hi", "कम", "काम")]
)
def test_different_words_stay_different(language, word, other):
    assert fold(word, language) != fold(other, language)


awkward = st.text(st.sampled_from("aB1 .,'-_\n\r?\u00ad\u200d\u0301é茶カ🦔🇩。") | st.characters(codec="utf-8"))


@given(awkward, st.booleans())
def test_a_query_is_cut_up_as_the_text_is(text, rejoin):
    assert [word for word, _ in Tokeniser(rejoin_hyphens=rejoin).split(text)] == words(text, rejoin_hyphens=rejoin)


@given(awkward)
def test_no_letter_or_digit_is_dropped(text):
    def essence(characters):
        return [character for character in characters if unicodedata.category(character) in ("Ll", "Lu", "Lo", "Nd")]

    assert essence("".join(words(text))) == essence(text)


@given(st.lists(awkward, min_size=1, max_size=4))
def test_passages_do_not_affect_each_other(texts):
    together = Tokeniser().tokenise([text.encode() for text in texts], texts)
    apart = [Tokeniser().tokenise([text.encode()], [text]) for text in texts]
    assert together.breaks.tolist() == [level for tokens in apart for level in tokens.breaks]


def test_an_endless_token_is_reported_and_its_neighbours_kept(caplog):
    assert words("Before. " + "x" * 200_000 + " after") == ["Before", "after"]
    assert "doc holds a run of over 65,535 bytes" in caplog.text
