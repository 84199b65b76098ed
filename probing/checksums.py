"""Telling whether stored arrays are as they were written. safetensors checks only its header."""

import zlib
from collections.abc import Mapping

import numpy as np

KEY = "crc32"  # in a file's metadata


def checksum(array: np.ndarray) -> int:
    return zlib.crc32(np.ascontiguousarray(array).data)


def checksums(arrays: Mapping[str, np.ndarray]) -> dict[str, int]:
    return {name: checksum(array) for name, array in sorted(arrays.items())}


def has_zeroed_run(array: np.ndarray, length: int) -> bool:
    """Return whether the array holds `length` zero bytes in a row, or is zeros throughout.

    A crash or a broken copy leaves such a run, so this serves for a file without checksums.
    """
    return bytes(min(length, array.nbytes)) in array.tobytes()
