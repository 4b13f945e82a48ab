"""The colour histogram of Shen & Tian 3.1."""

import numpy as np


def colour_histogram(rgb: np.ndarray) -> np.ndarray:
    """The share of (h, w, 3) uint8 pixels in each of 4 x 4 x 4 cells of the RGB cube, red varying slowest."""
    levels = rgb >> 6
    cells = levels[..., 0] * 16 + levels[..., 1] * 4 + levels[..., 2]
    return (np.bincount(cells.ravel(), minlength=64) / cells.size).astype(np.float32)
