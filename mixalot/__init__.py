"""Exact Bayesian evidence on count data."""

from mixalot import datasets, plots
from mixalot.authorship.attribution import Attribution, attribute, attribution_table
from mixalot.authorship.comparison import compare
from mixalot.authorship.cross_validation import CrossValidation, cross_validate
from mixalot.authorship.markers import MarkerWords, marker_words
from mixalot.authorship.stabilities import Stability, stability
from mixalot.authorship.trace_results import Trace
from mixalot.authorship.tracing import trace
from mixalot.authorship.verification import Verification, verify
from mixalot.common.version import VERSION
from mixalot.core.limits import LimitError
from mixalot.models.blending import Blend, BlendShare, blend
from mixalot.models.evidences import Evidence, evidence
from mixalot.models.groupings import Grouping, group
from mixalot.models.influences import Influence
from mixalot.models.latent_classes import LatentClasses, latent_class
from mixalot.models.maps import score_maps
from mixalot.models.populations import Population
from mixalot.models.profiles import Profile
from mixalot.models.segment_results import Segmentation
from mixalot.models.segmentation import segment
from mixalot.models.sensitivity import SegmentSensitivity, segment_sensitivity
from mixalot.models.share_tables import leave_one_out, share_table
from mixalot.models.shares import MeasuredShare, Share
from mixalot.power.blend_trials import blend_power
from mixalot.power.ceilings import Ceiling, ceiling
from mixalot.power.detections import length_needed, verdict
from mixalot.power.segment_trials import segment_power
from mixalot.power.verify_trials import verify_power
from mixalot.text.count import wordlists
from mixalot.text.count.counting import count
from mixalot.text.count.tokens import tokenise
from mixalot.text.describe.components import Components, principal_components
from mixalot.text.describe.distance import distances
from mixalot.text.describe.trees import Tree, consensus_tree, dendrogram
from mixalot.text.describe.vocabulary import richness
from mixalot.text.read.corpus import read_corpus
from mixalot.text.read.drama import read_plays
from mixalot.text.read.spreadsheets import read_counts

__version__ = VERSION

__all__ = [
    "Attribution",
    "Blend",
    "BlendShare",
    "Ceiling",
    "Components",
    "CrossValidation",
    "Evidence",
    "Grouping",
    "Influence",
    "LatentClasses",
    "LimitError",
    "MarkerWords",
    "MeasuredShare",
    "Population",
    "Profile",
    "SegmentSensitivity",
    "Segmentation",
    "Share",
    "Stability",
    "Trace",
    "Tree",
    "Verification",
    "attribute",
    "attribution_table",
    "blend",
    "blend_power",
    "ceiling",
    "compare",
    "consensus_tree",
    "count",
    "cross_validate",
    "datasets",
    "dendrogram",
    "distances",
    "evidence",
    "group",
    "latent_class",
    "leave_one_out",
    "length_needed",
    "marker_words",
    "plots",
    "principal_components",
    "read_corpus",
    "read_counts",
    "read_plays",
    "richness",
    "score_maps",
    "segment",
    "segment_power",
    "segment_sensitivity",
    "share_table",
    "stability",
    "tokenise",
    "trace",
    "verdict",
    "verify",
    "verify_power",
    "wordlists",
]
