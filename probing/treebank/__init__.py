"""Treebanks and AMR banks to browse: their sentences, who trained on them, and their scores."""
