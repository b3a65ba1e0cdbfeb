"""Exactly the author's words come out, and what was left out is told."""

import random
from email.message import EmailMessage

import pytest
from reading.furniture import APPARATUS, OTHER, furnished, prose, run, word_file
from support import stylo

from stylotools import api
from stylotools.reading.formats import FORMATS


def read(tmp_path, name, content, **flags):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(api.read(tmp_path / name, **flags))


@pytest.mark.parametrize("name", FORMATS)
def test_random_prose_comes_back_from_among_random_furniture(tmp_path, name):
    for seed in range(40):
        paragraphs = prose(draw := random.Random(seed))
        content = furnished(name, paragraphs, draw)
        strict, usual = (
            " ".join(each["text"] for each in read(tmp_path, "a", content, format=name, own_words=own)).split()
            for own in (True, False)
        )
        assert strict == " ".join(paragraphs).split(), seed
        assert OTHER.split()[0] not in usual and [word for word in usual if word in strict] == strict, seed
        assert name not in ("html", "markdown", "tei") or usual.count(APPARATUS) == content.count(APPARATUS.encode())


def mail(body, headers="Content-Type: text/plain; charset=utf-8", encoding="utf-8"):
    return f"From: Smith, John <JS@example.org>\n{headers}\n\n{body}".encode(encoding)


@pytest.mark.parametrize(
    "body",
    [
        "On 4 July Jefferson wrote:\nwe hold these truths.\n\nI doubt it.",
        "On 4 July 2019 at 10:30 my landlord wrote:\n\nPay up. So I paid.",
        "The plan:\n\nFrom: London\nTo: Paris\nDate: 4 May\n\nDoes it suit you?",
        "Date: 4 May 2025\nTime: 10:30\nContact: ann@example.org\n\nDo come along.",
        "One thought.\n--\nAnd here is a second thought that came later.",
        "This message is confidential, and I sent the last one in error.",
        "Notes\n-----\n\n    An indented paragraph of my own, which stays.\n\n| a | b |",
    ],
    ids=range(7),
)
def test_a_senders_prose_is_not_taken_for_a_programs(tmp_path, body):
    (message,) = read(tmp_path, "a.eml", mail(body))
    assert (message["text"], message["sender"]) == (body, "js@example.org") and "author" not in message


def test_the_senders_words_go_on_after_a_quotation_or_a_forward(tmp_path):
    body = f"On 4 July Jefferson wrote:\n> {OTHER}\nQuite.\n----- Forwarded message from Bo -----\n{OTHER}\n"
    (message,) = read(tmp_path, "a.eml", mail(body + "----- End forwarded message -----\nWell?"))
    assert message["text"] == "On 4 July Jefferson wrote:\n\nQuite.\n\nWell?"
    assert message["dropped"] == {"quoted mail": 5, "forwarded mail": 16}


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [("windows-874", "cp874", "สวัสดี…"), ("ks_c_5601-1987", "cp949", "똠방각하"), ("gb2312", "gbk", "朱镕基")],
)
def test_charset_labels_mean_what_mail_and_the_web_mean(tmp_path, label, codec, text):
    assert read(tmp_path, "a.eml", mail(text, f"Content-Type: text/plain; charset={label}", codec))[0]["text"] == text
    assert read(tmp_path, "a.html", f"<meta charset='{label}'>{text}".encode(codec))[0]["text"] == text


def test_flowed_lines_are_joined_and_an_unescaped_from_splits_nothing(tmp_path):
    flowed = mail("A sen \ntence.\n From here.\n> Not \n> hers.", "Content-Type: text/plain; format=Flowed; DelSp=Yes")
    start = b"From a@example.org Tue May  5 10:00:00 2020\n"
    texts = read(tmp_path, "a.mbox", start + flowed + b"\n\n" + start + mail("Open:\n\nFrom 9:30 until 10:30\nor so."))
    assert [each["text"] for each in texts] == ["A sentence.\nFrom here.", "Open:\n\nFrom 9:30 until 10:30\nor so."]


