"""The numbers that no stored row gives, by section. Each phrase must still stand there."""

OUTSIDE = {
    # This describes the machine.
    "Results": ["two cores"],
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
        # These come from a run of the authors' code, as do the values that mig.py compares.
        "`position` at 0.56",
        "`position` at 0.10, over five seeds",
    ],
    # Hou and Sachan published these.
    "Beside Hou and Sachan": ["43,948 trees", "theirs moves by about 0.3"],
}
