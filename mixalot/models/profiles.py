"""What is known of a hand's word rates."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from gmpy2 import mpq

from mixalot.common.arguments import Alpha, Number, dirichlet_prior, is_number, positive, rational
from mixalot.common.counts import Counts, Labels, Table, as_table, checked_words, quoted, word_order
from mixalot.common.results import Result, Series, counted
from mixalot.core.arrays import Ints
from mixalot.core.numerics.integers import short_rational
from mixalot.core.urn.blends import unexplained
from mixalot.core.urn.concentration import NO_SCATTER, fit_concentration
from mixalot.core.urn.source import Urn
from mixalot.plots.bars import bars
from mixalot.plots.canvas import Axes


class Profile(Result):
    """A hand's word rates: fixed, or with a Dirichlet distribution.

    Make one with `Profile.fixed`, `Profile.hierarchical` or `Profile.dirichlet`.

    Attributes
    ----------
    kind : str
        ``"fixed"``, ``"hierarchical"`` or ``"dirichlet"``.
    """

    kind: str
    # A symmetric prior stays a number until a text says how many words there are.
    _source: Urn | Number
    _words: Labels | None = None

    @classmethod
    def fixed(cls, references: Counts, pseudocount: Number = 1) -> Self:
        """Take a hand's rates as known: its pooled counts plus `pseudocount`, normalised.

        Parameters
        ----------
        references : DataFrame, Series or array
            The counts of the hand's undisputed texts.
        pseudocount : number
            Added to each word's total. With zero, a word that the hand never used rules it out.

        Examples
        --------
        >>> Profile.fixed([[2, 0], [3, 1]]).rates.tolist()
        [0.75, 0.25]
        """
        table = _references(references)
        return cls("fixed", pooled_urn(table.totals, pseudocount), table.words)

    @classmethod
    def hierarchical(
        cls, references: Counts, pseudocount: Number = 1, *, concentration: Number | None = None
    ) -> Self:
        r"""Let each text's rates scatter about the fixed profile :math:`p`: Dirichlet(:math:`c p`).

        Parameters
        ----------
        references : DataFrame or array
            The counts of the hand's undisputed texts, a row each. The scatter is that between
            rows, so give rows like the text to be scored: whole works, or scenes for a scene.
        pseudocount : number
            As for `Profile.fixed`.
        concentration : number, optional
            :math:`c`; the smaller, the more scatter. By default it is fitted to the rows by
            maximum likelihood and kept to six digits. Rows that scatter no more than independent
            draws give 1e15, which is the fixed profile in effect.
        """
        table = _references(references)
        pooled = pooled_urn(table.totals, pseudocount)
        if concentration is None:
            return cls("hierarchical", fitted_urn(pooled, table.values), table.words)
        urn = _scattered(pooled, positive(concentration, "concentration"))
        return cls("hierarchical", urn, table.words)

    @classmethod
    def dirichlet(cls, alpha: Alpha) -> Self:
        """Give a hand's rates any Dirichlet prior.

        Parameters
        ----------
        alpha : number, "1/k", or one number a word
            A small number stands for an unknown hand. Pooled counts plus a small number give the
            posterior of a known hand's rates.
        """
        if is_number(alpha):
            dirichlet_prior(alpha, None, 1, "alpha")
            return cls("dirichlet", alpha)
        values: Any = pd.Series(alpha, dtype=object) if isinstance(alpha, Mapping) else alpha
        if not len(values):
            raise ValueError("alpha is empty. Pass a number, or one number a word.")
        words = checked_words(values.index, "alpha") if isinstance(values, pd.Series) else None
        return cls("dirichlet", dirichlet_prior(values, None, len(values), "alpha"), words)

    @property
    def rates(self) -> Series[float]:
        """The mean rate of each word; empty for a symmetric prior, which has no words yet."""
        balls = self._source.balls if isinstance(self._source, Urn) else ()
        return pd.Series(Urn(balls, 0).parameters, index=self._words, name="rate")

    @property
    def concentration(self) -> float:
        """The sum of the Dirichlet parameters: infinite if fixed, NaN for a symmetric prior."""
        if not isinstance(self._source, Urn):
            return np.nan
        return self._source.total / self._source.step if self._source.step else np.inf

    def summary(self) -> str:
        """State the kind of profile, its size and its concentration."""
        if not isinstance(self._source, Urn):
            return f"Dirichlet profile with alpha = {self._source} for every word"
        line = f"{self.kind.capitalize()} profile of {counted(len(self._source.balls), 'word')}"
        if self.concentration == NO_SCATTER:
            return f"{line}, with no scatter beyond that of independent draws"
        return f"{line}, concentration {self.concentration:g}" if self._source.step else line

    def to_frame(self) -> pd.DataFrame:
        """Give the ``rate`` of each word."""
        return self.rates.to_frame()

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the rates of the twenty commonest words."""
        return bars(1000 * self.rates.nlargest(20), "Rate per thousand listed words", ax)


