"""The reference parser: raw text to words, and words to a UD tree."""
