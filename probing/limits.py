"""Sizes past which input is refused, before any model runs."""

MAX_WORDS = 200
MAX_MI_NODES = 128
MAX_TYPED_CHARACTERS = 20_000
MAX_PENMAN_NESTING = 200
MAX_UPLOAD_BYTES = 50 * 1024 * 1024
