"""Structure for input that lacks it: trees for raw text, word alignments for AMR."""
