"""Nine short lessons, as plain data. They read the shipped assets, and run no model.

Every number in their prose is computed. What the prose says in words is held by `tests/lessons`.
"""
