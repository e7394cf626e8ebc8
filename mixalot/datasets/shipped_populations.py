"""The populations that come with the package, one for each corpus of known authorship."""

from mixalot.models.populations import Population, shipped, shipped_names


def populations() -> list[str]:
    """List the names of the shipped populations.

    Examples
    --------
    >>> "english-novels" in populations()
    True
    """
    return shipped_names()


def population(name: str) -> Population:
    """Load a shipped population. Printing it gives its accuracy, its credit and its terms.

    Parameters
    ----------
    name : str
        One of `populations`.

    Examples
    --------
    >>> population("english-novels").words[:3]
    ('the', 'and', 'of')
    """
    return shipped(name)
