"""From a study's results table to plain chart data, and to sentences that are true of that data."""
