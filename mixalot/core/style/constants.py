"""The fitted constants of the model. ``python run.py refit`` rewrites them all."""

import json
import math
from pathlib import Path
from typing import NamedTuple

PATH = Path(__file__).with_name("constants.json")


class Laws(NamedTuple):
    """How any word varies, in any language.

    A term's variance for a word of rate ``p`` is ``exp(level) * p ** growth``.
    """

    fade: float  # Over n tokens, drift has a variance in proportion to n ** -fade.
    drift_level: float
    drift_growth: float
    work_level: float
    work_growth: float
    author_level: float
    author_growth: float
    # A word that drifts x times more than its rate suggests has these powers of x in other terms.
    work_burst: float
    author_burst: float
    # The weight that countless passages, works and authors get in the correlations of the words,
    # and the number of them that get half of it.
    passage_trust: float
    work_trust: float
    author_trust: float
    half_trust: float


class Calibration(NamedTuple):
    """The priors on the amount of each term, and how far the words depend on each other.

    Every field is a logarithm, except for the fades, the growth, `school` and its power. An amount
    has a centre, and a spread about it.
    """

    # Whole texts against each other. A population measures these three on its own authors.
    dependence: float
    scatter: float  # Moves variance from an author to that author's works, in log odds.
    scatter_spread: float
    scale_spread: float  # Of all the variances in one call.
    text_spread: float  # Of one text's own variance.
    offset: float
    offset_spread: float
    # Authors of one period or genre share a part of their terms. A population that suits the texts
    # has learnt that as correlations. Without one, this is the probability of such a school.
    school: float
    school_scatter: float  # The power of the scatter by which a school is the looser.
    # The pattern of many texts.
    group_freedom: float  # Multiplies the number of axes that the words seem to be worth.
    group_share: float  # Added to the log odds of the share that their authors seem to have.
    group_fade: float  # What sets m texts apart from the rest counts for (m - 1) ** -group_fade.
    # A text against candidates.
    candidate_dependence: float  # Added to `dependence`.
    likeness: float  # How much of its author's term a text shows.
    likeness_spread: float
    school_likeness: float  # The same for a text by another author of the school.
    misfit_spread: float  # Of a text's variance about its author.
    stranger: float  # Of the author's term of one who is no candidate.
    stranger_spread: float
    # Units in reading order.
    unit_dependence: float
    cut_dependence: float  # The same, in the scores that place a cut.
    drift: float
    drift_spread: float
    contrast: float
    contrast_spread: float
    step: float  # A sudden drift within one hand, as a contrast.
    step_spread: float
    step_fade: float  # The power of the passages' length by which it falls,
    step_growth: float  # and that of the amount of drift by which it grows.
    # What references show of their own works' misfit, and how many of them were tried.
    misfit: float = 0.0
    tried: float = 0

    @property
    def certainty(self) -> float:
        """The number of units that what is known of the words' covariance is worth."""
        return math.exp(-self.unit_dependence)


_FITTED = json.loads(PATH.read_text("utf-8"))
LAWS = Laws(**_FITTED["laws"])
# For texts like those of their population, and for texts with no population.
SUITED, GENERIC = Calibration(**_FITTED["suited"]), Calibration(**_FITTED["generic"])
