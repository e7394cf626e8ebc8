"""A population: how authors, works and passages vary, learnt from authors not in question."""

import json
import os
import zipfile
import zlib
from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from mixalot.common.arguments import one_of
from mixalot.common.counts import OTHER, Counts, Table, as_table, quoted
from mixalot.common.results import Result, counted
from mixalot.common.works import Works, distinct
from mixalot.core.arrays import Floats, Ints, log_domain
from mixalot.core.limits import check_memory
from mixalot.core.style.constants import GENERIC, SUITED
from mixalot.core.style.held_out import LENGTHS, calibrated
from mixalot.core.style.learning import fitted, suits
from mixalot.core.style.terms import Style
from mixalot.plots.bars import bars
from mixalot.plots.canvas import Axes

type PopulationLike = Population | str | None

FORMAT_VERSION = 1
SHIPPED = Path(__file__).parent.parent / "datasets" / "fitted"
_BY_WORD = ("rates", "spreads", "drift", "work", "author")
_BY_FACTOR, _STEPS = ("loadings", "inner_loadings"), 127  # Each loading is stored in one byte.
_MEASURED = ("dependence", "scatter", "scatter_spread")
_FEWEST_AUTHORS, _COMMONEST = 5, 50


class Population(Result):
    """How the authors of one language and genre vary. Make one with `fit`, or `load` one.

    Attributes
    ----------
    words : tuple
        The words that it knows, as `count` takes them.
    name : str
        What summaries call it.
    credit : str
        Whose texts it was learnt from, and on what terms.
    authors : tuple of str
        Its authors. A result on one of them is not independent of the population.
    n_works : int
        The number of their works.
    """

    words: tuple[Hashable, ...]
    name: str
    credit: str
    authors: tuple[str, ...]
    n_works: int
    _style: Style
    _accuracy: Floats

    @classmethod
    @log_domain
    def fit(cls, counts: Counts, *, name: str = "own", credit: str = "") -> Self:
        """Learn a population, and calibrate it on authors whom it leaves out in turn.

        Parameters
        ----------
        counts : DataFrame
            Indexed (author, work), or better (author, work, unit) in units of about 500 words.
            Thirty authors are enough, if ten of them have two works or more. Words that fewer
            than a fifth of the authors use, such as names, are left out.
        name, credit : str
            Kept with the population.

        Examples
        --------
        >>> rng = np.random.default_rng(0)
        >>> rates = rng.dirichlet(np.full(20, 50), size=12).repeat(3, axis=0)
        >>> index = pd.MultiIndex.from_product([range(12), range(3)], names=["author", "work"])
        >>> Population.fit(pd.DataFrame(rng.multinomial(5000, rates), index)).n_works
        36
        """
        table = as_table(counts, "counts")
        if table.rows.nlevels < 2:
            raise ValueError(
                "counts must be indexed (author, work) or (author, work, unit), as mixalot.count "
                "gives for a folder of files named Author_Title.txt."
            )
        if not any(table.rows.names):
            levels = ["author", "work", "unit", *[None] * table.rows.nlevels][: table.rows.nlevels]
            table = replace(table, rows=table.rows.set_names(levels))
        works = distinct(Works.written(table))
        level = "author" if "author" in works.names.names else 0
        authors, names = pd.factorize(works.names.get_level_values(level), use_na_sentinel=False)
        if len(names) < _FEWEST_AUTHORS:
            raise ValueError(
                f"counts has only {quoted(names)}, and a population needs many authors: thirty are "
                "enough. With few, pass them as references and leave population=None."
            )
        users = (pd.DataFrame(works.totals).groupby(authors).sum() > 0).sum().to_numpy()
        used = np.flatnonzero(users >= max(2, len(names) / 5))
        if len(used) < 2:
            raise ValueError("The authors share fewer than two words. Count more, common, words.")
        check_memory(8 * len(used) * len(works), "the fit", "Keep the most frequent words.")
        rows = [work[:, used][work[:, used].any(axis=1)] for work in works]
        kept = np.flatnonzero([len(work) for work in rows])
        rows, authors = [rows[i] for i in kept], pd.factorize(authors[kept])[0]
        style = fitted(rows, authors)
        known, accuracy = calibrated(rows, authors)
        # Rounded as they are stored, so that a saved population gives the very same answers.
        terms: Any = {key: getattr(style, key).astype(np.float32).astype(float) for key in _BY_WORD}
        terms |= {key: np.rint(getattr(style, key) * _STEPS) / _STEPS for key in _BY_FACTOR}
        style = replace(style, **terms, calibration=known)
        words = tuple(table.columns[used].tolist())
        return cls(words, name, credit, tuple(map(str, names)), len(rows), style, accuracy)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the population to `path`, in a format that every later version will open."""
        style = self._style
        about = {
            key: getattr(self, key) for key in ("words", "name", "credit", "authors", "n_works")
        }
        about |= {key: getattr(style.calibration, key) for key in _MEASURED}
        try:
            text = json.dumps({"format": FORMAT_VERSION, **about}, ensure_ascii=False).encode()
        except TypeError as error:
            raise TypeError(f"Only words that are text or numbers can be saved: {error}.") from None
        arrays = {key: getattr(style, key).astype(np.float32) for key in _BY_WORD}
        arrays |= {key: np.rint(getattr(style, key) * _STEPS).astype(np.int8) for key in _BY_FACTOR}
        arrays["accuracy"] = self._accuracy
        # A failure half way must not cost the file that was there.
        unfinished = Path(f"{os.fspath(path)}.part")
        with unfinished.open("wb") as file:
            np.savez_compressed(file, about=np.frombuffer(text, np.uint8), **arrays)
        unfinished.replace(path)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read a population that `save` wrote. The file holds no code, and none is run."""
        try:
            with zipfile.ZipFile(path) as archive:
                size = sum(member.file_size for member in archive.infolist())
            check_memory(size, f"{path}", "It is not a saved population.")
            with np.load(path, allow_pickle=False) as file:
                about = json.loads(file["about"].tobytes())
                if about["format"] <= FORMAT_VERSION:
                    return cls._from_stored(about, file)
        except (zipfile.BadZipFile, zlib.error, LookupError, TypeError, ValueError) as error:
            raise ValueError(
                f"{path} is not a saved population, or is damaged ({error}). Save it again with "
                "Population.save."
            ) from error
        raise ValueError(f"{path} has format {about['format']}, which is newer. Upgrade mixalot.")

    @classmethod
    def _from_stored(cls, about: Any, arrays: Any) -> Self:
        words = tuple(tuple(word) if isinstance(word, list) else word for word in about["words"])
        terms = {key: arrays[key].astype(float).reshape(len(words)) for key in _BY_WORD}
        factors = {
            key: arrays[key].reshape(len(words), arrays[key].shape[1]) / _STEPS
            for key in _BY_FACTOR
        }
        known = SUITED._replace(**{key: float(about[key]) for key in _MEASURED})
        style = Style(**terms, **factors, calibration=known, anchored=True)
        unique = [1 - (loadings**2).sum(axis=1) for loadings in factors.values()]
        positive = np.array([*terms.values(), *unique])
        if not (np.isfinite(known).all() and np.isfinite(positive).all() and (positive > 0).all()):
            raise ValueError("a variance is not positive")
        described = about["name"], about["credit"], tuple(about["authors"]), about["n_works"]
        return cls(words, *described, style, arrays["accuracy"].reshape(len(LENGTHS), 3))

    def summary(self) -> str:
        """State what the population holds, and how well it tells authors apart at each length."""
        lines = [
            f"Population {self.name!r}: {counted(len(self.authors), 'author')}, "
            f"{counted(self.n_works, 'work')}, {counted(len(self.words), 'word')}"
        ]
        if (frame := self.to_frame().rename(index=_named)).empty:
            lines.append(
                "Too few authors have two works to try it, so it has the usual calibration."
            )
        else:
            lines.append("Same author or not? A known work against a text, on authors left out:")
        lines += [
            f"  {length:>13}: {error:.0%} wrong, Cllr {cllr:.2f}"
            for length, _, error, cllr in frame.itertuples()
        ]
        return "\n".join([*lines, self.credit] if self.credit else lines)

    def to_frame(self) -> pd.DataFrame:
        """Give the ``trials``, ``equal_error_rate`` and ``cllr`` by length; infinity is a work."""
        columns = ["trials", "equal_error_rate", "cllr"]
        frame = pd.DataFrame(self._accuracy, pd.Index(LENGTHS, name="tokens"), columns)
        return frame.dropna().astype({"trials": int})

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the equal error rate at each length."""
        errors = self.to_frame()["equal_error_rate"].rename(_named)
        return bars(errors, "Same author or not: share of errors", ax)


def _named(length: float) -> str:
    return "a whole work" if np.isinf(length) else f"{length:,.0f} tokens"


def populations() -> list[str]:
    """List the names of the shipped populations.

    Examples
    --------
    >>> "english-novels" in populations()
    True
    """
    return sorted(path.stem for path in SHIPPED.glob("*.npz"))


def population(name: str) -> Population:
    """Load one of the shipped `populations`. Printing it gives its accuracy, credit and terms.

    Examples
    --------
    >>> population("english-novels").words[:3]
    ('the', 'and', 'of')
    """
    if name == "generic":
        raise ValueError("The generic population has no file. For it, pass population=None.")
    one_of(name, "population", populations())
    return _loaded(SHIPPED / f"{name}.npz")


_loaded = cache(Population.load)


def resolved(given: Population | str) -> Population:
    """Give the population that a call was passed, whether itself or by name."""
    if not isinstance(given, Population | str):
        raise TypeError(
            "population must be a Population, the name of a shipped one, or None, not a "
            f"{type(given).__name__}. Make one from counts with Population.fit."
        )
    return population(given) if isinstance(given, str) else given


@dataclass(frozen=True, eq=False)
class Meeting:
    """The words on which a call's counts meet its population, and the style of those words."""

    columns: Ints
    prior: Style | None  # None for the generic population.
    note: str  # For summaries.

    @classmethod
    def of(
        cls,
        population: PopulationLike,
        table: Table,
        totals: Ints | None = None,
        alone: bool = False,
    ) -> Self:
        """Meet `table`, or counts in its order of words that add up to `totals`.

        The population's rates play no part for a text that is compared with itself `alone`.
        """
        totals = table.totals if totals is None else totals
        if population is None:
            columns = np.flatnonzero(totals)
            return cls(columns, None, f"the generic population, on {counted(len(columns), 'word')}")
        population = resolved(population)
        known = pd.Index(population.words, tupleize_cols=False)
        if table.words is None and len(known) == len(totals):
            positions = np.arange(len(known))
        else:
            positions = known.get_indexer(table.columns.to_flat_index())
        # The remainder of one list is not that of another.
        if len(known) != len(totals) or (positions < 0).any():
            positions[table.columns.to_flat_index() == OTHER] = -1
        common = np.argsort(-totals, kind="stable")[: min(_COMMONEST, np.count_nonzero(totals))]
        columns, missing = np.flatnonzero(positions >= 0), common[positions[common] < 0]
        if len(columns) < 2 or len(missing) > len(common) / 2:
            raise ValueError(
                f"Population {population.name!r} shares too few words with {table.name} "
                f"({len(columns):,}): it lacks {quoted(table.columns[missing], 5)}. Choose one of "
                "the same language and spelling, count with words=population.words, or pass "
                "population=None."
            )
        style = population._style.restricted(positions[columns])
        suited = suits(style, totals[columns].astype(float))
        if alone or not suited:
            # The texts' own rates take over, and a word that they never use has none.
            columns = columns[totals[columns] > 0]
            known_amounts = style.calibration if suited else GENERIC
            style = population._style.restricted(positions[columns])
            style = replace(style, calibration=known_amounts, anchored=False)
        note = f"population {population.name!r}, on {counted(len(columns), 'shared word')}"
        return cls(
            columns, style, note + " (it is unlike the texts, and counts for less)" * (not suited)
        )

    def take(self, table: Table) -> Table:
        """Keep the shared words of `table`."""
        remedy = "Keep the most frequent words, or join the rows into longer ones."
        check_memory(2 * len(table.rows) * len(self.columns), table.name, remedy)
        return table.take_words(self.columns)
