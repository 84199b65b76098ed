"""Settings to independent tasks to stored results."""
