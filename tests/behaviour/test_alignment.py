"""Where two sentences differ, on made-up bits."""

import pytest

from probing.behaviour.alignment import aligned, differences
from probing.behaviour.surprisal import Surprisal


def scored(text):
    """Read `Owls:2 hunt:3`."""
    words, bits = zip(*(each.split(":") for each in text.split()), strict=True)
    return Surprisal(" ".join(words), words, tuple(map(float, bits)), spans=())


@pytest.mark.parametrize(
    ("first", "second", "words", "bits"),
    [
        ("a:1 b:9 c:8", "a:1 ,:30 b:9 c:2", ("c", "c"), (8, 2)),
        ("a:1 b:2 c:3", "new:30 A:1 b:2 c:4", ("c", "c"), (3, 4)),
        ("it:1 is:2 here:3", "it:1 are:9 here:4", ("is", "are"), (2, 9)),
        ("it:1 has:4 eaten:5 .:1", "it:1 ate:3 ,:20 .:1", ("has eaten", "ate"), (9, 3)),
        ("a:1 b:2 a:9 b:4", "a:1 c:2 a:3 b:4", ("a", "a"), (9, 3)),
        ("we:9 only:1 ran:1", "only:1 we:1 ran:3", ("ran", "ran"), (1, 3)),
    ],
)
def test_an_added_or_shifted_word_is_not_taken_for_the_difference(first, second, words, bits):
    largest = max(differences(scored(first), scored(second)), key=lambda each: each.size)
    assert (largest.words, largest.bits) == (words, bits)


def test_every_word_stands_once_and_in_order_even_if_none_is_shared():
    assert aligned(["a", "b", "c"], ["x", "!"]) == [(0, 0), (1, None), (2, None), (None, 1)]
    assert aligned(["a", "b"]) == [(0,), (1,)]
