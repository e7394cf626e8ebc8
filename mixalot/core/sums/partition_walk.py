"""A walk among partitions, for more items than can be summed over. Its seed is fixed.

The items are first joined into a tree. Each step takes the items under one node, if they share a
group, and draws their group afresh given the rest. So one rule moves items, and splits and merges.
A single group can lie beyond a valley that the walk would never cross, so it is weighed apart.
A set of items is an integer whose bit ``i`` says whether it holds item ``i``.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
lazy from scipy.cluster.hierarchy import linkage

from mixalot.core.arrays import Floats, Ints, log_domain
from mixalot.core.numerics.special import log_sum_exp, normalised

# The work is bounded by so many steps in all, and so many groups weighed in each round of steps.
_STEPS, _FEWEST_ROUNDS, _GROUPS_A_ROUND, _FEWEST_GROUPS = 2000, 4, 2500, 4
_BUILT, _LEAST_GAIN = 8, 1e-9


@dataclass(frozen=True, eq=False)
class Tree:
    """Items joined by Ward's method, from the `likeness` of each pair, such as a cosine."""

    likeness: Floats

    @property
    def n(self) -> int:
        """The number of items."""
        return len(self.likeness)

    @cached_property
    def merges(self) -> list[tuple[int, int]]:
        """The two sets that each node joins, the lowest node first."""
        gaps = self.likeness.max() - self.likeness[np.triu_indices(self.n, 1)]
        nodes, merges = [1 << i for i in range(self.n)], []
        for first, second in linkage(np.sqrt(gaps), "ward")[:, :2].astype(int):
            merges.append((nodes[first], nodes[second]))
            nodes.append(nodes[first] | nodes[second])
        return merges

    def cut(self, groups: int) -> list[int]:
        """Cut the tree into so many `groups`."""
        found = {1 << i for i in range(self.n)}
        for first, second in self.merges[: self.n - groups]:
            found ^= {first, second, first | second}
        return sorted(found)

    def log_weights(self, score: Callable[[Floats], Floats]) -> Floats:
        """Add up the `score` of the groups, along its last axis, in cuts into 1, 2, ... groups."""
        nodes = [part for a, b in self.merges for part in (a | b, a, b)]
        parts, apart = score(self.members(nodes)), score(np.eye(self.n)).sum(-1, keepdims=True)
        gains = parts[..., ::3] - parts[..., 1::3] - parts[..., 2::3]
        return np.concatenate([apart, gains], axis=-1).cumsum(axis=-1)[..., ::-1]

    def members(self, groups: list[int]) -> Floats:
        """Give each of the `groups` a row, with a one for each item that it holds."""
        packed = b"".join(group.to_bytes(-(-self.n // 8), "little") for group in groups)
        rows = np.frombuffer(packed, np.uint8).reshape(len(groups), -1)
        return np.unpackbits(rows, axis=1, count=self.n, bitorder="little").astype(float)


@dataclass(frozen=True, eq=False)
class PartitionWalk:
    """Partitions weighed by `score`, which takes a row of zeros and ones for each group.

    A partition into ``g`` groups has the further log weight ``log_prior[g - 1]``.
    """

    score: Callable[[Floats], Floats]
    tree: Tree
    log_prior: Floats
    log_numbers: Floats  # The prior on 1, 2, ... groups that this makes.
    # From the log weights of 1, 2, ... groups, what to add to that of a single group.
    single: Callable[[Floats], float] = lambda _: 0.0
    _known: dict[int, float] = field(default_factory=lambda: {0: 0.0})

    @cached_property
    @log_domain
    def log_totals(self) -> Floats:
        """The log weight of the partitions into 1, 2, ... groups."""
        numbers, _, heaviest = self._walk
        found = np.maximum(self._cut_weights, [weight for weight, _ in heaviest])
        divided = (
            np.maximum(self._log_divided(), log_sum_exp((found + self.log_prior)[1:]))
            - self.log_prior
        )
        # A walk cannot show that a number is rarer than one step, which the prior shares out. But
        # its partitions weigh no more than if each were its heaviest.
        most = np.minimum(divided - np.log(_STEPS), found - self.log_prior) + self.log_numbers
        totals = np.logaddexp(np.log(numbers) + divided, most)
        totals[0] = found[0]
        totals[0] += self.single(totals)
        return np.asarray(totals)

    def together(self) -> Floats:
        """The probability that each pair of items is in one group."""
        whole = normalised(self.log_totals + self.log_prior)[0]
        return np.asarray(whole + (1 - whole) * self._walk[1])

    def best(self, groups: int) -> Ints:
        """Number the items by their group in the heaviest partition found with so many `groups`."""
        starts = [self.tree.cut(groups), self._walk[2][groups - 1][1]]
        found = max((self._improved(start) for start in starts if start), key=self._weight)
        return np.asarray(self.tree.members(found).argmax(axis=0))

    @cached_property
    def _cut_weights(self) -> Floats:
        return self.tree.log_weights(self.score)

    @cached_property
    @log_domain
    def _walk(self) -> tuple[Floats, Floats, list[tuple[float, list[int]]]]:
        """The probability of each number and of each pair, and each number's heaviest partition."""
        n, rng = self.tree.n, np.random.default_rng(0)
        numbers, pairs = np.zeros(n), np.zeros((n, n))
        heaviest: list[tuple[float, list[int]]] = [(-np.inf, [])] * n
        start = int((self._cut_weights + self.log_prior)[1:].argmax()) + 2
        groups = self._improved(self.tree.cut(start))
        blocks = [1 << i for i in range(n)] + [a | b for a, b in self.tree.merges[:-1]]
        rounds = max(_STEPS // n, _FEWEST_ROUNDS)
        for turn in range(rounds):
            for position, block in enumerate(blocks):
                if not any(group & block == block for group in groups):
                    continue
                rest, hosts, gains = self._moves(groups, block)
                sizes = len(rest) + (np.array(hosts) == 0)
                chances = normalised(
                    np.where(sizes > 1, gains + self.log_prior[sizes - 1], -np.inf)
                )
                host = hosts[rng.choice(len(hosts), p=chances)]
                groups = [group for group in rest if group != host] + [host | block]
                if turn >= rounds // 4 and position < n:
                    np.add.at(numbers, sizes - 1, chances)
                    pairs[position] += chances @ self.tree.members([host | block for host in hosts])
            if (weight := self._weight(groups)) > heaviest[len(groups) - 1][0]:
                heaviest[len(groups) - 1] = weight, groups
        pairs = (pairs + pairs.T) / (2 * pairs[0, 0])
        return numbers / numbers.sum(), pairs.clip(max=1), heaviest

    def _log_divided(self) -> float:
        """Estimate the total weight of several groups, by building partitions an item at a time."""
        n, rng, logs = self.tree.n, np.random.default_rng(0), []
        # A new group is offered with the odds that give about as many as the walk had.
        number = min(float(self._walk[0] @ np.arange(1, n + 1)), n - 0.5)
        opening = np.log(number**2 / (n - number))
        for _ in range(min(_BUILT, _STEPS // n)):
            groups, log_chance = list[int](), 0.0
            for i in rng.permutation(n).tolist():
                rest, hosts, gains = self._moves(groups, 1 << i)
                gains[-1] += opening
                chances = normalised(gains)
                chosen = rng.choice(len(hosts), p=chances)
                groups = [group for group in rest if group != hosts[chosen]] + [
                    hosts[chosen] | 1 << i
                ]
                log_chance += np.log(chances[chosen])
            prior = self.log_prior[len(groups) - 1] if len(groups) > 1 else -np.inf
            logs.append(self._weight(groups) + prior - log_chance)
        return float(log_sum_exp(np.array(logs)) - np.log(len(logs)))

    def _moves(self, groups: list[int], block: int) -> tuple[list[int], list[int], Floats]:
        """The groups without `block`, those that it could join (0 for none), and the gains."""
        rest = [group & ~block for group in groups if group != block]
        hosts, most = rest, max(_GROUPS_A_ROUND // self.tree.n, _FEWEST_GROUPS)
        if len(rest) > most:
            members = self.tree.members(rest)
            near = members @ self.tree.likeness[self.tree.members([block])[0] > 0].mean(axis=0)
            hosts = [rest[i] for i in np.argsort(-near / members.sum(axis=1))[:most]]
            hosts += [g & ~block for g in groups if g & block and g & ~block not in [0, *hosts]]
        hosts = [*hosts, 0]
        weights = self._weights([host | block for host in hosts] + hosts)
        return rest, hosts, weights[: len(hosts)] - weights[len(hosts) :]

    def _improved(self, groups: list[int]) -> list[int]:
        """Move single items between the groups while that gains."""
        weight = -np.inf
        while (now := self._weight(groups)) > weight + _LEAST_GAIN:
            weight = now
            for item in (1 << i for i in range(self.tree.n)):
                if item not in groups:
                    rest, hosts, gains = self._moves(groups, item)
                    host = hosts[gains[:-1].argmax()]
                    groups = [group for group in rest if group != host] + [host | item]
        return groups

    def _weight(self, groups: list[int]) -> float:
        return float(self._weights(groups).sum())

    def _weights(self, groups: list[int]) -> Floats:
        if new := [group for group in dict.fromkeys(groups) if group not in self._known]:
            self._known.update(zip(new, self.score(self.tree.members(new)), strict=True))
        return np.array([self._known[group] for group in groups])
