"""Count tables of public editions, shipped with the package."""

from mixalot.datasets.bibles import bible, bible_books, pentateuch
from mixalot.datasets.dramas import play_years, plays
from mixalot.datasets.federalist_papers import federalist
from mixalot.datasets.joint_works import collaboration
from mixalot.datasets.letters import paul
from mixalot.models.populations import population, populations

__all__ = [
    "bible",
    "bible_books",
    "collaboration",
    "federalist",
    "paul",
    "pentateuch",
    "play_years",
    "plays",
    "population",
    "populations",
]
