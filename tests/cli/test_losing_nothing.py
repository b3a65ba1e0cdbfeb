"""Each of these gives the whole input, or a message that names the cause."""

import gzip
import shutil

import pytest
from reading.writers import zipped
from support import EXAMPLES, jsonl, save, shell, stylo

from stylotools import api


@pytest.fixture
def desk(tmp_path):
    for name in ("archive/ann/a.txt", "archive/bo/a.txt", "inbox/ann/new.txt", "flat/ann_a.txt", "flat/bo_a.txt"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"The words of {name}.")
    return tmp_path


def test_a_zip_is_read_as_the_folder_that_it_holds(desk):
    files = {"ann/a.txt": "One.", "Zoë/b.md": "*Two.*", "bo/c.jsonl": '{"text": "Three."}', "__MACOSX/._a.txt": "x"}
    for name, top in (("plain.zip", ""), ("wrapped.zip", "spring/")):
        (desk / name).write_bytes(zipped({top + path: text for path, text in files.items()}))
        found = stylo("read", name, cwd=desk).records
        assert [(each["author"], each["text"]) for each in found] == [
            ("Zoë", "Two."),
            ("ann", "One."),
            ("bo", "Three."),
        ]
        assert found[1]["id"] == f"{name}/{top}ann/a.txt"


def test_records_in_a_sub_folder_take_its_name_unless_they_have_their_own(desk):
    save(desk / "inbox/ann/more.jsonl", [{"text": "A."}, {"text": "B.", "author": "bo", "claimed_author": "bo"}])
    assert [each["author"] for each in stylo("read", "inbox", cwd=desk).records] == ["ann", "bo", "ann"]
    direct = stylo("pair", "--known", "archive", "inbox", cwd=desk).records
    assert [each["claimed_author"] for each in direct] == ["ann", "bo", "ann"]
    assert shell("stylo-read inbox | stylo-pair --known archive", cwd=desk).records == direct


def test_names_label_the_known_side_and_claim_only_a_known_writer(desk):
    for name in ("Unknown_Novel.txt", "novel.txt", "bo_Novel.txt"):
        (desk / name).write_text("Words.")
    pairs = stylo(
        "pair", "--known", "flat", "--labels", "names", "Unknown_Novel.txt", "novel.txt", "bo_Novel.txt", cwd=desk
    )
    assert [each.get("claimed_author") for each in pairs.records] == [None] * 4 + ["bo"]
    assert "--labels names" in stylo("train", "attribute", "flat", "-o", "m", cwd=desk, status=1).stderr
    assert "--labels names" in stylo("pair", "--known", "flat", "novel.txt", cwd=desk).stderr


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("stylo-read archive -o archive/ann/a.txt", "is an input"),
        ("stylo-read --format text -o flat/bo_a.txt < flat/bo_a.txt", "is an input"),
        ("stylo-pair --known archive inbox --rejects archive/bo/a.txt", "is an input"),
        ("stylo-attribute -m flat inbox -o flat/ann_a.txt", "is an input"),
        ("stylo-pair --known archive/* inbox", "wildcard"),
        ("stylo-pair --known archive/*/* inbox", "wildcard"),
        ("stylo-verify --known '' inbox", "--known is empty"),
        ("stylo-read '' inbox", "an operand is empty"),
        ("stylo-read inbox --author-field Studnet -o out", "no input has the field 'Studnet'"),
        ("stylo-unmask flat/* --id-field nr", "no input has the field 'nr'"),
        ("stylo-unmask flat/* --chunks 100000", "--chunks"),
        ("stylo-read inbox --max-mb 99999999999999999999", "--max-mb"),
    ],
)
def test_misuse_is_named_and_changes_nothing(desk, command, words):
    before = {path: path.read_bytes() for path in desk.rglob("*") if path.is_file()}
    assert words in shell(command, cwd=desk, status=2).stderr
    assert {path: path.read_bytes() for path in desk.rglob("*") if path.is_file()} == before


def test_known_may_be_repeated_and_a_field_need_be_in_one_input_only(desk):
    (desk / "more.csv").write_text("Student,text\ncy,Words.\n")
    flags = ["--known", "archive", "--known", "more.csv", "--author-field", "student"]
    assert len(stylo("pair", *flags, "flat/bo_a.txt", cwd=desk).records) == 3


def test_large_numbers_survive(desk):
    record = {"id": "a", "text": "Words.", "card": 2**70 + 1, "deep": [{"n": -(2**64) - 1}]}
    (desk / "a.ndjson.gz").write_bytes(gzip.compress(jsonl([record])))
    found = stylo("elide", "--keep", 10**30, "--max-mb", 2 * 10**9, "a.ndjson.gz", "flat/bo_a.txt", cwd=desk).records[0]
    assert {name: found[name] for name in record} == record


def test_closed_streams(desk):
    assert len(shell("stylo-read inbox absent 2>&-", cwd=desk, status=3).records) == 1
    assert "standard output is closed" in shell("stylo-read inbox >&-", cwd=desk, status=1).stderr
    assert shell("stylo-read inbox -o out >&- <&-; cat out", cwd=desk).record["author"] == "ann"


def test_a_private_output_has_a_private_resume_file_and_old_drafts_go(desk):
    (desk / "out").touch(0o600)
    (desk / ".out.0123abcd.tmp").touch()
    stylo("read", "inbox", "--resume", "-o", "out", cwd=desk)
    assert {path.name: path.stat().st_mode & 0o777 for path in desk.glob(".out*")} == {".out.resume": 0o600}


def test_a_damaged_model_can_be_trained_again(desk, ngram_model):
    shutil.copytree(ngram_model, desk / "m")
    shutil.copytree(ngram_model, desk / ".m.0123abcd.tmp")
    (desk / "m/model.json").write_text("{")
    api.train_attribute(api.read(EXAMPLES / "known"), desk / "m", arch="delta")
    assert "arch:delta" in api.Attributor(desk / "m").signature and not list(desk.glob(".m*"))


@pytest.mark.parametrize("result", [{"value": 0.9, "verdict": "maybe", "same": True}, {"predicted": 3, "author": "3"}])
def test_a_result_that_we_could_not_have_written_is_refused(desk, result):
    for command in (["score"], ["report", "-o", desk / "r.html"]):
        assert "must be" in stylo(*command, stdin=[result], status=1).stderr
