"""Cases of known answer for each question, scored as far as needs no calibration.

Each function takes the works of some authors, and a population fitted without them or None. It
gives a function from a calibration to the cases' mean cost in nats.
"""

from dataclasses import replace

import numpy as np

from mixalot.core.numerics.special import log_sum_exp
from mixalot.core.style.candidates import Candidates
from mixalot.core.style.chain_search import likely_chains
from mixalot.core.style.cuts import CutScores, number_prior, placing_power, proposals
from mixalot.core.style.groups import kin_partitions
from mixalot.core.style.held_out import Trials, cost
from mixalot.core.style.kinship import Sums
from mixalot.core.style.learning import centred, kinship_of, learnt, sequence_of
from mixalot.core.style.turns import sampled, turns
from mixalot.core.sums.chains import TurnPrior
from mixalot.core.sums.changepoints import Changepoints
from mixalot.core.sums.partition_priors import PartitionPrior

LISTS, SHARES = (70, 150, 300, 1000), (np.arange(20) + 0.5) / 20
MOST_SEGMENTS = 6


def met(population, totals, rng, alone=False):
    """Choose a list, and give its columns and the prior on them, as a call would."""
    columns = np.arange(min(rng.choice(LISTS), len(totals)))
    if population is None or alone:
        columns = columns[totals[columns] > 0]
    if population is None:
        return columns, None
    return columns, replace(population.restricted(columns), anchored=not alone)


def run(work, units, rng):
    start = rng.integers(max(len(work) - units, 0) + 1)
    return work[start : start + units]


def pairs(by_author, population, rng, calls):
    """Calls of two texts to many, by one author to many."""
    trials, several = [], [works for works in by_author if len(works) > 1]
    for _ in range(calls):
        number, units = rng.choice([1, 2, 4, 8, 16, 16]), rng.choice([2, 4, 10, 10, 200], 2)
        hands = [several[i] for i in rng.permutation(len(several))[:number]]
        if number == 1:
            # A pair alone, as often by two authors as by one.
            other = several[rng.integers(len(several))]
            hands = (
                [hands[0][-2:]]
                if other is hands[0] or rng.random() < 0.5
                else [hands[0][:1], other[:1]]
            )
        chosen = [
            (h, works[i])
            for h, works in enumerate(hands)
            for i in rng.permutation(len(works))[: 8 if h == 0 else 3]
        ]
        texts = np.array([run(work, rng.choice(units), rng).sum(axis=0) for _, work in chosen])
        columns, prior = met(population, texts.sum(axis=0), rng)
        authors, rows = np.array([hand for hand, _ in chosen]), np.arange(len(texts))
        same, upper = (authors[:, None] == authors).ravel(), (rows[:, None] < rows).ravel()
        kept = np.concatenate(
            [rng.permutation(np.flatnonzero(upper & kind))[:12] for kind in (same, ~same)]
        )
        kinship = kinship_of(prior, texts[:, columns])
        trials.append(
            Trials.of(
                kinship, Sums(*(part[kept] for part in kinship.pairs(rows, rows))), same[kept]
            )
        )
    truth = np.concatenate([t.same for t in trials])
    # A call counts for the root of its pairs.
    repeats = np.concatenate([np.full(len(t.same), round(5 / len(t.same) ** 0.5)) for t in trials])

    def loss(known):
        found = np.concatenate([t.log_factors(known) for t in trials])
        return cost(found.repeat(repeats), truth.repeat(repeats))

    return loss


