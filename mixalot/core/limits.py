"""Refusal of work that would not fit, before any of it is done."""

# FLINT and GMP abort the interpreter when memory runs out, so exact work is sized beforehand.
# Putting a rational in lowest terms is one call that cannot be interrupted, which sets this limit.
MAX_EXACT_BITS = 200_000_000
MAX_EXACT_SUM_BITS = 20_000_000_000  # In all the steps of a sum over cuts or partitions.
# The one budget for arrays. A call may hold a few working copies of its largest.
MAX_ARRAY_BYTES = 2**30


class LimitError(ValueError):
    """The input is past a stated size limit. The message names the limit and a way forward."""


def check_limit(size: float, limit: float, what: str, remedy: str) -> None:
    """Raise `LimitError` if `size`, a number of `what`, is above `limit`."""
    if size > limit:
        shown = f"{size:,.0f}" if size < 1e18 else "Over 1e18"
        raise LimitError(f"{shown} {what} is past the limit of {limit:,.0f}. {remedy}")


def check_memory(cells: float, what: str, remedy: str) -> None:
    """Refuse to hold `what`, if its `cells` of eight bytes each are past the memory budget."""
    check_limit(cells, MAX_ARRAY_BYTES // 8, f"cells in {what}", remedy)


def check_exact_size(bits: float, limit: float = MAX_EXACT_BITS) -> None:
    """Refuse an exact computation whose integers would hold more than `limit` bits."""
    check_limit(
        bits,
        limit,
        "bits of exact arithmetic (estimated)",
        "Use the float result instead, such as .log, .log10 or .mean().",
    )
