"""Long loops: a progress bar that shows only once they are slow, and parallel jobs."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

_QUIET_SECONDS = 2


def tracked(items: Iterable[T], what: str, progress: bool, total: int | None = None) -> Iterable[T]:
    """Pass `items` through, with a bar on standard error if they take more than a moment."""
    if not progress:
        return items
    from tqdm import tqdm

    return tqdm(items, desc=what, total=total, delay=_QUIET_SECONDS, leave=False)


def mapped(
    function: Callable[[T], R], tasks: Sequence[T], what: str, progress: bool, n_jobs: int | None
) -> list[R]:
    """Apply `function` to each task through joblib, and return the results in order.

    For results that do not depend on `n_jobs`, give each task its own random generator.
    """
    if len(tasks) == 1:
        return [function(tasks[0])]
    from joblib import Parallel, delayed

    results = Parallel(n_jobs, return_as="generator")(delayed(function)(task) for task in tasks)
    return list(tracked(results, what, progress, len(tasks)))
