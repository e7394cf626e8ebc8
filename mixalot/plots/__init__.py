"""Pictures of arrays and frames on matplotlib axes, which is imported only to draw."""

from mixalot.plots.shares import share_curves, share_intervals

__all__ = ["share_curves", "share_intervals"]
