"""Whether a verdict holds as the word list grows."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from inspect import signature
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit
lazy from scipy.optimize import linear_sum_assignment

from mixalot.authorship.attribution import attribute, attribution_table
from mixalot.authorship.comparison import compare
from mixalot.authorship.references import hand_index
from mixalot.authorship.tracing import trace
from mixalot.authorship.verification import one_author, verify
from mixalot.common.arguments import alpha_by_word, is_number
from mixalot.common.counts import OTHER, Labels, Table, as_table, as_tables, in_one_order, quoted
from mixalot.common.list_sizes import shortened, word_lists
from mixalot.common.loops import mapped
from mixalot.common.results import LN10, Result, counted
from mixalot.core.arrays import Ints, log_domain
from mixalot.core.limits import check_memory
from mixalot.models.groupings import group
from mixalot.models.populations import Meeting
from mixalot.models.segmentation import segment
from mixalot.plots.canvas import Axes
from mixalot.plots.checks import answer_grid

_QUESTIONS = (attribute, attribution_table, verify, compare, trace, segment, group)
_COUNTS = ("text", "texts", "units", "others", "references")
_FIRM = 0.9


class Stability(Result):
    """One question, answered at several sizes of word list.

    Attributes
    ----------
    question : str
        The name of the call.
    """

    question: str
    _noun: str  # What gets an answer.
    _hands: list[Any]
    _results: dict[int, Any]
    _answers: pd.DataFrame
    _probabilities: pd.DataFrame

    @property
    def results(self) -> dict[int, Any]:
        """The whole result at each size."""
        return dict(self._results)

    @property
    def probabilities(self) -> pd.DataFrame:
        """The probability of each answer; for `segment` and `group`, that of the number found."""
        return self._probabilities.copy()

    @property
    def holds(self) -> bool:
        """Whether every answer is the same at every size."""
        return bool((self._answers.nunique(axis=1) <= 1).all())

    def summary(self) -> str:
        """Say whether the verdict holds, and what each size gave."""
        answers, sure = self._answers, self._probabilities
        moved, size = answers.nunique(axis=1) > 1, len(answers)
        lines = [f"Stability of {self.question} over {len(self._results)} sizes of word list"]
        for words in self._results:
            own = answers[words]
            same = (own == answers.iloc[:, -1]).sum()
            alike = f"{same:,} of {counted(size, self._noun)} as with the longest list"
            found = f"{own.iloc[0]!s} (" if size == 1 else f"{alike} (mean "
            lines.append(f"  {words:>5,} words: {found}probability {sure[words].mean():.2f})")
        if self.holds:
            least = np.nanmin(sure)
            return "\n".join([*lines, f"The verdict holds, with probability {least:.2f} or more."])
        where = f" for {counted(int(moved.sum()), self._noun)}: {quoted(answers.index[moved], 5)}"
        firm = (answers.where(sure >= _FIRM).nunique(axis=1) > 1).sum()
        lines.append(f"The verdict changes{where * (size > 1)}.")
        lines.append(f"Reversals with probability {_FIRM} or more on both sides: {firm or 'none'}.")
        return "\n".join(lines)

    def to_frame(self) -> pd.DataFrame:
        """Give the likeliest answer for each text, unit or pair, with a column for each size."""
        return self._answers.copy()

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw a row for each size, coloured by answer and paler where that is less sure."""
        title = "The verdict holds" if self.holds else "The verdict changes with the word list"
        return answer_grid(self._answers, self._probabilities, self._hands, self._noun, title, ax)


def stability(
    question: Callable[..., Any],
    *arguments: Any,
    sizes: Iterable[int] | None = None,
    progress: bool = True,
    n_jobs: int | None = None,
    **options: Any,
) -> Stability:
    """Ask one question at several sizes of word list, and see whether the verdict holds.

    Parameters
    ----------
    question : function
        `attribute`, `attribution_table`, `verify`, `compare`, `trace`, `segment` or `group`.
    *arguments, **options
        What you would pass to it. For `verify` and `compare`, probabilities start from even odds.
        An `alpha` for each word is cut down with the words.
    sizes : list of int, optional
        How many of the commonest words to keep, among those that the population knows. By default
        50, 100, 200, 300, 500, 1,000 and 2,000, as far as the table goes, and then all.
    progress, n_jobs
        Whether a long run shows a progress bar, and the number of joblib's workers.

    Examples
    --------
    >>> references = {"A": [[62, 20, 18], [58, 21, 21]], "B": [[21, 59, 20], [19, 62, 19]]}
    >>> stability(attribute, [61, 19, 20], references, sizes=[2, 3]).holds
    True
    """
    if question not in _QUESTIONS:
        raise ValueError(
            f"question must be one of the functions {', '.join(q.__name__ for q in _QUESTIONS)}, "
            "not yet called, as in stability(mixalot.attribute, text, references)."
        )
    call = signature(question).bind(*arguments, **options).arguments
    if "progress" in signature(question).parameters:
        call["progress"] = False
    tables = _take_tables(call, question)
    lead = next(iter(tables.values()))
    if call.get("alpha") is not None and not is_number(call["alpha"]):
        call["alpha"] = alpha_by_word(call["alpha"], lead)
    totals = np.sum([table.totals for table in tables.values()], axis=0)
    usable = Meeting.of(call.get("population"), lead, totals).columns
    lists = word_lists(list(tables.values()), sizes, usable)
    ask = partial(_asked, question, call, tables)
    results = mapped(ask, [(own,) for own in lists.values()], "Word lists", progress, n_jobs)
    listed = [key[1] for key in tables if len(key) > 1]
    found = [_answers(question, result, lead.rows, ("others",) in tables) for result in results]
    answers = [answer for answer, _ in found]
    if question in (trace, segment, group):
        answers = [_renamed(answer, answers[-1], listed) for answer in answers]
    rows, words = answers[0].index, pd.Index(list(lists), name="words")
    sure = [np.broadcast_to(chances, len(rows)) for _, chances in found]
    frames = (pd.DataFrame(np.column_stack(each), rows, words) for each in (answers, sure))
    noun = "pair" if question is compare else "unit" if question in (trace, segment) else "text"
    return Stability(
        question.__name__, noun, listed, dict(zip(lists, results, strict=True)), *frames
    )


