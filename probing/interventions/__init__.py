"""Editing a layer along a probe's directions, to see whether the model uses them."""
