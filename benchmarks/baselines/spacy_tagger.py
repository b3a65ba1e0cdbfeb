"""Tag the texts of a JSONL file with a spaCy pipeline's tagger alone, and print how many tokens there were."""

import json
import sys
from pathlib import Path

from stylotools.cli.process import without_torch
from stylotools.text.taggers import load_pipeline

without_torch()
pipeline = load_pipeline(sys.argv[1], exclude=["parser", "ner", "lemmatizer", "senter", "attribute_ruler"])
with Path(sys.argv[2]).open() as lines:
    texts = (" ".join(json.loads(line)["text"].split()) for line in lines)
    print(sum(len([token.tag_ for token in doc]) for doc in pipeline.pipe(texts, batch_size=1)))
