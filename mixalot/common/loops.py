"""Long loops: a progress bar that shows only once they are slow, and parallel jobs."""

import sys
from collections.abc import Callable, Iterable, Sequence

lazy from joblib import Parallel, delayed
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


def mapped[T, R](
    function: Callable[[T], R], tasks: Sequence[T], what: str, progress: bool, n_jobs: int | None
) -> list[R]:
    """Apply `function` to each task through joblib, and return the results in order.

    For results that do not depend on `n_jobs`, give each task its own random generator.
    """
    if len(tasks) == 1:
        return [function(tasks[0])]
    # The bar counts tasks as they are sent, since not every back end yields results as they come.
    return list(Parallel(n_jobs)(delayed(function)(t) for t in tracked(tasks, what, progress)))
