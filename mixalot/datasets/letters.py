"""Paul's letters, the rest of the New Testament and Julian's letters, under five features."""

import pandas as pd

from mixalot.common.arguments import one_of
from mixalot.datasets.storage import load_table

FEATURES = ("function-words", "parts-of-speech", "tag-pairs", "trigrams", "greek-prose")


def paul(feature: str = "function-words") -> pd.DataFrame:
    """Load counts for the study of Paul's letters, in units of about 200 running words.

    Parameters
    ----------
    feature : {"function-words", "parts-of-speech", "tag-pairs", "trigrams", "greek-prose"}
        Koine function words, the 13 parts of speech, the 100 commonest pairs of them, the 300
        commonest runs of three characters, or the words of the population ``"greek-prose"``.

    Returns
    -------
    DataFrame
        Indexed (author, work, unit). The author is ``"Paul"`` for the seven undisputed letters,
        ``"disputed"`` for the other six in his name and for Hebrews, ``"other"`` for the thirteen
        remaining books of the New Testament, or ``"Julian"``, who has no parts of speech.

    Examples
    --------
    >>> paul("parts-of-speech").loc["Paul", "Philemon"].to_numpy().sum().item()
    334
    """
    one_of(feature, "feature", FEATURES)
    return load_table(f"paul-{feature}")
