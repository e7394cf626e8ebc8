"""Which hand wrote each unit, summed over the claims of `mixalot.core.style.sequences`.

Few claims are summed one by one. Many are sampled, with a fixed seed, from the hidden Markov
chains of `mixalot.core.style.chain_search`, and each is weighed by the whole model.
"""

import math
from dataclasses import dataclass, replace
from itertools import permutations, product

import numpy as np
lazy from scipy.optimize import linear_sum_assignment

from mixalot.core.arrays import Bools, Floats, Ints, log_domain
from mixalot.core.numerics.special import log_sum_exp, normalised
from mixalot.core.style.chain_search import likely_chains
from mixalot.core.style.sequences import Sequence
from mixalot.core.style.spectra import Levels
from mixalot.core.sums.chains import Chains, TurnPrior

MOST_SUMMED = 1024
# The prior probability that where a whole text lies says nothing of its hands' number.
_EDITION = 0.1
_DRAWS_A_CHAIN, _SHARE_DRAWS = 12, 1000
_MOST_PERMUTED = 4  # More unknown hands than this are taken to have one labelling that fits.


@dataclass(frozen=True, eq=False)
class Turns:
    """The posterior over claims."""

    writers: Floats  # Unit by hand.
    switches: Floats  # After each unit but the last.
    log_numbers: Floats  # Of 1, 2, ... hands writing, unnormalised.
    claims: Ints  # With their `weights`, a sample from the posterior, or all of it.
    weights: Floats
    summed: bool


@log_domain
def turns(found: Sequence, levels: Levels, prior: TurnPrior, given: bool) -> Turns:
    """Weigh the claims. If the unknown hands are `given`, all of them write, but in the numbers."""
    units, hands = len(found.y), prior.hands
    ways = hands * (1 + (units - 1) * (hands - 1)) if prior.seam else hands ** min(units, 64)
    chains = None if ways <= MOST_SUMMED else likely_chains(found, levels, prior)
    if prior.seam:
        claims, logs = _seams(units, hands, chains), np.zeros(1)
    elif chains is None:
        claims, logs = np.array(list(product(range(hands), repeat=units))), np.zeros(1)
    else:
        claims, logs, sources = sampled(chains, prior)
    logs, steps = _log_joint(found, levels, prior, claims, logs + prior.log_probability(claims))
    present = (claims[:, :, None] == np.arange(hands)).any(axis=1)
    numbers = np.arange(1, hands + 1)[:, None] == present.sum(axis=1)
    log_numbers = log_sum_exp(np.where(numbers, logs + steps, -np.inf))
    if given:
        writing = present[:, prior.listed :].sum(axis=1)
        # The unknown hands wrote beside the listed ones, and not in their place.
        writing = 2 * writing + present[:, : prior.listed].any(axis=1)
        logs = np.where(writing == writing.max(), logs, -np.inf)
    logs += steps
    weights, several = normalised(logs), present.sum(axis=1) > 1
    pattern = np.eye(hands)[claims[np.lexsort([logs, several])[-1]]]
    if chains is None or prior.seam:
        claims = np.array([_labels(np.eye(hands)[z], pattern, prior)[z] for z in claims])
        writers, switches = _marginals(claims, weights, hands)
        return _in_order(
            Turns(writers, switches, log_numbers, claims, weights, chains is None), prior
        )

    # A chain's own probabilities are smoother than those of its few draws.
    shares, solo = weights[several] @ sources, claims[~several]
    solo = np.array([_labels(np.eye(hands)[z], pattern, prior)[z] for z in solo])
    writers, switches = _marginals(solo, weights[~several], hands)
    by_unit, by_gap = chains.smoothed
    labels = np.array([_labels(own, pattern, prior) for own in by_unit.transpose(1, 0, 2)])
    writers += np.einsum("c,uch,chk->uk", shares, by_unit, np.eye(hands)[labels], optimize=True)
    evenly = shares.cumsum().searchsorted(
        (np.arange(_SHARE_DRAWS) + 0.5) / _SHARE_DRAWS * shares.sum()
    )
    drawn = labels[evenly[:, None], chains.draw(evenly, np.random.default_rng(0))]
    weights = np.r_[weights[~several], np.full(_SHARE_DRAWS, shares.sum() / _SHARE_DRAWS)]
    claims, switches = np.vstack([solo, drawn]), switches + by_gap @ shares
    return _in_order(Turns(writers, switches, log_numbers, claims, weights, False), prior)


def _in_order(found: Turns, prior: TurnPrior) -> Turns:
    """Number the unknown hands as each first is the likeliest."""
    order = _first_appearances(found.writers.argmax(axis=1), prior)
    return replace(found, writers=found.writers[:, order], claims=order.argsort()[found.claims])


