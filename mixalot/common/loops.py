"""Long loops: a progress bar that shows only once they are slow, and parallel jobs."""

import sys
from collections.abc import Callable, Iterable, Sequence
from typing import Any

lazy from joblib import Parallel, delayed, effective_n_jobs
lazy from tqdm import tqdm

_QUIET_SECONDS = 2


def tracked[T](
    items: Iterable[T], what: str, progress: bool, total: int | None = None
) -> Iterable[T]:
    """Pass `items` through, with a bar in a terminal or a notebook if they take over a moment."""
    if not progress:
        return items
    disable = False if "ipykernel" in sys.modules else None  # None is off, but for a terminal.
    return tqdm(items, what, total, leave=False, delay=_QUIET_SECONDS, disable=disable)


def mapped[R](
    function: Callable[..., R], tasks: Sequence[Any], what: str, progress: bool, n_jobs: int | None
) -> list[R]:
    """Call `function` on each tuple of arguments through joblib, and return the results in order.

    For results that do not depend on `n_jobs`, give each task its own random generator.
    """
    # The bar counts tasks as they are sent, since not every back end yields results as they come.
    sent = tracked(tasks, what, progress)
    if len(tasks) == 1 or effective_n_jobs(n_jobs) == 1:  # So a warning finds the user's line.
        return [function(*task) for task in sent]
    return list(Parallel(n_jobs)(delayed(function)(*task) for task in sent))
