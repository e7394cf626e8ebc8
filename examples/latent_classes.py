"""Counts that are not text: whether two hidden classes explain a contingency table.

Both tables are those of Lin, Sturmfels and Xu, "Marginal likelihood integrals for mixtures of
independence models", Journal of Machine Learning Research 10 (2009).
"""

import sys
from pathlib import Path

import mixalot as mx

THREE_BY_THREE = [[43, 16, 3], [6, 11, 10], [9, 18, 16]]
FOUR_BY_FOUR = [[4, 2, 2, 2], [2, 4, 2, 2], [2, 2, 4, 2], [2, 2, 2, 4]]


def main(folder):
    for table in (FOUR_BY_FOUR, THREE_BY_THREE):
        classes = mx.latent_class(table)
        print(f"{classes}\nExact evidence: {classes.evidence.exact()}\n")

    # Other calls take any counts too. Which rows of the table have the same proportions?
    print(mx.group(THREE_BY_THREE, alpha=1, model="independent"))

    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    mx.latent_class(THREE_BY_THREE).plot().figure.savefig(folder / "latent-classes.png", dpi=110)


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else "figures")
