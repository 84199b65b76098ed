"""A study turns its settings into independent tasks, runs them, and stores their results."""
