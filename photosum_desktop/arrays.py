"""Operations on arrays of row indices. `keys` has one value for each element of `rows`."""

import numpy as np


def sort_rows(rows: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """Return `rows` in ascending order of `keys`. The sort is stable."""
    order = keys.argsort(kind="stable")
    return rows[order]


def deduplicate_rows(rows: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """Return the first row of each distinct key, in the order of `rows`."""
    _, first_indices = np.unique(keys, return_index=True)
    first_indices.sort()
    return rows[first_indices]


def split_rows(rows: np.ndarray, keys: np.ndarray) -> list[np.ndarray]:
    """Split `rows` into runs of equal consecutive `keys`. Empty `rows` gives no runs."""
    is_boundary = keys[1:] != keys[:-1]
    boundaries = np.flatnonzero(is_boundary) + 1
    return np.split(rows, boundaries) if len(rows) else []
