"""All that a command changes in its process for the sake of speed. The Python interface does none of it."""

import gc
import os
import sys
from typing import Any

from stylotools.attribution.methods import METHODS

_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "BLIS_NUM_THREADS")


def at_start(trains: bool) -> None:
    # Records hold millions of tokens and no cycles, so the collector's usual rounds find nothing.
    gc.set_threshold(100_000, 50, 100)
    if not trains:  # -j is a filter's only parallelism, and idle threads would spin
        for limit in _THREAD_LIMITS:
            os.environ.setdefault(limit, "1")


def once_parsed(flags: dict[str, Any]) -> None:
    """spaCy, which has the rules of languages other than English, imports torch if it can: two seconds and 180 MB.

    It has no switch for that. A pipeline that the user names may need torch, as some methods do to train.
    """
    if not (flags.get("spacy") or ("arch" in flags and METHODS[flags["arch"]].needs_torch)):
        sys.meta_path.insert(0, _NoTorch())


class _NoTorch:
    """A finder, because SciPy trips over the usual None in sys.modules."""

    def find_spec(self, name: str, *_: object) -> None:
        if name == "torch":
            raise ModuleNotFoundError("torch is not used in this run", name=name)


def before_exit() -> None:
    """Python's last collection would search every object of the numerical libraries."""
    gc.freeze()
