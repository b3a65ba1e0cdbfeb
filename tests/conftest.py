import gc
import json
import shutil

import pytest
from filelock import FileLock
from hypothesis import settings
from population import documents
from support import EXAMPLES, stylo

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

# As in the commands. With torch and spaCy loaded, the collector's usual rounds are slow.
gc.set_threshold(100_000, 50, 100)

SMALL = {"ngram": ["--size", 250], "paper": ["--size", 200, "--keep", 150, "--epochs", 12]}


@pytest.fixture(scope="session")
def once(tmp_path_factory, worker_id):
    """Build a folder once for all the test processes."""
    base = tmp_path_factory.getbasetemp()
    shared = base if worker_id == "master" else base.parent

    def build(name, make):
        with FileLock(shared / f"{name}.lock"):
            if not (shared / name).exists():
                make(shared / name)
        return shared / name

    return build


@pytest.fixture(scope="session")
def model_by(once):
    """A model of the demo's authors, by any method."""

    def trained(arch):
        flags = ["--arch", arch, *SMALL.get(arch, [])]
        return once(arch, lambda path: stylo("train", "attribute", *flags, EXAMPLES / "known", "-o", path))

    return trained


@pytest.fixture(scope="session")
def paper_model(model_by):
    return model_by("paper")


@pytest.fixture(scope="session")
def ngram_model(model_by):
    return model_by("ngram")


@pytest.fixture(scope="session")
def known(once):
    """The demo's known texts, prepared as the default method does."""
    path = once("known.jsonl", lambda path: stylo("elide", "--keep", 50000, "examples/known", "-o", path))
    return list(map(json.loads, path.read_bytes().splitlines()))


@pytest.fixture(scope="session")
def verify_model(once):
    known = documents(range(24))
    return once("verify", lambda path: stylo("train", "verify", "--keep", "all", "-o", path, stdin=known))


@pytest.fixture
def without_libraries(tmp_path):
    """An environment in which the libraries that only training may use cannot be imported."""
    (folder := tmp_path / "absent").mkdir()
    for name in ("spacy", "wordfreq", "torch"):
        (folder / f"{name}.py").write_text("raise ImportError")
    return {"PYTHONPATH": str(folder)}


@pytest.fixture
def model_copy(paper_model, tmp_path):
    return shutil.copytree(paper_model, tmp_path / "copy")


@pytest.fixture(scope="session")
def rule_pipeline(once):
    """A spaCy pipeline whose tags follow from spelling, with vectors for two words."""

    def make(path):
        import spacy

        pipeline = spacy.blank("en")
        ruler = pipeline.add_pipe("attribute_ruler")
        ruler.add([[{}]], {"TAG": "OTHER"})
        ruler.add([[{"LOWER": {"REGEX": "ed$"}}]], {"TAG": "PAST"})
        ruler.add([[{"LOWER": "the"}]], {"TAG": "THE"})
        pipeline.vocab.set_vector("the", pipeline.vocab.vectors.data.dtype.type([1, 2, 3]))
        pipeline.vocab.set_vector("London", pipeline.vocab.vectors.data.dtype.type([4, 5, 6]))
        pipeline.to_disk(path)

    return once("rules", make)
