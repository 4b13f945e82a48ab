"""The scenes that recur across streams: the nodes of a storyline."""

import numpy as np
from scipy import sparse

SCENE_COSINE = 0.58  # to the scene's central photo


def find_scenes(look: np.ndarray, stream: np.ndarray, matches: np.ndarray, most: int) -> list[np.ndarray]:
    """Up to `most` scenes, those in the most streams first. Each is an array of rows that starts with its centre.

    A scene grows from the most matched photo that is left, along matches and runs of one stream, while the view holds.
    """
    order = np.argsort(stream, kind="stable")
    runs = np.stack([order[:-1], order[1:]], axis=1)[np.diff(stream[order]) == 0]
    edges = np.vstack([matches, matches[:, ::-1], runs, runs[:, ::-1]])
    graph = sparse.csr_array((np.ones(len(edges)), edges.T), (len(look), len(look)))
    standing = np.bincount(matches.ravel(), minlength=len(look))
    free, scenes = np.ones(len(look), bool), []
    for centre in np.argsort(-standing, kind="stable")[: np.count_nonzero(standing)].tolist():
        if not free[centre]:
            continue
        members = [np.array([centre])]
        while len(members[-1]):
            free[members[-1]] = False
            near = np.unique(graph[members[-1]].indices)
            near = near[free[near]]
            members.append(near[look[near] @ look[centre] >= SCENE_COSINE])
        if len(np.unique(stream[rows := np.concatenate(members)])) > 1:
            scenes.append(rows)
        if len(scenes) >= 4 * most:
            break
    return sorted(scenes, key=lambda rows: -len(np.unique(stream[rows])))[:most]
