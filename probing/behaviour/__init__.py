"""How a model behaves: the surprisal of words, and experiments that are built on it."""
