"""Aligns the nodes of an English AMR to the words of its sentence, by rule and with no model."""

from probing.annotate.aligner.pipeline import align

__all__ = ["align"]
