"""Stated models: labelled counts in, a frozen result out."""
