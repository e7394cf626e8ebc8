"""A text as a blend of known hands, under a stated model."""

from collections.abc import Hashable, Mapping, Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd
from gmpy2 import mpq
lazy import sympy

from mixalot.common.arguments import Alpha, Number, one_of, positive, rational, whole_number
from mixalot.common.counts import Counts, Table, as_text, quoted
from mixalot.common.loops import tracked
from mixalot.common.results import LN10, Result, counted
from mixalot.core.numerics.distributions import Distribution
from mixalot.core.urn.blends import BlendSum, unexplained
from mixalot.core.urn.source import Urn, log_evidence_without_each
from mixalot.models.evidences import Evidence, empty_note, urn_evidence
from mixalot.models.influences import Influence
from mixalot.models.profiles import Profile, matched
from mixalot.models.shares import Share
from mixalot.plots.canvas import Axes
from mixalot.plots.shares import share_curves

_ONLY_THE_PRIOR = "it is no evidence, and the shares are only the prior's"


class BlendShare(Share):
    """A hand's share from `blend`, in floats and, on request, exactly."""

    _sum: BlendSum
    _position: int
    _text: Table

    @cached_property
    def _distribution(self) -> Distribution:
        return self._sum.floats.share(self._position)

    def summary(self) -> str:
        """State the mean and the 90% interval."""
        return self._text.note_if_empty(_ONLY_THE_PRIOR) or super().summary()

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the density, with the 90% interval shaded."""
        return _marked_if_empty(super().plot(ax), self._text)

    def exact_mean(self) -> mpq:
        """The posterior mean, as a rational."""
        return self.exact_moment(1)

    def exact_moment(self, order: int) -> mpq:
        """The posterior mean of the share to the power `order`, as a rational."""
        return self._sum.exact.moment(self._position, whole_number(order, "order", least=0))

    def exact_cdf(self, x: Number) -> mpq:
        """The probability that the share is at most `x`, exactly. Needs a whole-number prior."""
        return self._sum.exact.cdf(self._position, min(max(rational(x, "x"), mpq(0)), mpq(1)))

    def polynomial(self) -> Any:
        """The density, as a ``sympy.Poly`` in ``w`` over ``QQ``. Needs a whole-number prior."""
        numerators, denominator = self._sum.exact.density(self._position)
        rationals = [sympy.QQ(numerator, denominator) for numerator in reversed(numerators)]
        return sympy.Poly.from_list(rationals, sympy.Symbol("w"), domain=sympy.QQ)

    def influence(self, *, progress: bool = True) -> Influence:
        """Find which words decide the mean share, from what it would be without each."""
        track = partial(tracked, what="Words", progress=progress)
        without = self._sum.means_without_each(self._position, track)
        quantity = f"Mean share of {self.hand}"
        return Influence.of(quantity, self.mean(), self._text.columns, self._sum.counts, without)


class Blend(Result):
    """The result of `blend`.

    Attributes
    ----------
    hands : tuple
        The names of the profiles, in the order given.
    evidence : Evidence
        The probability of the text as a blend of all the hands.
    """

    hands: tuple[Hashable, ...]
    evidence: Evidence
    _sum: BlendSum
    _text: Table

    @property
    def log10_gain(self) -> float:
        """The log10 Bayes factor of the blend against the best single hand."""
        return float(self.evidence.log - self._sum.log_alone.max()) / LN10

    def share(self, hand: Hashable) -> BlendShare:
        """The posterior of one hand's share of the tokens."""
        return self._shares[self._position(hand)]

    def alone(self, hand: Hashable) -> Evidence:
        """The evidence that one hand wrote the whole text."""
        urn = self._sum.urns[self._position(hand)]
        return urn_evidence(urn, self._sum.counts, empty_note(self._text))

    def log10_bayes_factor(self, hand: Hashable, against: Hashable) -> float:
        """The log10 Bayes factor of `hand` alone against another hand alone."""
        alone: list[float] = self._sum.log_alone.tolist()
        factor = (alone[self._position(hand)] - alone[self._position(against, "against")]) / LN10
        if np.isnan(factor):
            raise ValueError(
                f"Neither {hand!r} nor {against!r} could have written the text alone: each has a "
                "rate of zero for one of its words. Use a pseudocount above zero."
            )
        return factor

    def log10_presence(self, hand: Hashable) -> float:
        """The log10 Bayes factor of this blend against that of the hands other than `hand`."""
        others = self._sum.without_hand(self._position(hand))
        if len(unexplained(others.urns, others.counts)):
            return np.inf
        return (self.evidence.log - others.log_evidence) / LN10

    def influence(self, hand: Hashable, against: Hashable) -> Influence:
        """Find which words decide `log10_bayes_factor`."""
        value, counts = self.log10_bayes_factor(hand, against), self._sum.counts
        first, second = (
            log_evidence_without_each(self._sum.urns[self._position(name)], counts[None])[0]
            for name in (hand, against)
        )
        quantity = f"log10 Bayes factor, {hand} against {against}"
        return Influence.of(quantity, value, self._text.columns, counts, (first - second) / LN10)

    def summary(self) -> str:
        """State each share, and whether the blend beats the best single hand."""
        if note := self._text.note_if_empty(_ONLY_THE_PRIOR):
            return note
        tokens = int(self._sum.counts.sum())
        best = self.hands[int(self._sum.log_alone.argmax())]
        return "\n".join(
            [
                f"Blend of {counted(len(self.hands), 'hand')} on {counted(tokens, 'token')}",
                *(f"  {share.summary()}" for share in self._shares),
                f"  Blend against the best single hand, {best}: log10 Bayes factor "
                f"{self.log10_gain:+.2f}",
                "The intervals assume the model; attribute() gives ones checked on real texts.",
            ]
        )

    def to_frame(self) -> pd.DataFrame:
        """Give a row per hand: its share, and ``log10_alone``, the evidence for it alone."""
        shares = pd.concat([share.to_frame() for share in self._shares])
        return shares.assign(log10_alone=self._sum.log_alone / LN10)

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the posterior of each hand's share."""
        shares = dict(zip(self.hands, self._shares, strict=True))
        return _marked_if_empty(share_curves(shares, ax=ax), self._text)

    @cached_property
    def _shares(self) -> list[BlendShare]:
        return [BlendShare(hand, self._sum, h, self._text) for h, hand in enumerate(self.hands)]

    def _position(self, hand: Hashable, name: str = "hand") -> int:
        return one_of(hand, name, self.hands)


