"""What alignment knows of some photos, and the search for those that look alike."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

_BLOCK_PAIRS = 4_000_000


@dataclass(frozen=True)
class Shots:
    """One row a photo, in order of time."""

    time: np.ndarray  # seconds
    look: np.ndarray  # (n, d) float32 unit vectors of content and colour
    place: np.ndarray  # (n, 3) kilometres from the centre of the Earth; NaN unless the file itself says

    def __len__(self) -> int:
        return len(self.time)

    def take(self, rows: np.ndarray | slice) -> Shots:
        return Shots(self.time[rows], self.look[rows], self.place[rows])


def blocks(rows: int, columns: int) -> Iterator[slice]:
    """Parts of a matrix's rows that are small enough to hold."""
    step = max(_BLOCK_PAIRS // max(columns, 1), 1)
    return (slice(at, at + step) for at in range(0, rows, step))


def best_columns(scores: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Each row's `count` highest columns, in no order, and their scores."""
    count = min(count, scores.shape[1])
    columns = np.argpartition(scores, -count, axis=1)[:, -count:]
    return columns, np.take_along_axis(scores, columns, axis=1)
