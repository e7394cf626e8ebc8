"""Scatter between units."""

from dataclasses import dataclass

import numpy as np

from mixalot.core.urn_segments import dense


@dataclass(frozen=True, eq=False)
class ScatterScores:
    sums: np.ndarray
    weights: np.ndarray
    dimension: float

    @classmethod
    def fit(cls, counts, urn):
        x = dense(counts).astype(float)
        n = x.sum(axis=1)
        p = (x.sum(axis=0) + urn.parameters) / (n.sum() + urn.parameters.sum())
        r = x - n[:, None] * x.sum(axis=0) / n.sum()
        m = n[n > 0]
        d = np.diff(r[n > 0] / m[:, None], axis=0) ** 2 / (1 / m[1:] + 1 / m[:-1])[:, None]
        v = np.maximum((d.sum(axis=0) + 2 * p) / (len(d) + 2), p)
        z = r / np.sqrt(1.6 * v)
        return cls(np.vstack([0 * p, z.cumsum(axis=0)]), np.r_[0, n.cumsum()], len(p))

    def reversed(self):
        return type(self)(self.sums[::-1], self.weights[-1] - self.weights[::-1], self.dimension)

    def bands(self, spans):
        s, norms = self.sums, (self.sums**2).sum(axis=1)
        for a, b in spans:
            q = norms[a + 1 : b + 1, None] + norms[:b] - 2 * s[a + 1 : b + 1] @ s[:b].T
            w = np.abs(self.weights[a + 1 : b + 1, None] - self.weights[:b])
            yield a, b, 0.5 * (q / (w + 1000) - self.dimension * np.log1p(w / 1000))