def _log_joint(
    found: Sequence, levels: Levels, prior: TurnPrior, claims: Ints, log_prior: Floats
) -> tuple[Floats, Floats]:
    """Each claim's `log_prior` plus its evidence, and what steps in a sole hand's drift add."""
    solo: Bools = (claims == claims[:, :1]).all(axis=1)
    hands, steps = found.log_evidence(claims, levels) + log_prior
    owed = np.zeros(len(claims))
    if levels.stranger is not None and prior.unknown:
        # Between works the words depend on each other far more than within one, so the text may
        # favour a stranger over the references no more than it does in `attribute`.
        unlisted = claims >= prior.listed
        alone = hands - log_prior
        excess = alone[solo & unlisted[:, 0]].max() - alone[solo & ~unlisted[:, 0]].max()
        shares = unlisted @ found.tokens / found.tokens.sum()
        hands -= max(excess - levels.stranger, 0) * shares
        # Nor may it favour one less: a shift of every unit can pass for the text's own covariance.
        owed[solo & unlisted[:, 0]] = max(levels.stranger - excess, 0)
    if solo.all():
        return hands + owed, np.zeros(len(claims))
    if levels.means is not None:
        fresh, steps = found.log_evidence(claims, found.fresh(prior.hands)) + log_prior
        if prior.listed > 1:
            # An edition can draw a whole text to one hand's references, and leave the contrast.
            free = found.log_evidence(claims, levels._replace(offset=np.inf))[0] + log_prior
            free += log_sum_exp(hands[solo]) - log_sum_exp(free[solo]) + math.log(_EDITION)
            hands[~solo] = np.logaddexp(hands + math.log1p(-_EDITION), free)[~solo]
        open_ = ~solo & (claims >= prior.listed).any(axis=1)

        def unshown(these: Bools, those: Bools) -> float:
            """The log odds of `these` claims to `those` in the text alone, less those here."""
            own, here = (
                log_sum_exp(logs[these]) - log_sum_exp(logs[those]) for logs in (fresh, hands)
            )
            return float(own - here)

        if open_.any():
            # References know no contrast with a stranger: they say which part is whose. Those of
            # several hands can add to what the text shows alone, by their own contrast.
            hands[open_] += max(unshown(open_, solo), 0 if prior.listed > 1 else -np.inf)
        # A stranger beside two hands must show in the text alone, or is only a blend of the two.
        third = open_ & ((np.diff(np.sort(claims)) != 0).sum(axis=1) > 1) & (prior.listed > 1)
        if third.any():
            hands[third] += min(unshown(third, ~third), 0)
    return hands + owed, solo * (log_sum_exp(steps) - log_sum_exp(steps[solo]) - math.log(2))


def sampled(chains: Chains, prior: TurnPrior) -> tuple[Ints, Floats, Floats]:
    """Every solo claim and a sample of the others, their log weights, and their chains."""
    units, number, hands = chains.logs.shape
    drawn = chains.draw(np.repeat(np.arange(number), _DRAWS_A_CHAIN), np.random.default_rng(0))
    drawn, repeats = np.unique(drawn[np.ptp(drawn, axis=1) > 0], axis=0, return_counts=True)
    # Unknown hands have no names, so a chain stands for every relabelling of itself.
    orders = permutations(range(prior.listed, hands)) if prior.unknown <= _MOST_PERMUTED else []
    labels = [np.r_[: prior.listed, order].astype(int) for order in orders] or [np.arange(hands)]
    by_chain = log_sum_exp(np.array([chains.log_probability(z[drawn]) for z in labels]), axis=0)
    chances = log_sum_exp(by_chain) + math.log(_DRAWS_A_CHAIN) - math.lgamma(prior.unknown + 1)
    solo = np.repeat(np.arange(hands)[:, None], units, axis=1)
    return (
        np.vstack([solo, drawn]),
        np.r_[[0] * hands, np.log(repeats) - chances],
        normalised(by_chain),
    )


def _seams(units: int, hands: int, chains: Chains | None) -> Ints:
    """The claims with one switch at most: all, or those that the `chains` find likeliest."""
    first, second = np.nonzero(~np.eye(hands, dtype=bool))
    chosen = np.arange((units - 1) * len(first))
    if chains is not None:
        scores = np.full(len(chosen), -np.inf)
        for logs in chains.logs.transpose(1, 0, 2):
            through = logs.clip(min=logs[np.isfinite(logs)].min()).cumsum(axis=0)
            fits = (through[:-1, first] + (through[-1] - through[:-1])[:, second]).ravel()
            scores = np.maximum(scores, fits - fits.max()) if np.ptp(fits) else scores
        chosen = np.argsort(-scores, kind="stable")[:MOST_SUMMED]
    gap, pair = np.divmod(chosen[:, None], len(first))
    seams = np.where(np.arange(units) <= gap, first[pair], second[pair])
    return np.vstack([np.repeat(np.arange(hands)[:, None], units, axis=1), seams])


def _first_appearances(claim: Ints, prior: TurnPrior) -> Ints:
    """The listed hands, then the unknown ones as they first appear in a `claim`."""
    writes = claim[:, None] == np.arange(prior.listed, prior.hands)
    firsts = np.where(writes.any(axis=0), writes.argmax(axis=0), len(claim))
    return np.asarray(np.r_[: prior.listed, prior.listed + firsts.argsort(kind="stable")])


def _labels(writers: Floats, pattern: Floats, prior: TurnPrior) -> Ints:
    """Renumber the unknown hands of `writers` so that they agree most with the `pattern`."""
    agreement = (writers.T @ pattern)[prior.listed :, prior.listed :]
    return np.asarray(np.r_[: prior.listed, prior.listed + linear_sum_assignment(-agreement)[1]])


def _marginals(claims: Ints, weights: Floats, hands: int) -> tuple[Floats, Floats]:
    writers = np.column_stack([weights @ (claims == hand) for hand in range(hands)])
    return writers, weights @ (np.diff(claims) != 0)
