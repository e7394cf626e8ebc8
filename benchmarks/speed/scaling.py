"""Every public call at a tiny, a usual and ten times the usual size, with its peak memory.

The inputs are simulated authors whose works scatter. Each measurement runs in a forked process,
so that the memory counted includes FLINT's; that needs Linux. Name calls to time only those.
"""

import math
import multiprocessing
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import mixalot as mx
from benchmarks.harness import show, timed
from benchmarks.speed import save

SIZES = {
    "tokens": (100, 2000, 20_000),
    "words": (10, 150, 1500),
    "texts": (3, 30, 300),
    "units": (5, 100, 1000),
}
TINY, USUAL = ({axis: sizes[i] for axis, sizes in SIZES.items()} for i in (0, 1))


class Inputs:
    """Two authors with `texts` works each, and things to ask about. A unit is a tenth of a text."""

    def __init__(self, folder, tokens, words, texts, units):
        self.rng, self.folder, self.tokens = np.random.default_rng(0), folder, tokens
        self.words = [
            f"w{n:o}".translate(str.maketrans("01234567", "aeioubcd")) for n in range(words)
        ]
        rates = self.rng.lognormal(0, 0.3, (3, words)) / np.arange(1, words + 1)
        self.rates = rates / rates.sum(axis=1, keepdims=True)
        self.references = {hand: self.draw([i] * texts, tokens) for i, hand in enumerate("AB")}
        self.texts = self.draw(np.arange(texts) % 3, tokens)
        self.text = self.texts.iloc[0]
        self.units = self.draw(np.arange(units) * 2 // units, tokens // 10).rename_axis("unit")
        self.fixed = {hand: mx.Profile.fixed(c) for hand, c in self.references.items()}
        self.loose = {hand: mx.Profile.hierarchical(c) for hand, c in self.references.items()}
        self.three = self.fixed | {"C": mx.Profile.fixed(self.texts)}
        self.loose_three = self.loose | {"C": mx.Profile.hierarchical(self.texts)}

    def draw(self, hands, tokens):
        scattered = [self.rng.dirichlet(2000 * self.rates[hand]) for hand in hands]
        return pd.DataFrame(self.rng.multinomial(tokens, scattered), columns=self.words)

    def crowd(self):
        """Two works each by more authors than there are texts."""
        rates = self.rng.dirichlet(500 * self.rates[0], len(self.texts) + 3).repeat(2, axis=0)
        index = pd.MultiIndex.from_product(
            [range(len(rates) // 2), [0, 1]], names=["author", "work"]
        )
        return pd.DataFrame(self.rng.multinomial(self.tokens, rates), index, self.words)

    def prose(self):
        return [
            " ".join(self.rng.permutation(np.repeat(self.words, row))) for row in self.texts.values
        ]

    def corpus(self):
        for number, text in enumerate(self.prose()):
            (self.folder / f"A_{number}.txt").write_text(text)
        return self.folder

    def sheet(self):
        self.texts.rename("text {}".format).to_csv(self.folder / "counts.csv")
        return self.folder / "counts.csv"

    def play(self):
        scenes = "".join(f'<div type="scene"><sp><l>{text}</l></sp></div>' for text in self.prose())
        body = f'<TEI xmlns="http://www.tei-c.org/ns/1.0"><text><body>{scenes}</body></text></TEI>'
        (self.folder / "play.xml").write_text(body)
        return self.folder / "play.xml"

    def two_way(self):
        return self.rng.multinomial(self.tokens // 100 + 9, np.full(9, 1 / 9)).reshape(3, 3)


def asked(function, *arguments, then=repr, **options):
    """A call, and the summary that makes its result do its work."""
    return lambda: then(function(*arguments, **options))


def exact(result):
    return result.evidence.exact()


def digits(result):
    return result.evidence.mpf(50)


def table(function, *arguments, **options):
    return partial(function, *arguments, progress=False, **options)


# The sizes that each call depends on, and how to make the call.
CALLS = {
    "evidence": ("tokens words", lambda x: asked(mx.evidence, x.text)),
    "evidence, exact": ("tokens", lambda x: asked(mx.evidence, x.text, then=mx.Evidence.exact)),
    "Profile.fixed": ("words texts", lambda x: asked(mx.Profile.fixed, x.texts)),
    "Profile.hierarchical": ("words texts", lambda x: asked(mx.Profile.hierarchical, x.texts)),
    "blend, fixed": ("tokens words", lambda x: asked(mx.blend, x.text, x.fixed)),
    "blend, hierarchical": ("tokens words", lambda x: asked(mx.blend, x.text, x.loose)),
    "blend, three fixed": ("tokens words", lambda x: asked(mx.blend, x.text, x.three)),
    "blend, three hierarchical": ("tokens words", lambda x: asked(mx.blend, x.text, x.loose_three)),
    "blend, 50 digits": ("tokens", lambda x: asked(mx.blend, x.text, x.fixed, then=digits)),
    "blend, exact": ("tokens", lambda x: asked(mx.blend, x.text, x.fixed, then=exact)),
    "Share.expect": ("tokens words", lambda x: mx.blend(x.text, x.fixed).share("A").expect),
    "Blend.influence": ("words", lambda x: asked(mx.blend(x.text, x.fixed).influence, "A", "B")),
    "BlendShare.influence": (
        "words",
        lambda x: table(mx.blend(x.text, x.fixed).share("A").influence),
    ),
    "share_table": ("tokens words texts", lambda x: table(mx.share_table, x.texts, x.fixed)),
    "leave_one_out": ("words texts", lambda x: table(mx.leave_one_out, x.references)),
    "ceiling": ("words texts", lambda x: table(mx.ceiling, x.references)),
    "attribute": ("tokens words texts", lambda x: asked(mx.attribute, x.text, x.references)),
    "attribution_table": (
        "words texts",
        lambda x: table(mx.attribution_table, x.texts, x.references),
    ),
    "compare": ("words texts", lambda x: partial(mx.compare, x.texts)),
    "Population.fit": ("words texts", lambda x: asked(mx.Population.fit, x.crowd())),
    "cross_validate": (
        "words texts",
        lambda x: asked(mx.cross_validate, x.references, progress=False),
    ),
    "marker_words": ("words texts", lambda x: asked(mx.marker_words, x.references, "A", "B")),
    "stability": (
        "words",
        lambda x: asked(
            mx.stability,
            mx.attribute,
            x.text,
            x.references,
            sizes=[5, 8, x.texts.shape[1] * 9 // 10],
        ),
    ),
    "consensus_tree": (
        "words texts",
        lambda x: asked(mx.consensus_tree, x.texts, sizes=[5, 8, x.texts.shape[1] * 9 // 10]),
    ),
    "trace, no references": ("words units", lambda x: asked(mx.trace, x.units)),
    "trace": ("words units", lambda x: asked(mx.trace, x.units, x.references)),
    "verify": (
        "tokens words texts",
        lambda x: asked(mx.verify, x.text, x.references["B"], progress=False),
    ),
    "segment": ("tokens words units", lambda x: asked(mx.segment, x.units, progress=False)),
    "segment, independent": (
        "tokens words units",
        lambda x: asked(mx.segment, x.units, model="independent", progress=False),
    ),
    "segment_sensitivity": (
        "units",
        lambda x: asked(mx.segment_sensitivity, x.units, progress=False),
    ),
    "group": ("words texts", lambda x: asked(mx.group, x.texts)),
    "group, independent": (
        "tokens words texts",
        lambda x: asked(mx.group, x.texts, model="independent"),
    ),
    "score_maps": (
        "words units",
        lambda x: table(mx.score_maps, x.units, list(x.units.index % 2), rng=0),
    ),
    "latent_class": ("tokens", lambda x: asked(mx.latent_class, x.two_way())),
    "blend_power": ("tokens words texts", lambda x: table(mx.blend_power, x.references, rng=0)),
    "segment_power": (
        "words units",
        lambda x: table(mx.segment_power, x.units, x.loose, draws=20, rng=0),
    ),
    "verify_power": (
        "words texts",
        lambda x: table(mx.verify_power, *x.references.values(), tokens=x.tokens // 2, rng=0),
    ),
    "read_corpus": ("tokens texts", lambda x: partial(mx.read_corpus, x.corpus())),
    "read_counts": ("words texts", lambda x: partial(mx.read_counts, x.sheet())),
    "read_plays": ("tokens texts", lambda x: table(mx.read_plays, x.play())),
    "tokenise": ("tokens", lambda x: partial(mx.tokenise, x.prose()[0])),
    "count": ("tokens words texts", lambda x: table(mx.count, dict(enumerate(x.prose())), x.words)),
    "distances": ("words texts", lambda x: partial(mx.distances, x.texts)),
    "principal_components": ("words texts", lambda x: asked(mx.principal_components, x.texts)),
    "richness": ("words texts", lambda x: partial(mx.richness, x.texts)),
}


def megabytes(field):
    lines = Path("/proc/self/status").read_text().splitlines()
    return next(int(line.split()[1]) / 1024 for line in lines if line.startswith(field))


def measure(name, sizes):
    """The best time in ms, and the memory that the call adds at its peak."""
    with tempfile.TemporaryDirectory() as folder:
        call = CALLS[name][1](Inputs(Path(folder), **sizes))
        Path("/proc/self/clear_refs").write_text("5")  # Resets the peak.
        before = megabytes("VmRSS")
        try:
            seconds, _ = timed(call, budget=0.05)
        except mx.LimitError:
            return "refused", 0
        return 1000 * seconds, megabytes("VmHWM") - before


def rows(names):
    for name in names:
        cases = {"tiny": TINY, "usual": USUAL}
        cases |= {f"{axis} × 10": USUAL | {axis: SIZES[axis][2]} for axis in CALLS[name][0].split()}
        measure(name, TINY)  # Imports what the call needs, before any fork.
        with multiprocessing.get_context("fork").Pool(1, maxtasksperchild=1) as pool:
            runs = {case: pool.apply(measure, (name, sizes)) for case, sizes in cases.items()}
        row = dict.fromkeys(["call", "tiny", "usual", *(f"{axis} × 10" for axis in SIZES)], "")
        row |= {"call": name, **{case: ms for case, (ms, _) in runs.items()}}
        yield row | {"peak MB": math.ceil(max(memory for _, memory in runs.values()))}


def imports():
    for statement in ("import pandas, scipy.special", "import mixalot"):
        run = partial(subprocess.run, [sys.executable, "-c", statement], check=True)
        yield {"statement": f"`{statement}`", "seconds": timed(run, budget=2)[0]}


if __name__ == "__main__":
    if names := sys.argv[1:]:
        show("Milliseconds by size", rows(names))
    else:
        save("scaling", {"Milliseconds by size": rows(CALLS), "Starting Python": imports()})
