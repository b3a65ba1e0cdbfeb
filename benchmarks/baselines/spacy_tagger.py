"""Tag a JSONL file's texts with a spaCy pipeline's tagger alone. Prints the seconds that took, without start-up."""

import json
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from stylotools.text.tagging.taggers import load_pipeline


def tagged(pipeline: Any, path: str) -> Iterator[list[tuple[str, str]]]:
    with Path(path).open() as lines:
        texts = (" ".join(json.loads(line)["text"].split()) for line in lines)
        for document in pipeline.pipe(texts, batch_size=1):
            yield [(token.lower_, token.tag_) for token in document]


def tagger_alone(name: str) -> Any:
    return load_pipeline(name, exclude=["parser", "ner", "lemmatizer", "senter", "attribute_ruler"])


if __name__ == "__main__":
    pipeline, start = tagger_alone(sys.argv[1]), time.perf_counter()
    tokens = sum(map(len, tagged(pipeline, sys.argv[2])))
    print(json.dumps({"tokens": tokens, "seconds": time.perf_counter() - start}))
