"""The tags and the characters by which punctuation is known. `Graph.punctuation` applies them.

A word is punctuation if its tag is UD's `PUNCT` or one of `PUNCTUATION_TAGS`. One that has no UD
tag is punctuation under the relation `punct` too. Under any other tag of UD's or Penn's, such as
`HYPH`, `SYM` or `POS`, it is a word.

Under an unfamiliar tag, a word is punctuation if `is_mark` says so. In a phrase tree, `X` and a tag
that stands above all of three or more words count as unfamiliar, and brackets with no tags are
judged by their characters too. A dependency tree is judged in this way only if it has no relation
`punct`. So renaming a treebank's punctuation tags changes no score.

EVALB's COLLINS.prm deletes only the comma, the colon, the full stop and the two quotation tags.
"""

import unicodedata

_PENN_TAGS = frozenset({"''", ",", ".", ":", "``", "-LRB-", "-RRB-"})
PUNCTUATION_TAGS = _PENN_TAGS | {"$,", "$.", "$(", "$[", "PU"}  # German and Chinese too
# Under one of these, a mark is a word by the treebank's own choice, as the apostrophe of "owls'".
PENN_WORD_TAGS = frozenset({
    "#", "$", "ADD", "AFX", "CC", "CD", "DT", "EX", "FW", "GW", "HYPH", "IN", "JJ", "JJR", "JJS",
    "LS", "MD", "NFP", "NN", "NNP", "NNPS", "NNS", "PDT", "POS", "PRP", "PRP$", "RB", "RBR", "RBS",
    "RP", "SYM", "TO", "UH", "VB", "VBD", "VBG", "VBN", "VBP", "VBZ", "WDT", "WP", "WP$", "WRB",
})  # fmt: skip
# Unicode counts these as punctuation, but they stand for words, and Penn's tags treat them so.
_SYMBOLS = frozenset("#%&*@§¶†‡‰\N{PRIME}\N{DOUBLE PRIME}\N{ARABIC PERCENT SIGN}")


def is_mark(word: str) -> bool:
    """Whether the word's characters alone show that it is punctuation."""
    if word.isalnum():
        return False
    return all(_is_mark_character(character) for character in word)


def _is_mark_character(character: str) -> bool:
    if character == "`":  # Treebanks open quotations with it, though Unicode calls it an accent.
        return True
    category = unicodedata.category(character)
    return category.startswith("P") and unicodedata.normalize("NFKC", character) not in _SYMBOLS
