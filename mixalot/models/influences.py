"""Which words decide a result."""

from typing import Self

import numpy as np
import pandas as pd

from mixalot.common.arguments import whole_number
from mixalot.common.counts import Labels
from mixalot.common.results import Result
from mixalot.core.arrays import Floats, Ints
from mixalot.plots.bars import bars
from mixalot.plots.canvas import Axes


class Influence(Result):
    """What each word does to one number, such as a Bayes factor, a share or the odds of a cut.

    Removing a word means striking it from the word list: from the text and from every profile
    or prior. Constants that were fitted stay as they are.

    Attributes
    ----------
    quantity : str
        What the number is.
    value : float
        The number, with every word in.
    """

    quantity: str
    value: float
    _words: pd.DataFrame

    @classmethod
    def of(cls, quantity: str, value: float, words: Labels, counts: Ints, without: Floats) -> Self:
        """Rank `words` by how far `value` moves to `without` when each is removed."""
        with np.errstate(invalid="ignore"):  # An infinite value that stays so has not moved.
            contribution = np.where(without == value, 0.0, value - without)
        columns = {"count": counts, "contribution": contribution, "without": without}
        frame = pd.DataFrame(columns, index=words if words.nlevels > 1 else words.rename("word"))
        return cls(quantity, value, frame.iloc[np.argsort(-np.abs(contribution), kind="stable")])

    def to_frame(self) -> pd.DataFrame:
        """Give a row per word, the most influential first.

        ``count`` is its tokens in the text, ``without`` the number with that word removed, and
        ``contribution`` the difference that the word makes, ``value - without``.
        """
        return self._words.copy()

    def summary(self) -> str:
        """Name the five words that matter most."""
        if not self._words["count"].any():
            return f"{self.quantity}: {self.value:.3f}, from the prior: no listed word occurs."
        lines = [
            f"  without {word!r}: {without:.3f} (it contributes {contribution:+.3f})"
            for word, _, contribution, without in self._words.head(5).itertuples()
        ]
        return "\n".join([f"{self.quantity}: {self.value:.3f}", *lines])

    def plot(self, ax: Axes | None = None, *, top: int = 15) -> Axes:
        """Draw the contributions of the `top` words."""
        shown = self._words["contribution"].head(whole_number(top, "top"))
        return bars(shown, f"Contribution of each word\n{self.quantity}: {self.value:.3g}", ax)