def test_text_on_both_sides_of_a_picture_is_read_and_an_attached_message_is_not(tmp_path):
    message, other = EmailMessage(), EmailMessage()
    message.set_content("Before.")
    other.set_content(OTHER)
    message.add_attachment(b"png", "image", "png", disposition="inline")
    message.add_attachment("After.", disposition="inline")
    message.add_attachment(other, disposition="inline")
    assert read(tmp_path, "a.eml", bytes(message))[0]["text"] == "Before.\n\nAfter."


@pytest.mark.parametrize(
    ("name", "content", "meant"),
    [
        ("a.md", "".join(f"{'  ' * n}- w\n" for n in range(30)) + "\nEnd.", "w " * 30 + "End."),
        (
            "a.md",
            "Use the <title> tag.\n\n<script> is another.\n\nEnd.",
            "Use the <title> tag. <script> is another. End.",
        ),
        ("a.html", "<title>No</title><article>Yes.</article>", "Yes."),
        ("a.html", "<font>w " * 400, "w " * 400),
        (
            "a.html",
            "<p>An area of 3 m<sup>2</sup>, they said.<sup>4</sup> 1<sup>st</sup>",
            "An area of 3 m2, they said. 1st",
        ),
        ("a.html", "<aside><p>All of the prose is here.</aside><footer>No</footer>", "All of the prose is here."),
        ("a.html", "<main><section id=related-work><h2>Related work</h2>Mine.</section></main>", "Related work Mine."),
        ("a.html", "<figure><figcaption>One</figcaption></figure><address>two</address>three", "One two three"),
        ("a.rtf", r"{\rtf1\ansicpg1251 \'e4\'e0 \u-10179?\u-8704? a\cell b\cell\row}", "да 😀 a b"),
        ("a.xml", "<TEI><text>well-<lb/>known, with¬<lb/>out</text></TEI>", "well- known, without"),
    ],
    ids=range(10),
)
def test_nothing_is_lost_split_or_glued(tmp_path, name, content, meant):
    assert read(tmp_path, name, content)[0]["text"].split() == meant.split()


def test_headed_apparatus_goes_up_to_the_first_prose(tmp_path):
    own = "It began to rain before the ferry left, and it did not stop until we were across."
    listed = "Contents\nOne .... 3\nTwo .... 9\n\n{0}\n\nWorks Cited\n\nRoe, A. Tides. 1999.\n\n{0}\n\nNotes\n\n{0}"
    (text,) = read(tmp_path, "a.txt", listed.format(own), own_words=True)
    assert text["text"] == f"{own}\n\n{own}\n\nNotes\n\n{own}" and text["dropped"] == {"contents": 7, "bibliography": 6}


def test_a_scholar_chooses_the_elements_of_a_play(tmp_path):
    (tmp_path / "a.xml").write_text(
        "<TEI><text><sp><speaker>Ann</speaker><l>Go<stage>Exit</stage>now</l></sp></text></TEI>"
    )
    play = stylo("read", "--tei-drop", "speaker,stage", tmp_path / "a.xml").record
    assert (play["text"].split(), play["dropped"]) == (["Go", "now"], {"<speaker>": 1, "<stage>": 1})


def test_what_was_dropped_is_counted_totalled_and_shown(tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.docx").write_bytes(word_file(f"<w:p>{run('Mine.')}{run(OTHER, '<w:vanish/>')}</w:p>"))
    first, _ = stylo("read", tmp_path).records
    assert first["dropped"] == {"hidden text": 5} and "author" not in first
    assert (first["creator"], first["last_editor"], first["created"]) == ("Ann", "Bo", "2020-01-02")
    assert stylo("read", "--summary", tmp_path).record["dropped"] == {"hidden text": 10}
    assert (
        stylo("read", "--show-dropped", "a.docx", cwd=tmp_path).stdout.decode() == f"a.docx: hidden text\n    {OTHER}\n"
    )


def test_a_thread_saved_as_text_gets_a_warning(tmp_path):
    (tmp_path / "a.txt").write_text(f"Yes.\n\nVon: Bo <bo@example.org>\nBetreff: Re\n\n{OTHER}")
    assert "a.txt: it looks like a mail thread" in stylo("read", tmp_path).stderr
    assert stylo("read", "-q", tmp_path).stderr == stylo("read", "examples/known").stderr == ""
