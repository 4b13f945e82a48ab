"""The image graph (Kim & Xing 4.1), and the diverse central photos from which cosegmentation starts."""

import numpy as np
from scipy import sparse

NEIGHBOURS = 6  # the paper's K_W
NEAR_S = 2 * 3600.0  # the paper's delta
WINDOW = 40  # photos on each side in time among which neighbours are sought, which keeps the work linear


def image_graph(look: np.ndarray, time: np.ndarray, stream: np.ndarray, matches: np.ndarray) -> sparse.csr_array:
    """Symmetric cosines along the matches between streams, and to each photo's nearest neighbours within its own.

    A photo with too few of those takes the most similar others, so that photos without times are joined too.
    """
    edges = [matches]
    for row in range(len(look)):
        others = np.setdiff1d(np.arange(max(row - WINDOW, 0), min(row + WINDOW + 1, len(look))), [row])
        near = (stream[others] == stream[row]) & (np.abs(time[others] - time[row]) <= NEAR_S)
        best = others[np.argsort(-(look[others] @ look[row] + 0.2 * near), kind="stable")[:NEIGHBOURS]]
        edges.append(np.stack([np.full(len(best), row), best], axis=1))
    pairs = np.vstack(edges)
    first, second = np.unique(np.vstack([pairs, pairs[:, ::-1]]), axis=0).T
    return sparse.csr_array(
        (np.einsum("ij,ij->i", look[first], look[second]).clip(min=0.01), (first, second)), (len(look), len(look))
    )


def central_photos(graph: sparse.csr_array, count: int) -> np.ndarray:
    """Greedily, the photos that add most to how well all others are resembled by a chosen one."""
    resembled = np.zeros(graph.shape[0])
    chosen: list[int] = []
    starts = np.repeat(np.arange(len(resembled)), np.diff(graph.indptr))
    for _ in range(min(count, len(resembled))):
        gains = np.bincount(starts, np.maximum(graph.data**2 - resembled[graph.indices], 0), len(resembled)).astype(
            float
        )
        gains[chosen] = -1
        chosen.append(best := int(gains.argmax()))
        is_outgoing = starts == best
        neighbours, similarities = graph.indices[is_outgoing], graph.data[is_outgoing] ** 2
        resembled[neighbours] = np.maximum(resembled[neighbours], similarities)
    return np.array(chosen, int)
