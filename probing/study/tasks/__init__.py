"""The units of a study's work, and what a worker has at hand for them."""
