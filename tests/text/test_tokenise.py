"""The tokeniser, against spaCy's."""

import random
import re
import textwrap
import unicodedata
from array import array

import pytest
from arrays import split
from hypothesis import given
from hypothesis import strategies as st
from support import example, voice

from stylotools.text.runs import RunTable
from stylotools.text.tokenise import Tokeniser
from stylotools.text.word_types import WordTypes


def blank(lang):
    import spacy

    return spacy.blank(lang)


def test_tokens_are_spacys():
    text = "Mr. Hale didn't pay $4.50 (or so he said); \"I can't,\" he'd told the U.S. clerk at 5pm."
    expected = blank("en")(text)
    assert split(text) == ([token.text for token in expected], [token.idx for token in expected])


def test_typesetting_does_not_change_the_tokens():
    plain = "\"It's the café's well-known fault--not mine,\" she said... 'Fine.'"
    typeset = "“It’s the café’s well-\r\nknown fault — not\u00a0mine,”\tshe said… ‘Fine.’"
    assert split(unicodedata.normalize("NFD", typeset))[0] == split(plain)[0]
    story = example("long.txt")
    assert split(textwrap.fill(story, 40))[0] == split(story)[0]


@given(st.text())
def test_offsets_rise_within_any_text(text):
    tokens, offsets = split(text)
    assert len(tokens) == len(offsets) and all(tokens) and offsets == sorted(offsets)
    assert all(not text[offset].isspace() for offset in offsets)


@given(st.lists(st.text("a\0é𝔸\ud800 \n\u2003\x85\x1c", max_size=24) | st.text("ab", min_size=14, max_size=18)))
def test_the_table_finds_the_runs_that_python_does(parts):
    forms, text = WordTypes(), " ".join(parts)
    table = RunTable(lambda run: array("i", [forms[run], 0]))
    for _ in range(2):
        ids, offsets = table(text)
        assert [forms.forms[number] for number in ids] == text.split()
        assert offsets.tolist() == [found.start() for found in re.finditer(r"\S+", text)]


def test_compounds_split_as_spacy_does():
    draw, parts = random.Random(0), ["word", "Word", "not", "a", "www", "-", "-", "--", "—", *",!.'\"("]
    text = " ".join("word" + "".join(draw.choices(parts, k=draw.randint(2, 5))) for _ in range(10_000))
    assert split(text) == split(text, Tokeniser.of_pipeline(blank("en")))


MARKS = ".,;:!?\"'()[]_*“’—-/$%<=8D@"
PARTS = {
    "en": "word Word Mr e.g n't can not 's km www .com",
    "de": "wort Straße z.B Dr 's ’n km ä www .de",
    "fr": "mot Été l' qu' aujourd'hui M t il km -t-il",
    "it": "parola dell' L' po' sig Art km è",
    "es": "palabra ¿ ¡ Sr EE.UU pal km ñ",
    "ru": "слово Он т.е г км ё",
}


@pytest.mark.parametrize("lang", PARTS)
def test_stored_rules_split_as_spacy_does(lang):
    draw, parts, pipeline = random.Random(0), [*MARKS, *PARTS[lang].split()], blank(lang)
    runs = ["".join(draw.choices(parts, k=draw.randint(1, 6))) for _ in range(20_000 if lang == "en" else 3000)]
    text = " ".join([*runs, *pipeline.tokenizer.rules, voice("chatty"), example("long.txt")])
    assert split(text, Tokeniser.for_language(lang)) == split(text, Tokeniser.of_pipeline(pipeline))
