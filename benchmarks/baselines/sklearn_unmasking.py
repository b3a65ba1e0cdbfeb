"""Generalized unmasking of two text files as a plain scikit-learn loop. Prints the seconds its 2,500 fits took."""

import re
import sys
import time
import warnings
from collections import Counter
from pathlib import Path

import numpy as np
from sklearn.model_selection import cross_validate
from sklearn.svm import LinearSVC

warnings.simplefilter("ignore")
texts = [re.findall(r"\w+|[^\w\s]", Path(path).read_text().lower()) for path in sys.argv[1:]]
columns = {token: column for column, (token, _) in enumerate(Counter(texts[0] + texts[1]).most_common(250))}
pools = [np.array([columns.get(token, 250) for token in text]) for text in texts]
draw = np.random.default_rng(0)
labels = np.repeat([1, -1], 30)
seconds = 0.0
for _ in range(10):
    draws = [np.concatenate([draw.permutation(p) for _ in range(21_000 // len(p) + 1)])[:21_000] for p in pools]
    counts = np.array([np.bincount(chunk, minlength=251)[:250] for chunk in np.reshape(draws, (60, 700))], float)
    start = time.perf_counter()
    for _ in range(25):
        fits = cross_validate(LinearSVC(), counts, labels, cv=10, return_estimator=True)
        order = np.argsort(np.mean([fit.coef_[0] for fit in fits["estimator"]], axis=0))
        counts = counts[:, order[5:-5]]
    seconds += time.perf_counter() - start
print(seconds)
