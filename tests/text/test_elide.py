import pytest
from support import EXAMPLES, shell, stylo

from stylotools import api
from stylotools.core.errors import StyloError
from stylotools.text.elide import Elider
from stylotools.text.word_lists import read_word_list
from stylotools.text.word_types import Strings


def test_eliding_keeps_common_words_punctuation_and_clitics():
    text = [{"text": "The walrus won't eat 12 oysters; it's the carpenter's."}]
    record = stylo("elide", "--keep", 20, stdin=text).record
    expected = "The <{1}> wo n't <{4}> <{5}> <{6}> ; it 's the <{11}> 's ."
    assert " ".join(record["elided"]) == expected.format(*record["pos"])
    distorted = stylo("elide", "--keep", 20, "--mask", "asterisk", "--plain", stdin=text).stdout
    assert distorted == b"The ****** wo n't *** ## ******* ; it 's the ********* 's .\n"


def test_keeping_all_none_or_ones_own_words():
    tokens, tags = Strings.of(["The", "Straße", "1984", "!"]), Strings.of(["DT", "NN", "CD", "."])
    assert Elider([], None)(tokens, tags).tolist() == tokens.tolist()
    assert Elider(["the"], 0)(tokens, tags).tolist() == ["<DT>", "<NN>", "<CD>", "!"]
    assert Elider(["STRASSE", "the"], 1)(tokens, tags).tolist() == ["<DT>", "Straße", "<CD>", "!"]
    assert Elider(["the"], 1, "single-asterisk")(tokens).tolist() == ["The", "*", "#", "!"]


@pytest.mark.parametrize(
    "content",
    ["the\nof\n", "\ufeffthe\r\n\r\nof", "word,count\nof,5\nthe,9\n", "# mine\n9 the\n5 of\n", '"of";5\n"the";9'],
)
def test_word_lists_as_people_save_them(tmp_path, content):
    (tmp_path / "list").write_bytes(content.encode())
    assert read_word_list(str(tmp_path / "list")) == ["the", "of"]


def test_prose_is_not_a_word_list():
    with pytest.raises(StyloError, match="not a word list"):
        read_word_list(str(EXAMPLES / "long.txt"))


@pytest.mark.parametrize(
    ("lang", "text", "kept"),
    [
        ("fr", "L'okapi qu’il voit", "L' qu' il"),
        ("it", "L'okapi dell'okapi", "L' dell'"),
        ("tr", "İki okapi İÇİN için", "İki İÇİN için"),
        ("el", "Της οκάπι τους ΤΗΣ", "Της τους ΤΗΣ"),
        ("de", "daß Okapi weiß", "daß weiß"),
        ("hr", "To je okapi", "To je"),
        ("sr", "То је окапи, to je", "То је , to je"),
    ],
    ids=lambda value: value if len(value) == 2 else "",
)
def test_a_languages_commonest_words_are_kept_however_they_are_spelt(lang, text, kept):
    elided = api.Elider(text=api.TextSettings(lang=lang, keep=400))(text)["elided"]
    assert " ".join(token for token in elided if not token.startswith("<")) == kept


def test_a_contraction_cut_between_chunks_is_elided_as_it_is_whole():
    text, eliding, cutting = [{"text": "We can't go"}], "stylo-elide --keep 20", "stylo-chunk --size 2"
    for stages in (f"{eliding} | {cutting}", f"{cutting} | {eliding}"):
        first, second = shell(stages, text).records
        assert (first["elided"][1], second["elided"][0]) == ("ca", "n't")
    assert api.Elider(text=api.TextSettings(keep=20))("We ca")["elided"][1] != "ca"