def blend(
    text: Counts, profiles: Mapping[Any, Profile], *, prior: Alpha = 1, progress: bool = True
) -> Blend:
    """Treat each token of a text as written by one of several hands, in unknown shares.

    The manual's page :doc:`/blend` has the mathematics.

    Parameters
    ----------
    text : Series or array
        The count of each word.
    profiles : mapping
        A `Profile` for each of two or more hands, of any kinds.
    prior : number, or one number a hand
        The Beta or Dirichlet prior on the shares, as a sequence or by name. The default is uniform.
    progress : bool
        Whether a long sum, as for three hands that are not all fixed, shows a progress bar.

    Examples
    --------
    >>> profiles = {"A": Profile.fixed([3, 1], 0), "B": Profile.fixed([1, 3], 0)}
    >>> result = blend([1, 0], profiles)  # One token, of probability (1 + 2w) / 4.
    >>> result.evidence.exact(), result.share("A").exact_mean()
    (mpq(1,2), mpq(7,12))
    >>> result.share("A").polynomial()
    Poly(w + 1/2, w, domain='QQ')
    """
    table, urns = matched(as_text(text), profiles)
    track = partial(tracked, what="Blend", progress=progress)
    total = BlendSum(tuple(urns.values()), share_prior(prior, list(urns)), table.values[0], track)
    log = total.log_evidence if total.counts.any() else 0.0
    evidence = Evidence(log, total.exact.evidence, total.exact.ball, empty_note(table))
    return Blend(tuple(urns), evidence, total, table)


def _marked_if_empty(ax: Axes, text: Table) -> Axes:
    if not text.tokens.any():
        ax.set(title="No listed word occurs in the text", ylabel="Prior density")
    return ax


def share_prior(prior: Any, hands: Sequence[Hashable]) -> Urn:
    """Read a Dirichlet prior on the shares of `hands`: a number, a sequence or a mapping."""
    if isinstance(prior, Mapping | pd.Series):
        by_hand = dict(prior.items())
        given = [by_hand[hand] for hand in hands] if set(by_hand) == set(hands) else []
    else:
        given = list(prior) if np.ndim(prior) else [prior] * len(hands)
    if len(given) != len(hands):
        raise ValueError(f"prior={prior!r} must be one number, or one for each of {quoted(hands)}.")
    alpha = [positive(value, "prior") for value in given]
    if sum(alpha) > 1_000_000:
        raise ValueError(f"prior={prior!r} must add up to a million or less. Use a weaker prior.")
    return Urn.dirichlet(alpha)
