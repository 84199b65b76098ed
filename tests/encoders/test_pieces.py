from itertools import pairwise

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


@given(st.lists(st.text("ab", min_size=1, max_size=3), min_size=1, max_size=6), st.data())
def test_any_cutting_gives_each_word_the_pieces_that_cover_it(words, data):
    """Other tokenizers keep spaces, cut across them, drop characters and add special pieces."""
    text, stand_in = " ".join(words), -1
    cuts = data.draw(st.sets(st.integers(0, len(text)))) | {0, len(text)}
    spans = [span for span in pairwise(sorted(cuts)) if data.draw(st.integers(0, 3))]
    before, after = data.draw(st.integers(0, 1)), data.draw(st.integers(0, 2))
    offsets = [(0, 0)] * before + spans + [(0, 0)] * after
    special, ids = [1] * before + [0] * len(spans) + [1] * after, list(range(len(offsets)))
    expected = [[] for _ in words]
    for piece, (start, end) in enumerate(spans, start=before):
        letters = [place for place in range(start, end) if text[place] != " "] or [end]
        for word in {text.count(" ", 0, place) for place in letters}:
            expected[word].append(piece)

    pieces = align_pieces(words, ids, offsets, special, stand_in)
    found = [[pieces.ids[position] for position in positions] for positions in pieces.of_word]
    assert found == [own or [stand_in] for own in expected]
    assert [piece for piece in pieces.ids if piece != stand_in] == ids
    in_word_order = [position for positions in pieces.of_word for position in positions]
    assert in_word_order == sorted(in_word_order)
    assert not spans or before <= in_word_order[0] <= in_word_order[-1] < len(pieces.ids) - after


def test_a_piece_of_space_goes_to_the_next_word():
    pieces = align_pieces(["in", "42"], [7, 8, 9], [(0, 2), (2, 3), (3, 5)], [0, 0, 0], stand_in=0)
    assert pieces.of_word == [[0], [1, 2]]


def test_a_dropped_word_gets_a_stand_in_at_its_place():
    offsets = [(0, 0), (0, 1), (4, 5), (0, 0)]
    pieces = align_pieces(["a", "\u200b", "b"], [1, 7, 8, 2], offsets, [1, 0, 0, 1], stand_in=99)
    assert pieces == ([1, 7, 99, 8, 2], [[1], [2], [3]])
