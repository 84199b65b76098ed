"""Aligns the nodes of an English AMR to the words of its sentence, by rule and with no model."""

from probing.annotate.aligner.files import AlignedText, align_text
from probing.annotate.aligner.pipeline import ALIGNER_VERSION, align

__all__ = ["ALIGNER_VERSION", "AlignedText", "align", "align_text"]
