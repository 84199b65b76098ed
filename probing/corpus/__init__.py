"""Sentences with their graphs: the one graph type, its file formats, and the named corpora."""
