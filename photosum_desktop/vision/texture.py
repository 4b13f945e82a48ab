"""Tamura's coarseness, contrast and directionality (Tamura, Mori & Yamawaki 1978), as the 20 values of Shen & Tian."""

import numpy as np

SCALES = 5  # windows of 1 to 16 px
DIRECTIONS = 16
EDGE_LEVELS = 12  # Tamura's threshold on the gradient, in grey levels


def _coarseness(grey: np.ndarray) -> np.ndarray:
    """The shares of pixels whose strongest difference between adjoining windows is fine, middling and coarse."""
    margin = 2 ** (SCALES - 1)
    height, width = grey.shape
    means = np.pad(grey, margin, mode="edge")  # means[y, x] is that of the window whose top left corner is there
    strengths = np.empty((SCALES, height // 2, width // 2), np.float32)

    def at(down: int, right: int) -> np.ndarray:
        return means[margin + down :: 2, margin + right :: 2][: height // 2, : width // 2]

    for scale in range(SCALES):
        size = 2**scale
        half = size // 2
        across, along = at(-half, 0) - at(-half, -size), at(0, -half) - at(-size, -half)
        np.maximum(np.abs(across), np.abs(along), out=strengths[scale])
        if scale < SCALES - 1:
            means = means[size:] + means[:-size]
            means = (means[:, size:] + means[:, :-size]) * np.float32(0.25)
    fine, middling, coarse = strengths[:2].max(axis=0), strengths[2:4].max(axis=0), strengths[4]
    is_coarse = coarse >= np.maximum(fine, middling)
    fine_count, coarse_count = np.count_nonzero((fine > middling) & ~is_coarse), np.count_nonzero(is_coarse)
    return np.array([fine_count, fine.size - fine_count - coarse_count, coarse_count]) / fine.size


def _contrast(grey: np.ndarray) -> float:
    """The deviation over the fourth root of the kurtosis; 1 for half black and half white."""
    squares = np.square(grey - grey.mean()).ravel()
    variance = float(squares.mean())
    return variance / (float(squares @ squares) / squares.size + 1e-9) ** 0.25 / 127.5


def _directionality(grey: np.ndarray) -> np.ndarray:
    """The shares of edge pixels by the gradient's angle. Bin 0 is centred on upright edges, bin 8 on level ones."""
    columns, rows = grey[:-2] + grey[1:-1] + grey[2:], grey[:, :-2] + grey[:, 1:-1] + grey[:, 2:]
    across, down = columns[:, 2:] - columns[:, :-2], rows[2:] - rows[:-2]
    edges = np.abs(across) + np.abs(down) >= 2 * EDGE_LEVELS
    bins = (np.arctan2(down, across) * np.float32(DIRECTIONS / np.pi) + np.float32(DIRECTIONS + 0.5)).astype(np.uint8)
    counts = np.bincount(bins[edges] % DIRECTIONS, minlength=DIRECTIONS)
    return counts / max(int(counts.sum()), 1)


def tamura(grey: np.ndarray) -> np.ndarray:
    """Three values of coarseness, one of contrast and 16 of direction, each from 0 to 1, for float32 levels to 255."""
    return np.concatenate([_coarseness(grey), [_contrast(grey)], _directionality(grey)], dtype=np.float32)
