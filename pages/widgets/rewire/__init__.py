"""The parts of the Rewire page."""
