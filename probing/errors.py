"""The one error that users are meant to see."""


class ProbingError(Exception):
    """Something the user can mend. The message is plain text: what, where, and the way out."""


def shorten(text: str, limit: int = 40) -> str:
    """Quote a piece of the user's input for a message."""
    return repr(text if len(text) <= limit else text[: limit - 1] + "…")
