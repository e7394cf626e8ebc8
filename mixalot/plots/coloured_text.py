"""A text coloured by hand, as HTML with no script and nothing to fetch."""

from collections.abc import Sequence
from html import escape

import pandas as pd

from mixalot.plots.canvas import colour

_PAGE = '<!DOCTYPE html>\n<meta charset="utf-8">\n<title>Who wrote what</title>\n'
# The classes stop a notebook's MathJax from reading dollar signs as mathematics.
_BOX = (
    '<div class="tex2jax_ignore mathjax_ignore" style="max-width:46em;margin:auto;padding:1em;'
    'font:16px/1.6 Georgia,serif;color:#000;background:#fff">'
)
_DEEPEST = 0.35  # The opacity of a sure unit, over which black type is still easy to read.


class Html(str):
    """A whole page of HTML, which a notebook shows as such."""

    def _repr_html_(self) -> str:
        return self.removeprefix(_PAGE)


def coloured_text(probabilities: pd.DataFrame, passages: Sequence[tuple[str, str]]) -> Html:
    """Shade each unit by its likeliest hand. A passage is the text before a unit, and its own."""
    hands = [escape(str(hand)) for hand in probabilities.columns]
    key = " ".join(_badge(hand, i) for i, hand in enumerate(hands))
    parts, last = [], None
    rows = zip(probabilities.index.tolist(), probabilities.fillna(0).to_numpy(), strict=True)
    for (label, chances), (before, own) in zip(rows, passages, strict=True):
        best = int(chances.argmax())
        parts.append(escape(before))
        if chances.any() and best != last:
            parts.append(_badge(hands[best], last := best) + " ")
        odds = ", ".join(f"{h} {p:.2f}" for h, p in zip(hands, chances, strict=True) if p >= 0.005)
        shade = f"{colour(best)}{round(255 * _DEEPEST * chances[best] ** 2):02x}"
        title = f"{escape(str(label))}: {odds or 'no listed word'}"
        parts.append(f'<span style="background:{shade}" title="{title}">{escape(own)}</span>')
    return Html(
        f"{_PAGE}{_BOX}<p>{key}<br>Paler is less sure. Point at a passage for the figures.</p>"
        f'<div style="white-space:pre-wrap;unicode-bidi:plaintext">{"".join(parts)}</div></div>\n'
    )


def _badge(hand: str, position: int) -> str:
    """Name a hand, for readers who cannot tell the colours apart. Copying leaves it out."""
    look = "font:bold 12px sans-serif;color:#fff;padding:1px 5px;user-select:none"
    return f'<bdi style="{look};background:{colour(position)}">{hand}</bdi>'
