"""The thread budget of a run, and ordered maps that spend it. No result may depend on the budget."""

import multiprocessing
import os
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor, ThreadPoolExecutor
from typing import TypeVar

from ncclust.support.errors import NcclustError
from ncclust.support.progress import with_progress

T = TypeVar("T")
R = TypeVar("R")

_budget = 1


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def set_threads(count: int) -> None:
    global _budget
    _budget = count


def thread_count() -> int:
    return _budget


def spans(total: int, size: int) -> list[tuple[int, int]]:
    """Half-open ranges of at most `size` that cover 0..total."""
    return [(start, min(start + size, total)) for start in range(0, total, size)]


def thread_map(function: Callable[[T], R], items: Sequence[T], doing: str) -> list[R]:
    """For work that releases the GIL: compiled kernels, BLAS, zlib and outside programs."""
    return _map(lambda: ThreadPoolExecutor(_budget), function, items, doing)


def process_map(function: Callable[[T], R], items: Sequence[T], doing: str) -> list[R]:
    """For work that holds the GIL, as ViennaRNA does. The function and its items must pickle."""
    return _map(lambda: ProcessPoolExecutor(_budget, multiprocessing.get_context("fork")), function, items, doing)


def _map(start_pool: Callable[[], Executor], function: Callable[[T], R], items: Sequence[T], doing: str) -> list[R]:
    if _budget == 1 or len(items) < 2:
        return list(with_progress(map(function, items), doing, len(items)))
    pool = start_pool()
    try:
        return list(with_progress(pool.map(function, items), doing, len(items)))
    except BrokenExecutor as error:
        raise NcclustError(
            f"a worker was killed while {doing}; allow the job more memory, or use fewer --threads"
        ) from error
    finally:
        pool.shutdown(cancel_futures=True)
