"""Fit a population to each corpus of known authorship, and save it in the package."""

import sys
from pathlib import Path

import mixalot as mx
from mixalot.datasets.builders.known_authors import CORPORA
from mixalot.models.populations import SHIPPED
from refit.corpora import counted

ELTEC = "European Literary Text Collection (ELTeC), COST Action CA16204; CC BY 4.0."
TESSERAE = (
    "Tesserae Project, University at Buffalo, from Perseus, the Latin Library and others; "
    "ancient works, with no terms stated."
)
CREDITS = {
    "english-drama": "DraCor (Fischer et al. 2019), EarlyPrint and EEBO-TCP; CC BY-NC 3.0.",
    "german-drama": "DraCor (Fischer et al. 2019), CC0; from TextGrid, CC BY 3.0.",
    "russian-drama": "DraCor (Fischer et al. 2019); CC0.",
    "latin-prose": TESSERAE,
    "greek-prose": TESSERAE,
    "court-opinions": "US Supreme Court, public domain; collected by CourtListener (Free Law "
    "Project) and J. Labadorf, CC BY 2.0.",
    "technical-proposals": "Python Enhancement Proposals, by their named authors; public domain "
    "or CC0.",
    "presidents-messages": "State of the Union messages, public domain; collected by the stdlib "
    "authors, PDDL and CC0.",
}
# The case studies show each result without the authors in question too.
EXAMPLES = Path(__file__).parents[1] / "examples" / "populations"
IN_QUESTION = {
    "latin-prose": ["Caesar"],
    "english-drama": [
        *("DekkerThomas", "FletcherJohn", "GreeneRobert", "JonsonBen", "MarloweChristopher"),
        *("MiddletonThomas", "PeeleGeorge", "WebsterJohn"),
    ],
}

if __name__ == "__main__":
    for name in sys.argv[1:] or CORPORA:
        credit = ELTEC if name.endswith("novels") else CREDITS[name]
        population = mx.Population.fit(counted(name), name=name, credit=f"Texts: {credit}")
        population.save(path := SHIPPED / f"{name}.npz")
        print(population, f"\n{path.stat().st_size:,} bytes\n", flush=True)
        if name in IN_QUESTION:
            rest = counted(name).drop(IN_QUESTION[name], level="author")
            title = f"{name}, without those in question"
            mx.Population.fit(rest, name=title, credit=population.credit).save(EXAMPLES / path.name)
