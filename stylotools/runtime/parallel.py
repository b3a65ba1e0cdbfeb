"""The ordered parallel map behind -j and --cluster."""

import multiprocessing
import multiprocessing.connection
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

from stylotools.core.errors import StyloError
from stylotools.runtime.devices import cuda_has_started

Task = TypeVar("Task")
Result = TypeVar("Result")

_QUEUED_PER_WORKER = 3
_work: Callable[[Any], Any]


class Pending(Protocol):
    def done(self) -> bool: ...

    def result(self) -> Any: ...


@dataclass(frozen=True)
class Workers:
    submit: Callable[[Any], Pending]
    count: int


def ordered_map(
    work: Callable[[Task], Result], tasks: Iterable[Task], jobs: int, cluster: str | None = None
) -> Generator[Result, None, None]:
    """Like `map`, in `jobs` processes or on a cluster. `work` goes to each worker once, and few tasks wait."""
    if (jobs == 1 or cuda_has_started()) and not cluster:
        yield from map(work, tasks)
        return
    from stylotools.runtime.cluster import on_cluster

    pending: deque[Pending] = deque()
    with on_cluster(cluster, work) if cluster else _forked(jobs, work) as workers:
        for task in tasks:
            pending.append(workers.submit(task))
            while pending and (pending[0].done() or len(pending) >= workers.count * _QUEUED_PER_WORKER):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


@contextmanager
def _forked(jobs: int, work: Callable[[Any], Any]) -> Iterator[Workers]:
    others = set(multiprocessing.active_children())
    # Forked workers inherit the loaded model and the imports, which a fresh process would spend seconds on.
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("fork"), _start_worker, (work,))
    try:
        yield Workers(lambda task: pool.submit(_run, task), jobs)
        pool.shutdown()
    except BrokenProcessPool:
        raise StyloError("a worker process died", "if memory ran out, use a smaller -j") from None
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        for worker in set(multiprocessing.active_children()) - others:
            worker.kill()


def _start_worker(work: Callable[[Any], Any]) -> None:
    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C means
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        multiprocessing.connection.wait([parent.sentinel])
        os._exit(1)


def _run(task: Any) -> Any:
    return _work(task)
