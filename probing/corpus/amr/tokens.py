"""The tokens that an entry's alignments count, from whichever comment its tool wrote them in.

`::tok` comes first. A list such as amrlib's `::tokens`, or `::tok-pt`, is next, if the entry has
alignments or no `::snt`. Otherwise `::snt` is cut at its spaces where alignments count its words,
and also at punctuation and clitics where none do. An entry with none of these has no words yet.
"""

import json
import re

from probing.corpus.amr.entries import TOKENS_KEY, Entry, Field
from probing.corpus.amr.sentence import split_tokens, split_words
from probing.corpus.reading import SentenceError, normalised

_SENTENCE_KEY = re.compile(r"snt-[a-z]{2,3}")


def read_tokens(entry: Entry, indexed: bool) -> tuple[str, ...]:
    """Return the entry's tokens. A token that is no word comes back empty.

    `indexed` says that the entry has alignments.
    """
    sentence = entry.find("snt")
    listed = entry.find("tok")
    if not listed and (indexed or not sentence):
        listed = entry.find("tokens") or _only(entry, TOKENS_KEY)
    if not listed:
        sentence = sentence or _only(entry, _SENTENCE_KEY)
        if not sentence:
            return ()
        return split_tokens(sentence.value) if indexed else split_words(sentence.value)
    is_list = listed.key == "tokens" and listed.value.startswith("[")
    tokens = _json_tokens(listed) if is_list else split_tokens(listed.value)
    # IBM's parser ends each sentence with <ROOT>, which is no word.
    return (*tokens[:-1], "") if tokens[-1:] == ("<ROOT>",) else tokens


def _only(entry: Entry, key: re.Pattern[str]) -> Field | None:
    found = [field for field in entry.fields if key.fullmatch(field.key)]
    if len(found) > 1:
        raise SentenceError(
            found[1].line,
            f"the graph has both ::{found[0].key} and ::{found[1].key}. "
            "Give the words that it stands for in a # ::tok line.",
        )
    return found[0] if found else None


def _json_tokens(field: Field) -> tuple[str, ...]:
    """Read the JSON list that amrlib writes. Its tokens are spaCy's, so some are white space."""
    try:
        tokens = json.loads(field.value)
        "".join(tokens).encode()  # This fails unless all are strings of whole characters.
    except (ValueError, TypeError, RecursionError) as error:
        raise SentenceError(
            field.line,
            '::tokens is not a JSON list of words. Write it as in ["Owls", "hunt"], '
            "or give the words in a # ::tok line.",
        ) from error
    return tuple(" ".join(normalised(token).split()) for token in tokens)
