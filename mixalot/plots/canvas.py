"""What all the pictures share: their axes, their colours and their treatment of labels."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "<", ">", "*", "h")
GREY = "#767676"


def canvas(ax: "Axes | None", width: float = 6.4, height: float = 4.0) -> "Axes":
    """Return `ax`, or the axes of a new figure of the given size in inches."""
    if ax is not None:
        return ax
    try:
        from matplotlib import pyplot
    except ImportError as error:
        raise ImportError(
            "Plotting needs matplotlib, which comes with mixalot's extra 'plot'. Run "
            'pip install ".[plot]" in a clone of mixalot, or pip install matplotlib.'
        ) from error
    _, ax = pyplot.subplots(figsize=(width, height), layout="constrained")
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def colour(position: int) -> str:
    """The colour of the series at `position`."""
    return COLOURS[position % len(COLOURS)]


def marker(position: int) -> str:
    """The marker of the series at `position`, which tells series apart without colour."""
    return MARKERS[position % len(MARKERS)]


def plain(label: Any) -> str:
    """Write a user's label so that matplotlib shows it as it is, dollar signs and all."""
    text = " ".join(map(str, label)) if isinstance(label, tuple) else str(label)
    return text.replace("$", r"\$")


def legend(ax: "Axes", handles: Sequence[Any], labels: Sequence[Any]) -> None:
    """Put a legend beside the axes. Passing labels in keeps those that start with ``_``."""
    names = [plain(label) for label in labels]
    ax.legend(handles, names, frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
