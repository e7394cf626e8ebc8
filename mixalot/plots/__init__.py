"""Pictures of arrays and frames on matplotlib axes, which is imported only to draw.

Each function draws on `ax`, by default a new figure, and returns the axes.
"""

from mixalot.plots.attributions import hand_strip
from mixalot.plots.checks import map_gains
from mixalot.plots.power import power_curves
from mixalot.plots.segments import cut_strip, segment_numbers
from mixalot.plots.shares import share_curves, share_intervals

__all__ = [
    "cut_strip",
    "hand_strip",
    "map_gains",
    "power_curves",
    "segment_numbers",
    "share_curves",
    "share_intervals",
]
