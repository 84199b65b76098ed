"""What a result hands to a notebook."""

from collections.abc import Iterable


def notebook_html(parts: Iterable[str]) -> str:
    """Join pieces of HTML. The classes keep a notebook from reading dollar signs as mathematics."""
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'
