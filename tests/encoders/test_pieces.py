from hypothesis import given
from hypothesis import strategies as st

from probing.encoders.pieces import align_pieces

WORDS = st.lists(st.text(st.characters(exclude_categories=["Cs"]), min_size=1), min_size=1)


@given(WORDS)
def test_each_word_gets_the_pieces_that_it_has_alone(tiny_encoder, words):
    """WordPiece never looks across a space, so each word alone is an oracle."""
    together = tiny_encoder.pieces(words)
    for word, positions in zip(words, together.of_word, strict=True):
        assert [together.ids[p] for p in positions] == tiny_encoder.pieces([word]).ids[1:-1]
        assert positions


def test_a_piece_of_space_goes_to_the_next_word():
    pieces = align_pieces(["in", "42"], [7, 8, 9], [(0, 2), (2, 3), (3, 5)], [0, 0, 0], stand_in=0)
    assert pieces.of_word == [[0], [1, 2]]


def test_a_dropped_word_gets_a_stand_in_at_its_place():
    offsets = [(0, 0), (0, 1), (4, 5), (0, 0)]
    pieces = align_pieces(["a", "\u200b", "b"], [1, 7, 8, 2], offsets, [1, 0, 0, 1], stand_in=99)
    assert pieces == ([1, 7, 99, 8, 2], [[1], [2], [3]])
