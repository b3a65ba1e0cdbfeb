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
    """Two libraries import another if they can, and have no switch for it.

    spaCy, which has the rules of languages other than English, imports torch: two seconds and 180 MB. A pipeline that
    the user names may need it, as some methods do to train. numba looks in scipy.linalg for a BLAS, which the kernels
    of stylo-unmask do not use: a quarter of a short run.
    """
    if not (flags.get("spacy") or ("arch" in flags and METHODS[flags["arch"]].needs_torch)):
        sys.meta_path.insert(0, _Without("torch"))
    if "threshold" in flags:
        sys.meta_path.insert(0, _Without("scipy.linalg"))


class _Without:
    """A finder, because SciPy trips over the usual None in sys.modules."""

    def __init__(self, module: str) -> None:
        self._module = module

    def find_spec(self, name: str, *_: object) -> None:
        if name == self._module:
            raise ModuleNotFoundError(f"{name} is not used in this run", name=name)


def before_exit() -> None:
    """Python's last collection would search every object of the numerical libraries."""
    gc.freeze()
