"""A blend of three or four fixed profiles in floats, by Gauss quadrature over the shares."""

import itertools
import math
from collections.abc import Sequence
from functools import partial

import numpy as np
from scipy.special import xlogy

from mixalot.core.arrays import Floats, Ints, log_domain
from mixalot.core.limits import check_memory
from mixalot.core.numerics.jacobi import JacobiSeries, gauss_rule
from mixalot.core.numerics.special import log_beta, log_sum_exp, normalised
from mixalot.core.urn.source import Urn

_NEGLIGIBLE = 34.0  # Nats below the whole integral.
_GROWTH = 1.3
_REMEDY = "Blend two, merge profiles that are nearly the same, or take part of the text."
# These shape only the first rule, and so the speed.
_PEAK_STEPS, _LEAST_NODES, _NODES_PER_ROOT = 50, 6, 3.0


class FixedSimplex:
    r"""The posterior of the shares :math:`w` of hands with fixed rates :math:`p_{hv}`.

    The likelihood :math:`\prod_v (\sum_h w_h p_{hv})^{U_v}` is a polynomial, and stick-breaking
    makes the Dirichlet prior a product of Betas. So a product of Gauss rules is exact with
    :math:`N/2` nodes an axis, and converges with about :math:`\sqrt N`. An axis between like hands
    needs far fewer. The rule is refined until it stops changing, and only the nodes that carry
    weight are visited.
    """

    @log_domain
    def __init__(self, urns: Sequence[Urn], prior: Urn, counts: Ints) -> None:
        self._arguments = urns, prior, counts
        # Under a weak prior a share's whole variance can come from nodes of next to no weight.
        self._depth = _NEGLIGIBLE - math.log(min(*prior.parameters, 1))
        # The whole part of the prior acts as a word that only its hand writes. Left in the Gauss
        # rule, a strong prior would draw the nodes away from the posterior.
        whole = np.ceil(prior.parameters).astype(np.int64) - 1
        self._rest = rest = prior.parameters - whole
        rates = np.hstack([[urn.parameters for urn in urns], np.eye(len(urns))])
        powers = np.concatenate([counts, whole])
        highest = rates.max(axis=0)
        rates = rates[:, powers > 0] / highest[powers > 0]
        self._powers = powers[powers > 0].astype(float)
        order, sizes = _first_rule(rates, self._powers)
        self._rates, self._betas = rates[order], _stick_betas(rest[order])

        exact, previous = int(powers.sum()) // 2 + 2, np.array(np.inf)
        while True:
            self._sizes = np.minimum(sizes, exact).tolist()
            check_memory(16 * max(self._sizes) ** 2, "a rule for a share's density", _REMEDY)
            _, shares, logs = self._nodes(self._sizes)
            masses, shares = normalised(logs), shares[:, np.argsort(order)]
            self.means: Floats = (masses @ shares).clip(max=1)
            self.variances: Floats = masses @ (shares - self.means) ** 2
            spreads = (self.variances + 1e-16) ** 0.25  # So that a tiny one must settle too.
            estimates = np.concatenate([self.means, spreads, [log_sum_exp(logs)]])
            # The error falls like exp(-size^2), so the finer of two close rules is far closer.
            if sizes.min() >= exact or np.abs(estimates - previous).max() < 1e-8:
                break
            sizes, previous = (sizes * _GROWTH).astype(int) + 1, estimates
        whole_betas = _stick_betas(prior.parameters[order])
        normalisers = log_beta(*self._betas.T) - log_beta(*whole_betas.T)
        self.log_evidence = float(estimates[-1] + xlogy(powers, highest).sum() + normalisers.sum())

    def share(self, hand: int) -> JacobiSeries:
        """The posterior of one hand's share."""
        beta = _stick_betas(np.roll(self._rest, -hand))[0].tolist()
        moments = float(self.means[hand]), float(self.variances[hand])
        return JacobiSeries(*moments, beta[0], beta[1], partial(self._masses, hand))

    @log_domain
    def _masses(self, hand: int) -> Floats:
        """The weight on each node of one hand's share, in a rule that breaks its stick first."""
        if hand:
            urns, prior, counts = self._arguments
            order = np.roll(range(len(urns)), -hand)
            return FixedSimplex([urns[h] for h in order], prior.take(order), counts)._masses(0)
        size = 2 * self._sizes[0]  # Interpolation takes twice the nodes that integration does.
        # Errors along the other axes that cancel in the whole integral need not cancel in a part.
        others, previous = np.array(self._sizes[1:]) / _GROWTH, np.full(size, np.inf)
        while True:
            indices, _, logs = self._nodes([size, *np.ceil(others).astype(int).tolist()])
            masses = np.bincount(indices[:, 0], normalised(logs), size).astype(float)
            if np.abs((masses - previous).cumsum()).max() < 1e-8:
                return masses
            others, previous = others * _GROWTH + 1, masses

    def _nodes(self, sizes: Sequence[int]) -> tuple[Ints, Floats, Floats]:
        """The nodes of a product rule that matter: their indices, shares and log terms.

        Boxes of nodes are halved down to single nodes. The log-likelihood is concave, so its
        tangent plane at a box's middle bounds it on the box, and a light box is dropped whole.
        """
        rules = [gauss_rule(a, b, size) for (a, b), size in zip(self._betas, sizes, strict=True)]
        corners = np.array(list(itertools.product([0, 1], repeat=len(sizes))))
        last = np.array(sizes) - 1

        def sticks(indices: Ints) -> list[Floats]:
            return [nodes[:, indices[:, axis]] for axis, (nodes, _) in enumerate(rules)]

        def log_weights(indices: Ints, weights: Sequence[Floats]) -> Floats:
            return np.asarray(sum(np.log(w)[indices[:, axis]] for axis, w in enumerate(weights)))

        node_weights = [weights for _, weights in rules]
        boxes = np.zeros((1, len(sizes)), dtype=np.int64)
        for level in reversed(range(int(last.max()).bit_length())):
            check_memory(25 * len(boxes) * len(corners), "the integral over shares", _REMEDY)
            boxes = (2 * boxes[:, None] + corners).reshape(-1, len(sizes))
            boxes = boxes[(boxes << level <= last).all(axis=1)]
            low, high = boxes << level, np.minimum(((boxes + 1) << level) - 1, last)
            middle = (low + high) // 2
            shares = _shares(sticks(middle))
            log_likelihood, gradient = self._log_likelihood(shares, with_gradient=level > 0)
            logs = log_likelihood + log_weights(middle, node_weights)
            if level:
                # The tangent plane is linear in each stick, so its maximum is found stick by stick.
                top = gradient[:, -1]
                for h, ends in reversed(
                    list(enumerate(zip(sticks(low), sticks(high), strict=True)))
                ):
                    top = top + np.maximum(*(end[0] * (gradient[:, h] - top) for end in ends))
                box_weights = [
                    np.add.reduceat(w, range(0, len(w), 1 << level)) for w in node_weights
                ]
                bounds = log_likelihood + top - self._powers.sum() + log_weights(boxes, box_weights)
                boxes = boxes[bounds > log_sum_exp(logs) - self._depth]
        return boxes, shares, logs

    def _log_likelihood(self, shares: Floats, with_gradient: bool) -> tuple[Floats, Floats]:
        values, gradients = np.empty(len(shares)), np.empty_like(shares)
        weighted = (self._rates * self._powers).T
        block = 1 + 40_000 // (1 + len(self._powers))  # Small enough to stay in the cache.
        for start in range(0, len(shares), block):
            rows = slice(start, start + block)
            mixed = shares[rows] @ self._rates
            if with_gradient:
                gradients[rows] = np.reciprocal(mixed) @ weighted
            values[rows] = np.log(mixed, out=mixed) @ self._powers
        return values, gradients