def groups(by_author, population, rng, calls):
    """Sets of texts by one author to ten, with the log score of the pairs put together."""
    cases = []
    for call in range(calls):
        ragged = rng.choice([1, 2, 3, 5, 8], rng.choice([2, 3, 5, 9]))
        kinds = [3] * 8, ragged, [3] * 3, ragged, [3] * 8, ragged, [1] * 10, [8], [16] * 2
        sizes = kinds[call % len(kinds)]
        # Authors with enough works come first.
        order = sorted(
            rng.permutation(len(by_author)), key=lambda a: -min(len(by_author[a]), max(sizes))
        )
        chosen = [(a, w) for a, m in zip(order, sizes, strict=False) for w in by_author[a][:m]]
        units = rng.choice([4, 10, 10, 30, 200])
        texts = np.array([run(work, units, rng).sum(axis=0) for _, work in chosen])
        columns, prior = met(population, texts.sum(axis=0), rng)
        cases.append((kinship_of(prior, texts[:, columns]), np.array([a for a, _ in chosen])))

    def loss(known):
        costs = []
        for kinship, authors in cases:
            prior = PartitionPrior(len(authors))
            together = kin_partitions(
                replace(kinship, calibration=known), prior, prior.n < 13
            ).together()
            right = np.where(authors[:, None] == authors, together, 1 - together)
            # A walk of bounded length cannot measure smaller probabilities.
            costs.append(-np.log(right[np.triu_indices(len(authors), 1)] + 0.001).mean())
        return np.mean(costs)

    return loss


def candidates(by_author, population, rng, calls):
    """One to five candidates against texts by each, by strangers, and by two in known shares."""
    alone, mixed, several = [], [], [works for works in by_author if len(works) > 1]
    for _ in range(calls):
        number, units = (
            min(rng.choice([1, 2, 2, 5, 5]), len(several) - 1),
            rng.choice([2, 4, 10, 10, 30]),
        )
        order = rng.permutation(len(several))
        hands = [
            [several[h][i] for i in rng.permutation(len(several[h]))[:9]]
            for h in order[: number + 1]
        ]
        held, known = [works[0] for works in hands], [works[1:] for works in hands[:-1]]
        hand = np.repeat(np.arange(number), [len(works) for works in known])
        totals = np.array([work.sum(axis=0) for works in known for work in works])
        columns, prior = met(population, totals.sum(axis=0), rng)
        whole, totals = rng.random() < 0.4, totals[:, columns]
        works = [
            work[:, columns][work[:, columns].any(axis=1)] for works in known for work in works
        ]
        style = learnt(centred(prior, totals), list(totals[:, None]) if whole else works, hand)
        texts = [run(work, units, rng).sum(axis=0)[columns] for work in (held[0], held[-1])]
        found = Candidates.of(style, totals, hand, texts[0].sum())
        if len(totals) > 1:
            alone += [(found, found.read(texts[0]), 0), (found, found.read(texts[1]), -1)]
        if number == 2:
            for first in rng.integers(units + 1, size=2):
                a, b = (
                    run(work, n, rng).sum(axis=0)[columns]
                    for work, n in zip(held[:2], (first, units - first), strict=True)
                )
                mixed.append((found, found.read(a + b), min(int(a.sum() / (a + b).sum() * 20), 19)))

    def loss(known):
        total = 0
        for found, reading, truth in alone:
            hands, stranger = found.alone(reading, known)
            logs = np.append(hands - np.log(len(hands)), stranger)
            total += log_sum_exp(logs) - logs[truth]
        for found, reading, truth in mixed:
            (logs,) = found.joint(reading, SHARES, known)
            total += log_sum_exp(logs) - logs[truth] - np.log(len(SHARES))
        return total / (len(alone) + len(mixed))

    return loss


