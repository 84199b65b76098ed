"""Sizes past which input is refused, before any model runs."""

MAX_WORDS = 200
MAX_EDGES = 2000  # of one graph, which is shown with an arc for each
MAX_DRAWN_NODES = 2 * MAX_WORDS
MAX_DRAWN_EDGES = 3 * MAX_WORDS
MAX_DRAWN_BOXES = 2000  # about a second's work; no graph of the named AMR banks needs over 300
MAX_MI_NODES = 128
MAX_TYPED_CHARACTERS = 20_000
MAX_NESTING = 200  # levels of brackets
MAX_UPLOAD_BYTES = 50 * 2**20
SHARED_UPLOAD_BYTES = 5 * 2**20
SHARED_UPLOAD_SENTENCES = 20_000
SHARED_ROOM_BYTES = 256 * 2**20  # for the uploads of all visitors together
# Of a sentence that is shown word by word. The model reads each beginning of it, and a masked model
# a copy for each piece, so the cost grows with the square of the length.
MAX_STEPPED_WORDS = 25
MAX_STEPPED_PIECES = 48
MAX_STEPPED_CHARACTERS = 400
