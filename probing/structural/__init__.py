"""Distance and depth probes (Hewitt and Manning 2019): fit, decode, score."""
