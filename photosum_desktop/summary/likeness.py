"""How alike pairs of photos look."""

import numpy as np

from photosum_desktop.summary.photos import Photos

_CHUNK_PAIRS = 1024  # fits the processor's cache


def _dots(vectors: np.ndarray, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    dots = np.empty(len(first), np.float32)
    for at in range(0, len(first), _CHUNK_PAIRS):
        part = slice(at, at + _CHUNK_PAIRS)
        left, right = widen(vectors[first[part]]), widen(vectors[second[part]])
        dots[part] = np.einsum("ij,ij->i", left, right)
    return dots


def widen(halves: np.ndarray) -> np.ndarray:
    """Finite float16 as float32, several times faster than `astype`: move the bits, then correct the exponent."""
    bits = halves.view(np.int16).astype(np.int32)
    bits <<= 13
    bits &= np.int32(-0x70000001)
    wide = bits.view(np.float32)
    wide *= np.float32(2.0**112)
    return wide


def cosines(photos: Photos, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The cosine of each pair's embeddings; NaN unless a network has seen both."""
    return np.where(photos.embedded[first] & photos.embedded[second], _dots(photos.look, first, second), np.nan)


def shared_colour(photos: Photos, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The intersection of each pair's colour histograms, from 0 to 1."""
    left, right = widen(photos.colour[first]), widen(photos.colour[second])
    return np.minimum(left, right).sum(axis=1)
