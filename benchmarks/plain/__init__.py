"""The methods written the obvious way. Tests check the engine by them; benchmarks time both."""
