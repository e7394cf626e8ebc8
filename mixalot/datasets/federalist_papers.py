"""The Federalist papers, counted under three word lists."""

import pandas as pd

from mixalot.common.arguments import one_of
from mixalot.datasets.storage import load_table


def federalist(word_list: str = "mosteller-wallace") -> pd.DataFrame:
    """Load the word counts of the 85 Federalist papers.

    Parameters
    ----------
    word_list : {"mosteller-wallace", "stop-words", "most-frequent"}
        Mosteller and Wallace's 70 function words, scikit-learn's 318 English stop words, or the
        300 most frequent words of the 65 papers known to be Hamilton's or Madison's.

    Returns
    -------
    DataFrame
        Indexed (author, work). The author is ``"Hamilton"``, ``"Madison"``, ``"Jay"``, ``"joint"``
        or ``"disputed"``, and the work is the paper's number.

    Examples
    --------
    >>> papers = federalist("mosteller-wallace")
    >>> int(papers.loc["disputed", 55].sum())
    1030
    """
    one_of(word_list, "word_list", ("mosteller-wallace", "stop-words", "most-frequent"))
    return load_table(f"federalist-{word_list}")
