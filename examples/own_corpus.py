"""From your own folder of texts to tables and pictures.

    python examples/own_corpus.py FOLDER [FIGURES]

Name the files Author_Title.txt (or .docx, .epub, .html, .md, .xml), or give each author a folder.
Authors with two works or more are the candidates. Texts filed under "unknown", "anonymous" or
"disputed", and those whose author has no other work, are attributed.
"""

import argparse
from pathlib import Path

import mixalot as mx

UNKNOWN = {"unknown", "anonymous", "anon", "disputed"}


def save(ax, path):
    ax.figure.savefig(path, dpi=150)
    print(f"Saved {path}")


def main(corpus, folder="figures", words=100, size=1000, encoding="utf-8"):
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    texts = mx.read_corpus(corpus, encoding=encoding)
    units = mx.count(texts, words, size=size, remainder="join")
    works = units.groupby(level=["author", "work"], sort=False).sum()
    works = works[works.any(axis=1)]  # Those with no listed word were named by count.
    print(f"{len(works)} texts, counted on their {works.shape[1]} most frequent words\n")
    print(mx.richness(mx.count(texts.loc[works.index])).round(3).to_string(), end="\n\n")
    if len(works) < 2:
        print("With a second text there would be something to compare.")
        return

    components = mx.principal_components(works)
    print(components)
    save(components.plot(), folder / "map.png")

    authors = works.index.get_level_values("author")
    hands = [a for a in authors[authors.duplicated()].unique() if a.lower() not in UNKNOWN]
    questioned = works[~authors.isin(hands)]
    if len(hands) < 2 or questioned.empty:
        print("\nTo attribute unknown_Title.txt, add two works by each of two authors.")
        print("Burrows's Delta between the texts:")
        print(mx.distances(works).round(2))
        return
    known = units[units.any(axis=1)]
    table = mx.attribution_table(questioned, {hand: known.loc[hand] for hand in hands})
    print(f"\nProbability of each hand alone or of joint work, and the share of {hands[0]}:")
    print(table.round(3).to_string())
    save(mx.plots.share_intervals(table, f"Share of {hands[0]}"), folder / "shares.png")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("corpus", help="the folder of texts")
    parser.add_argument("folder", nargs="?", default="figures", help="where to save the pictures")
    parser.add_argument("--words", type=int, default=100, help="how many frequent words to count")
    parser.add_argument("--size", type=int, default=1000, help="running words in a unit")
    parser.add_argument("--encoding", default="utf-8", help="the encoding of the texts")
    main(**vars(parser.parse_args()))
