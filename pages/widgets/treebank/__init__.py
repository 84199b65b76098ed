"""The parts of the Treebank page."""