def _references(counts: Counts) -> Table:
    table = as_table(counts, "references")
    table.refuse_if_empty("they say nothing of a hand")
    return table


def pooled_urn(totals: Ints, pseudocount: Number) -> Urn:
    """The urn of a fixed profile, from the total of each word."""
    extra = rational(pseudocount, "pseudocount")
    if extra < 0:
        raise ValueError(f"pseudocount={pseudocount!r} must be zero or more.")
    if extra:
        extra = positive(pseudocount, "pseudocount")
    numerator, denominator = int(extra.numerator), int(extra.denominator)
    return Urn.reduced([n * denominator + numerator for n in totals.tolist()], 0)


def fitted_urn(pooled: Urn, rows: Ints) -> Urn:
    """The urn of a hierarchical profile, whose concentration is fitted to `rows`."""
    if rows.any(axis=1).sum() < 2:
        raise ValueError(
            "A concentration cannot be fitted to only one text: it measures the scatter "
            "between texts. Pass two or more rows, or make the hand's profile with Profile.fixed "
            "or Profile.hierarchical(..., concentration=)."
        )
    return _scattered(pooled, short_rational(fit_concentration(rows, pooled.parameters)))


def _scattered(pooled: Urn, concentration: mpq) -> Urn:
    top, bottom = int(concentration.numerator), int(concentration.denominator)
    return Urn.reduced([top * b for b in pooled.balls], bottom * pooled.total)


def matched(texts: Table, profiles: Mapping[Any, Profile]) -> tuple[Table, dict[Hashable, Urn]]:
    """Give each hand's urn in the word order of `texts`, which every hand together must explain."""
    if not isinstance(profiles, Mapping) or not all(
        isinstance(p, Profile) for p in profiles.values()
    ):
        raise TypeError(
            "profiles must map each hand's name to a Profile, as in {'Hamilton': Profile.fixed(h), "
            "'Madison': Profile.fixed(m)}. To pass reference counts directly, use attribute."
        )
    if len(profiles) < 2:
        raise ValueError(
            f"A blend takes two or more profiles, not {len(profiles)}. For a rival of whom nothing "
            "is known, add Profile.dirichlet(0.5)."
        )
    for hand, profile in profiles.items():
        if texts.words is None and profile._words is not None:
            texts = texts.aligned(profile._words, len(profile._words), f"the profile of {hand!r}")
    urns = {hand: urn_for(texts, profile, hand) for hand, profile in profiles.items()}
    check_explained(list(urns.values()), texts.totals, texts)
    return texts, urns


def urn_for(texts: Table, profile: Profile, hand: Hashable) -> Urn:
    """Give the urn of one `hand`, in the word order of `texts`."""
    source, k = profile._source, texts.matrix.shape[1]
    if not isinstance(source, Urn):
        return dirichlet_prior(source, None, k, texts.name)
    name = f"the profile of {hand!r}"
    order = word_order(profile._words, len(source.balls), name, texts.words, k, texts.name)
    return source if order is None else source.take(order)


def check_explained(urns: Sequence[Urn], counts: Ints, texts: Table) -> None:
    """Refuse `counts`, found in `texts`, if they hold a word that none of `urns` does."""
    if len(impossible := unexplained(urns, counts)):
        raise ValueError(
            f"No profile can produce {quoted(texts.columns[impossible])}, found in {texts.name}: "
            "every hand's rate is zero. Use a pseudocount above zero, or drop the word."
        )