def planted(by_author, blocks, rng):
    """Units of one work, or of works by two authors in so many `blocks`."""
    while True:
        units, size = rng.choice([10, 14, 20, 28, 56]), rng.choice([1, 2, 4, 8])
        first, second = (by_author[i] for i in rng.choice(len(by_author), 2, replace=False))
        works = [own[rng.integers(len(own))] for own in (first, second)]
        # Most texts in question are longer than these works, so the longer shapes are favoured.
        if min(map(len, works)) >= units * size and rng.random() < units * size / 60:
            break
    hands = np.arange(units) * blocks // units % 2
    if blocks == 2:
        hands = 1 * (np.arange(units) >= rng.integers(units // 5, units - units // 5 + 1))
    rows = np.empty((units, works[0].shape[1]))
    for hand, work in enumerate(works):
        own = run(work, (hands == hand).sum() * size, rng)
        rows[hands == hand] = own.reshape(-1, size, own.shape[1]).sum(axis=1)
    return rows, hands


def alternation(by_author, joint, rng):
    """Units of one work or of two in turn: even ones, or uneven ones like a play's scenes."""
    while True:
        if rng.random() < 0.5:
            sizes, rate = np.ones(rng.choice([24, 40]), int), 0.1
        else:
            sizes, rate = rng.choice([1, 1, 2, 2, 3, 5], rng.choice([10, 18, 26])), 0.3
        hands = joint * np.cumsum(rng.random(len(sizes)) < rate) % 2
        first, second = (by_author[i] for i in rng.choice(len(by_author), 2, replace=False))
        works = [own[rng.integers(len(own))] for own in (first, second)]
        if min(map(len, works)) >= sizes.sum() and (not joint or 0.2 < hands.mean() < 0.8):
            break
    rows = np.empty((sizes.sum(), works[0].shape[1]))
    for hand, work in enumerate(works):
        own = hands.repeat(sizes) == hand
        rows[own] = run(work, own.sum(), rng)
    return np.add.reduceat(rows, sizes.cumsum() - sizes), hands


def _placed(rows, hands, population, rng):
    columns, prior = met(population, rows.sum(axis=0), rng, alone=True)
    kept = rows[:, columns].any(axis=1)
    return sequence_of(prior, rows[kept][:, columns]), hands[kept]


def _cuts(found):
    """The claims that `segment` weighs, with their log weights as hands and as steps."""
    scores = CutScores(found, np.ones(len(found.y), dtype=bool))
    drawn = proposals(scores, Changepoints(scores, scores.counted, MOST_SEGMENTS))
    prior = np.log(number_prior(len(drawn)))
    weights = [logs + own for (_, logs), own in zip(drawn, prior, strict=True)]
    return np.vstack([claims for claims, _ in drawn]), np.hstack(weights)


def _turns(found, hands):
    """The same for `trace`, and the cost in bits of what it says of each unit's hand."""
    prior, levels, unit_cost = TurnPrior(0, 2), found.fresh(2), 0
    claims, logs, _ = sampled(likely_chains(found, levels, prior), prior)
    if hands.any():
        said = turns(found, levels, prior, given=True).writers[np.arange(len(hands)), hands]
        unit_cost = min(-np.log2(right + 0.001).mean() for right in (said, 1 - said))
    return claims, np.tile(logs + prior.log_probability(claims), (2, 1)), unit_cost


def seams(by_author, population, rng, calls):
    """Splices, with the log score of the place of their cut."""
    cases = []
    for _ in range(calls):
        found, hands = _placed(*planted(by_author, 2, rng), population, rng)
        scores, n = CutScores(found, np.ones(len(hands), dtype=bool)), len(hands)
        logs = scores.total(np.array([[0, cut, n] for cut in range(1, n)]))
        logs /= placing_power(found, found.style.calibration)
        cases.append((found, logs - logs[np.sum(hands == 0) - 1]))
    return lambda known: np.mean([log_sum_exp(placing_power(f, known) * logs) for f, logs in cases])


def sequences(by_author, population, rng, calls):
    """For `segment`, solo texts, splices and hands that return. For `trace`, turns or none."""
    cases, unit_costs = [], []
    for call in range(calls):
        traced, joint = call % 3 == 2, call % 2
        if traced:
            rows, hands = alternation(by_author, joint, rng)
        else:
            rows, hands = planted(by_author, rng.choice([2, 2, 2, 3, 4]) if joint else 1, rng)
        found, hands = _placed(rows, hands, population, rng)
        claims, logs, *unit_cost = _turns(found, hands) if traced else _cuts(found)
        unit_costs += unit_cost * joint
        most, several = claims.max() + 1, np.ptp(claims, axis=1) > 0
        table = found.table(claims, found.fresh(most))
        cases.append((found, table, claims, logs, several))

    def loss(known):
        odds = []
        for found, table, claims, logs, several in cases:
            hands, steps = found.integrated(table, claims, known) + logs
            odds.append(log_sum_exp(hands[several]) - log_sum_exp(steps) + np.log(2))
        return cost(np.array(odds), np.arange(calls) % 2 == 1) + np.mean(unit_costs) / 3

    return loss
