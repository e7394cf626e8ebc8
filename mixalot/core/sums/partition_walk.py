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

from mixalot.core.arrays import Floats, Ints, log_domain
from mixalot.core.numerics.special import log_sum_exp, normalised

# The work is bounded by so many steps in all, and so many groups weighed in each round of steps.
_STEPS, _FEWEST_ROUNDS, _GROUPS_A_ROUND, _FEWEST_GROUPS = 2000, 4, 2500, 4
_BUILT, _LEAST_GAIN = 8, 1e-9


@dataclass(frozen=True, eq=False)
class PartitionWalk:
    """Partitions weighed by `score`, which takes a row of zeros and ones for each group.

    A partition into ``g`` groups has the further log weight ``log_prior[g - 1]``. The `likeness`
    of each pair of items, such as a cosine, guides the walk.
    """

    score: Callable[[Floats], Floats]
    likeness: Floats
    log_prior: Floats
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
        # A number that the walk never came near is no likelier than one step in all of them.
        totals = np.maximum(np.log(numbers) + divided, np.minimum(found, divided - np.log(_STEPS)))
        totals[0] = found[0]
        totals[0] += self.single(totals)
        return np.asarray(totals)

    def together(self) -> Floats:
        """The probability that each pair of items is in one group."""
        whole = normalised(self.log_totals + self.log_prior)[0]
        return np.asarray(whole + (1 - whole) * self._walk[1])

    def best(self, groups: int) -> Ints:
        """Number the items by their group in the heaviest partition found with so many `groups`."""
        starts = [self._cut(groups), self._walk[2][groups - 1][1]]
        found = max((self._improved(start) for start in starts if start), key=self._weight)
        return np.asarray(self._members(found).argmax(axis=0))

    @cached_property
    def _merges(self) -> list[tuple[int, int]]:
        """The two sets that each node of the tree joins, the lowest node first."""
        from scipy.cluster.hierarchy import linkage

        n = len(self.likeness)
        gaps = self.likeness.max() - self.likeness[np.triu_indices(n, 1)]
        nodes, merges = [1 << i for i in range(n)], []
        for first, second in linkage(np.sqrt(gaps), "ward")[:, :2].astype(int):
            merges.append((nodes[first], nodes[second]))
            nodes.append(nodes[first] | nodes[second])
        return merges

    def _cut(self, groups: int) -> list[int]:
        found = {1 << i for i in range(len(self.likeness))}
        for first, second in self._merges[: len(found) - groups]:
            found ^= {first, second, first | second}
        return sorted(found)

    @cached_property
    def _cut_weights(self) -> Floats:
        """The log weight of the tree cut into 1, 2, ... groups."""
        parts = self._weights([part for a, b in self._merges for part in (a | b, a, b)])
        gains = np.r_[
            self._weight(self._cut(len(self.likeness))), parts.reshape(-1, 3) @ [1, -1, -1]
        ]
        return np.asarray(gains.cumsum()[::-1])

    @cached_property
    @log_domain
    def _walk(self) -> tuple[Floats, Floats, list[tuple[float, list[int]]]]:
        """The probability of each number and of each pair, and each number's heaviest partition."""
        n, rng = len(self.likeness), np.random.default_rng(0)
        numbers, pairs = np.zeros(n), np.zeros((n, n))
        heaviest: list[tuple[float, list[int]]] = [(-np.inf, [])] * n
        # The prior of one partition understates a number that has many nearly as good.
        start = int((self._cut_weights + self.log_prior / 2)[1:].argmax()) + 2
        groups = self._improved(self._cut(start))
        blocks = [1 << i for i in range(n)] + [a | b for a, b in self._merges[:-1]]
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
                    pairs[position] += chances @ self._members([host | block for host in hosts])
            if (weight := self._weight(groups)) > heaviest[len(groups) - 1][0]:
                heaviest[len(groups) - 1] = weight, groups
        pairs = (pairs + pairs.T) / (2 * pairs[0, 0])
        return numbers / numbers.sum(), pairs.clip(max=1), heaviest

    def _log_divided(self) -> float:
        """Estimate the total weight of several groups, by building partitions an item at a time."""
        n, rng, logs = len(self.likeness), np.random.default_rng(0), []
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
        hosts, most = rest, max(_GROUPS_A_ROUND // len(self.likeness), _FEWEST_GROUPS)
        if len(rest) > most:
            members = self._members(rest)
            near = members @ self.likeness[self._members([block])[0] > 0].mean(axis=0)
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
            for item in (1 << i for i in range(len(self.likeness))):
                if item not in groups:
                    rest, hosts, gains = self._moves(groups, item)
                    host = hosts[gains[:-1].argmax()]
                    groups = [group for group in rest if group != host] + [host | item]
        return groups

    def _weight(self, groups: list[int]) -> float:
        return float(self._weights(groups).sum())

    def _weights(self, groups: list[int]) -> Floats:
        if new := [group for group in dict.fromkeys(groups) if group not in self._known]:
            self._known.update(zip(new, self.score(self._members(new)), strict=True))
        return np.array([self._known[group] for group in groups])

    def _members(self, groups: list[int]) -> Floats:
        n = len(self.likeness)
        packed = b"".join(group.to_bytes(-(-n // 8), "little") for group in groups)
        rows = np.frombuffer(packed, np.uint8).reshape(len(groups), -1)
        return np.unpackbits(rows, axis=1, count=n, bitorder="little").astype(float)
