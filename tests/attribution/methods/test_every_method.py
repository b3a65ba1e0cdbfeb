"""What every line in the table of methods must do. test_explanations.py also tries each."""

import pickle
from pathlib import PurePath

import cloudpickle
import pytest
from support import EXAMPLES, TRUTH, example, stylo

from stylotools import api
from stylotools.attribution.methods import METHODS
from stylotools.core.models import FORMAT, Model

pytestmark = pytest.mark.parametrize("arch", METHODS)
TEXT = example("disputed/1.txt")


def test_it_names_the_authors_with_spacy_wordfreq_and_torch_gone(arch, model_by, without_libraries):
    results = stylo("attribute", "-m", model_by(arch), "--explain", "examples/disputed", env=without_libraries).records
    assert {each["id"]: each["predicted"] for each in results} == TRUTH
    for each in results:
        probabilities = [entry["probability"] for entry in each["ranking"]]
        assert probabilities == sorted(probabilities, reverse=True) and sum(probabilities) == pytest.approx(1, abs=1e-4)


def test_its_model_is_only_data_and_says_how_good_it_is(arch, model_by):
    model = Model.load(model_by(arch))
    assert {PurePath(name).suffix for name in model.files} <= {".json", ".npy", ".onnx", ".txt"}
    assert (model["format"], model["settings"]["arch"]) == (FORMAT, arch)
    assert {"method", "new_works", "segments"} <= model["quality"].keys()


def test_a_result_depends_on_neither_neighbours_nor_the_route_nor_the_process(arch, model_by):
    model = model_by(arch)
    attribute = api.Attributor(model)
    alone = attribute(TEXT)
    assert list(map(attribute, [example("long.txt"), TEXT]))[1] == alone
    assert list(attribute.by_document(api.Chunker(model, size=70)(api.Elider(model)(TEXT)))) == [alone]
    assert pickle.loads(cloudpickle.dumps(attribute))(TEXT) == alone


def test_a_last_segment_of_one_token_is_scored(arch, model_by):
    size = Model.load(model_by(arch))["preprocessing"]["chunk"]["size"]
    tokens = api.Tagger()(example("long.txt"))["tokens"][: size + 1]
    assert sum(api.Attributor(model_by(arch), explain=True)({"tokens": tokens})["votes"].values()) == 2


def test_shuffled_bags_are_refused_if_it_reads_word_order(arch, model_by, tmp_path):
    model = model_by(arch)
    (bag,) = api.Chunker(model, bootstrap=1, size=400)({"text": TEXT, "author": "a"})
    attribute = api.Attributor(model, explain=True)
    for shuffled in (bag, api.Chunker(size=300)(bag)[0]):
        if METHODS[arch].reads_order:
            with pytest.raises(api.RecordError, match="reads word order"):
                attribute(shuffled)
        else:
            assert not attribute(shuffled)["explanation"].get("passages")
    if METHODS[arch].reads_order:
        with pytest.raises(api.StyloError, match="reads word order"):
            api.train_attribute([bag], tmp_path, arch=arch)


def test_the_order_of_its_training_texts_changes_nothing(arch, tmp_path):
    texts = [each for each in api.read(EXAMPLES / "known") if "/f" in each["id"].removeprefix(str(EXAMPLES))]
    for name, ordered in (("forward", texts), ("backward", texts[::-1])):
        api.train_attribute(ordered, tmp_path / name, arch=arch, size=200, epochs=1)
    assert Model.load(tmp_path / "forward").hash == Model.load(tmp_path / "backward").hash


def test_help_has_its_summary_and_flags(arch):
    shown = " ".join(stylo("train", "attribute", "--help").stdout.decode().split())
    assert f"{arch}: {METHODS[arch].summary}." in shown
    assert all(f"--{setting.name.replace('_', '-')} " in shown for setting in METHODS[arch].settings)
