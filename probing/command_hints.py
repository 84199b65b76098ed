"""One message for a terminal and a page, of which only the terminal has options to offer.

A message says what to do in plain words, and may add the option in brackets, as in "set the
language (--language de in a command)". A page leaves out the brackets that start with an option
and say "in a command".
"""

import re

_HINT = re.compile(r" \(--[a-z][^()]{0,100} in a command[^()]{0,100}\)")


def without_hints(message: str) -> str:
    """Return the message as a page shows it.

    >>> without_hints("If it is German, set the language (--language de in a command).")
    'If it is German, set the language.'
    """
    return _HINT.sub("", message)
