"""Exact Bayesian evidence on count data."""

from mixalot import plots
from mixalot.core.limits import LimitError
from mixalot.models.evidences import Evidence, evidence
from mixalot.models.shares import Share

__all__ = ["Evidence", "LimitError", "Share", "evidence", "plots"]