def _take_tables(call: dict[str, Any], question: Any) -> dict[tuple[Any, ...], Table]:
    """Take the counts out of a `call`, keyed by argument and any hand, in one order of words."""
    tables: dict[tuple[Any, ...], Table] = {}
    for name in [name for name in _COUNTS if call.get(name) is not None]:
        if name != "references":
            tables[name,] = as_table(call.pop(name), name)
        elif question is verify:
            tables[name,] = as_table(one_author(call.pop(name)), name)
        elif not isinstance(call[name], Mapping) or call[name]:
            tables |= {(name, hand): own for hand, own in as_tables(call.pop(name), name).items()}
    return dict(zip(tables, in_one_order(*tables.values()), strict=True))


def _asked(question: Any, call: dict[str, Any], tables: dict[Any, Table], columns: Ints) -> Any:
    call = dict(call)
    for (name, *hand), table in tables.items():
        frame = shortened(table, columns)
        call[name] = {**call.get(name, {}), hand[0]: frame} if hand else frame
    if isinstance(alpha := call.get("alpha"), pd.Series):
        call["alpha"] = kept = alpha.iloc[columns].copy()
        if OTHER in alpha.index:  # The dropped words join it, and so does their prior.
            kept[OTHER] = alpha.sum() - kept.sum()
    return question(**call)


@log_domain
def _answers(question: Any, result: Any, rows: Labels, across: bool) -> tuple[pd.Series, Any]:
    """The likeliest answer for each text, unit or pair, and the probabilities of those."""
    if question is segment:
        segments = result.best()
        names = [f"segment {i}" for i in segments.index.repeat(segments["units"])]
        return pd.Series(names, rows, object), result.n_segments.max()
    if question is group:
        names = result.best()["group"].map("group {:.0f}".format, na_action="ignore")
        return names.astype(object), result.n_groups.max()
    if question is attribute:
        table = result.probabilities.to_frame().T.set_axis(rows)
    elif question is attribution_table:
        table = result.loc[:, :"other"]
    elif question is trace:
        table = result.probabilities
    elif question is verify:
        chances = expit(LN10 * result.log10_bayes_factor() * np.array([[1, -1]]))
        table = pd.DataFrame(chances, columns=["this author", "another author"])
    else:
        check_memory(100 * result.size, "the answers for all the pairs", "Compare fewer texts.")
        i, j = (
            np.indices(result.shape).reshape(2, -1) if across else np.triu_indices(len(result), 1)
        )
        pairs = [result.index.to_flat_index()[i], result.columns.to_flat_index()[j]]
        chances = expit(LN10 * np.outer(result.to_numpy()[i, j], [1, -1]))
        table = pd.DataFrame(
            chances, pd.MultiIndex.from_arrays(pairs), ["one author", "two authors"]
        )
    sure = table.max(axis=1).to_numpy()
    best = table.columns.to_numpy(object)[table.fillna(0).to_numpy().argmax(axis=1)]
    return pd.Series(best, table.index, object).where(sure > 0), sure


def _renamed(answers: pd.Series, last: pd.Series, listed: list[Any]) -> pd.Series:
    """Swap names that are only numbers, such as "group 2", so as to agree best with `last`."""
    names = [
        name for name in dict.fromkeys([*last.dropna(), *answers.dropna()]) if name not in listed
    ]
    own, other = (hand_index(names).get_indexer(hand_index(each)) for each in (answers, last))
    overlaps = np.eye(len(names) + 1) / (len(names) + 1)  # A tie leaves a name as it is.
    np.add.at(overlaps, (own, other), 1)
    order = linear_sum_assignment(overlaps[:-1, :-1], maximize=True)[1]
    swaps = {name: names[i] for name, i in zip(names, order, strict=True)}
    return pd.Series([swaps.get(name, name) for name in answers], answers.index, object)