def _first_rule(rates: Floats, powers: Floats) -> tuple[Ints, Ints]:
    """Order the hands after the first so as to need fewest nodes, and guess each axis's number.

    Gauss nodes are even in the angle whose squared sine is the stick. An axis needs them in
    proportion to the root of the log-likelihood's curvature in that angle, taken near the peak.
    """
    hands = len(rates)
    shares = np.full(hands, 1 / hands)
    for _ in range(_PEAK_STEPS):
        tokens = shares * (rates @ (powers / (shares @ rates))) + 1
        shares = tokens / tokens.sum()
    contrasts = (rates[:, None] - rates) / (shares @ rates)
    bend, slope = contrasts**2 @ powers, np.abs(contrasts @ powers)

    def sizes(order: list[int]) -> list[int]:
        curvatures = []
        for place, hand in enumerate(order[:-1]):
            later = order[place + 1 :]
            own, others = shares[hand], shares[later].sum()
            each = own * others * bend[hand, later] + abs(own - others) / 2 * slope[hand, later]
            # A token tells at most which hand wrote it.
            curvatures.append(min(each.max(), powers.sum()))
        return [_LEAST_NODES + int(_NODES_PER_ROOT * curvature**0.5) for curvature in curvatures]

    orders = ([0, *later] for later in itertools.permutations(range(1, hands)))
    order = min(orders, key=lambda order: math.prod(sizes(order)))
    return np.array(order), np.array(sizes(order))


def _stick_betas(alpha: Floats) -> Floats:
    """The Beta of each stick of a Dirichlet: a hand against all those after it."""
    return np.column_stack([alpha[:-1], alpha[:0:-1].cumsum()[::-1]])


def _shares(sticks: Sequence[Floats]) -> Floats:
    shares = np.ones((len(sticks) + 1, sticks[0].shape[1]))
    for hand, stick in enumerate(sticks):
        shares[hand : hand + 2] = shares[hand] * stick
    return shares.T
