"""One sentence under a study's probes."""
