"""Running trials over the folds, and scoring them."""

from dataclasses import dataclass

import joblib
import numpy as np
import pandas as pd
from sklearn.metrics import roc_curve

from benchmarks.accuracy.folds import folds

SURE = 0.99
SURELY_WRONG = f"wrong above {SURE}"


@dataclass(frozen=True)
class Table:
    """A `detail` is printed, and left out of the manual."""

    title: str
    rows: pd.DataFrame
    detail: bool = False


@dataclass(frozen=True)
class Board:
    corpora: tuple
    quick: bool
    jobs: int

    def folds(self, names=None):
        return [fold for name in names or self.corpora for fold in folds(name, self.quick)]

    def run(self, trials, names=None):
        """Gather the rows that `trials` yields for each fold of the corpora, or of `names`."""
        tasks = (joblib.delayed(_gathered)(trials, fold) for fold in self.folds(names))
        return pd.concat(joblib.Parallel(self.jobs)(tasks), ignore_index=True)


def _gathered(trials, fold):
    """A row is a dict. Its values are scalars, or arrays with an entry for each of many trials."""
    rows = [pd.DataFrame(row, range(max(map(np.size, row.values())))) for row in trials(fold)]
    return pd.concat(rows).assign(corpus=fold.corpus) if rows else pd.DataFrame()


def scored(trials, keys, score):
    """A row of the dict `score(trials)` for each value of `keys`, in order of appearance."""
    if trials.empty:
        return pd.DataFrame()
    groups = trials.groupby(keys, sort=False)
    return groups.apply(lambda rows: pd.Series(score(rows), dtype=object)).infer_objects()


def pooled_and_by_corpus(title, trials, keys, score, detail=False):
    """The table of `scored`, then a detail with a row for each corpus."""
    if not trials.empty:
        yield Table(title, scored(trials, keys, score).sort_index(), detail)
        by_corpus = scored(trials, ["corpus", keys[0]], score).sort_index()
        yield Table(f"By corpus: {title}", by_corpus, detail=True)


def best_variants(scores, keys):
    """The lowest of a peer's scores for each of `keys`: its settings are chosen with hindsight."""
    return scores.groupby(keys, sort=False).min()


def with_means(table):
    """Add means over the corpora. The generic population is tried on only some of them."""
    generic = table.filter(like="generic")
    means = {"mean": table.drop(columns=generic.columns).mean()}
    if generic.size:
        means["mean where generic is tried"] = table[generic.notna().any(axis=1)].mean()
    return pd.concat([table, pd.DataFrame(means).T]).rename_axis("corpus")


def mean(values):
    """Unlike pandas, this lets a missing answer show."""
    return np.mean(np.asarray(values, dtype=float)) if len(values) else np.nan


def balanced(values, truth):
    """The mean of `values` if true and false claims were equally common."""
    values, truth = np.asarray(values), np.asarray(truth, dtype=bool)
    return (mean(values[truth]) + mean(values[~truth])) / 2


def log10_odds(for_, against):
    """Odds are capped at 10 ** 16, past which a probability rounds to one."""
    return np.log10(np.maximum(for_, 1e-16) / np.maximum(against, 1e-16))


def equal_error_rate(scores, truth):
    truth = np.asarray(truth, dtype=bool)
    if truth.all() or not truth.any() or np.isnan(scores).any():
        return np.nan
    false_alarms, hits, _ = roc_curve(truth, scores)
    return np.interp(1, false_alarms + hits, false_alarms)


def calibration(odds, truth):
    """Cllr, and the share of trials that are sure and wrong, from log10 odds for each claim."""
    for_truth = np.where(np.asarray(truth, dtype=bool), odds, -odds)
    wrong = np.heaviside(-for_truth - log10_odds(SURE, 1 - SURE), 0)
    return {
        "Cllr": balanced(np.logaddexp2(0, -for_truth * np.log2(10)), truth),
        SURELY_WRONG: balanced(wrong, truth),
    }


def length_label(length):
    """Labels of lengths sort as the lengths do."""
    return f"{length:5,}" if length else "whole work"
