"""Mutual information between word vectors and graphs (Hou and Sachan 2021)."""
