"""The numbers that no stored row gives, by section. Each phrase must still stand there."""

OUTSIDE = {
    # This is the size to which dev is cut for a sample.
    "Attention heads": ["1,000 dev sentences"],
    # This was a run of its own, which does not ship.
    "Word labels": [
        "2,000 sentences at layer 7, `--hidden-units 100` … 95.8 to 96.1 … 31.8 to 22.0",
    ],
    # This is a citation.
    "Minimal pairs": ["Kauf and Ivanova (2023)"],
    # These give the level of the intervals.
    "Garden paths": ["95% t interval", "95% Wilson intervals"],
    "MIL": ["95% intervals"],
    "MIG": [
        # This is the width of `tag-window`.
        "five neighbouring words",
        # This is a figure of Hou and Sachan's paper.
        "Figure 2",
        # These come from a run of the authors' own functions, which no shipped study holds.
        "977 … 16 seeds … two draws … 0.69 and 0.74 … 0.71 and 0.74",
    ],
    # Hou and Sachan published these.
    "The size of the sample": ["43,948"],
    "Beside Hou and Sachan": ["theirs moves by about 0.3"],
}
