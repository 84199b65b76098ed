"""The parts of the Surprise page."""
