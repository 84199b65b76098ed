"""Training and scoring the reference parsers and their splitters."""
