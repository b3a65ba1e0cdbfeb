"""spacy_tagger.py, then the paper's CNN as plain Conv1d layers. Its weights are random, which takes as long."""

import json
import sys
import time

import torch
from spacy_tagger import tagged, tagger_alone

from stylotools.text.word_lists import frequent_words

pipeline = tagger_alone(sys.argv[1])
tags = {tag: row for row, tag in enumerate(pipeline.get_pipe("tagger").labels)}
words = {word: row for row, word in enumerate(frequent_words("en", 1000), len(tags))}
embedding, output = torch.nn.Embedding(len(tags) + len(words), 300), torch.nn.Linear(300, 14)
filters = [torch.nn.Conv1d(300 + len(tags), 100, width) for width in (1, 2, 3)]
tokens, start = 0, time.perf_counter()
with torch.inference_mode():
    for document in tagged(pipeline, sys.argv[2]):
        tokens += len(document)
        rows = torch.tensor([(words.get(word, tags[tag]), tags[tag]) for word, tag in document])
        for segment in (each for each in rows.split(1500) if len(each) >= len(filters)):
            inputs = torch.cat([embedding(segment[:, 0]), torch.eye(len(tags))[segment[:, 1]]], dim=1).T
            output(torch.cat([layer(inputs).relu().amax(dim=1) for layer in filters])).softmax(dim=0)
print(json.dumps({"tokens": tokens, "seconds": time.perf_counter() - start}))
