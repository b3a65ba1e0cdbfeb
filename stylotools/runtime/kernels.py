"""Compiling numerical kernels."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any, TypeVar, cast

import numba
from numba.core import event

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS: dict[str, Any] = {"error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile on first use, and keep the machine code for later runs."""
    try:
        return cast(Function, numba.njit(cache=True, **_OPTIONS)(function))
    except RuntimeError:  # numba found no writable folder for its cache
        return cast(Function, numba.njit(**_OPTIONS)(function))


def subroutine(function: Function) -> Function:
    """Part of a kernel. It cannot allocate or be called from Python, and so it compiles and runs faster."""
    options: dict[str, Any] = {"no_cpython_wrapper": True, "_nrt": False}
    return cast(Function, numba.njit(**_OPTIONS, **options)(function))


class _FirstCompilation(event.Listener):
    def __init__(self, tell: Callable[[bool], None]) -> None:
        self._tell, self._told = tell, False

    def on_start(self, started: Any) -> None:
        if not self._told:
            self._told = True
            self._tell(started.data["dispatcher"].stats.cache_path is not None)

    def on_end(self, _: Any) -> None:
        pass


def before_compiling(tell: Callable[[bool], None]) -> AbstractContextManager[object]:
    """Within the block, call `tell` once if a kernel has to be compiled, with whether its code will be kept."""
    listening: AbstractContextManager[object] = event.install_listener("numba:compile", _FirstCompilation(tell))
    return listening
