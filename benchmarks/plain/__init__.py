"""The methods written the obvious way. Tests check the engine against them; benchmarks time both."""
