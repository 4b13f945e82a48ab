"""The photos chosen so far, and which candidate adds most to them."""

from enum import IntEnum

import numpy as np

from photosum_desktop.summary.photos import Photos

LOOKALIKE_COSINE = 0.80  # from here on two photos show one view, whoever took them
RELATED_COSINE = 0.50  # from here on they show one kind of thing, as two sunsets do
# In units of score, which runs from 0 to 1:
RELATED_PENALTY = 0.3  # reached at LOOKALIKE_COSINE
SAME_DAY_PENALTY = 0.15  # for each photo already chosen from that day
PHOTOGRAPHER_BONUS = 0.1  # for a camera that is a whole photo short of its share
PHOTOGRAPHER_SHARE = 0.02  # a camera with less of the scope's photos is a stray file, not a photographer
# These bound the work for one place, however large the event and the summary.
CONSIDERED_PHOTOS = 512
COMPARED_PHOTOS = 16
COMPARED_PAIRS = 4096
REMEMBERED_PHOTOS = 2048


class Rule(IntEnum):
    """What a new photo must be. Each rule gives way to the next when no photo is left that meets it."""

    NEW_VIEW = 0
    NEW_STACK = 1
    NEW_PHOTO = 2


def camera_shares(cameras: np.ndarray) -> np.ndarray:
    """The share of a summary that is due to each camera number, given the camera of each candidate."""
    counts = np.bincount(cameras)
    weights = np.sqrt(counts) * (counts >= PHOTOGRAPHER_SHARE * len(cameras))
    return weights / max(weights.sum(), 1)


class Chosen:
    def __init__(self, photos: Photos, leaders: np.ndarray, day: np.ndarray, camera: np.ndarray, shares: np.ndarray):
        self.rows: list[int] = []
        self.per_camera = np.zeros(len(shares))
        self._photos, self._leaders, self._day, self._camera, self._shares = photos, leaders, day, camera, shares
        self._identities: set[int] = set()
        self._stack_used = np.zeros(len(photos), bool)
        self._day_penalty = np.zeros(len(photos) + 1, np.float32)
        self._looks = np.empty((REMEMBERED_PHOTOS, photos.look.shape[1]), np.float32)

    def __contains__(self, row: int) -> bool:
        return self._photos.identity[row] in self._identities

    def add(self, row: int) -> None:
        self._looks[len(self.rows) % REMEMBERED_PHOTOS] = self._photos.look[row]
        self.rows.append(row)
        self.refuse(row)
        self._day_penalty[self._day.item(row)] += SAME_DAY_PENALTY
        self.per_camera[self._camera.item(row)] += 1

    def refuse(self, row: int) -> None:
        """Keep out a photo and its copies, and the rest of its stack while there is anything else."""
        self._identities.add(int(self._photos.identity[row]))
        self._stack_used[self._leaders[row]] = True

    def likeness(self, rows: np.ndarray) -> np.ndarray:
        """Each row's greatest cosine to a chosen photo."""
        return (self._looks[: len(self.rows)] @ self._photos.look[rows].astype(np.float32).T).max(axis=0, initial=0)

    def best(self, rows: np.ndarray, scores: np.ndarray, left: np.ndarray, rule: Rule) -> int | None:
        """The best addition among `rows`, which are sorted by score. Those found to be spent are cleared in `left`."""
        while len(places := left.nonzero()[0][:CONSIDERED_PHOTOS]):
            owed = (self._shares * (len(self.rows) + 1) - self.per_camera).clip(0, 1) * PHOTOGRAPHER_BONUS
            candidates = rows[places]
            values = scores[places] - self._day_penalty[self._day[candidates]] + owed[self._camera[candidates]]
            width = min(COMPARED_PHOTOS, COMPARED_PAIRS // (len(self.rows) + 1) + 1)
            top = (-values).argsort(kind="stable")[:width]
            places, candidates, likeness = places[top], candidates[top], self.likeness(candidates[top])
            related = np.maximum(likeness - RELATED_COSINE, 0) / (LOOKALIKE_COSINE - RELATED_COSINE)
            for at in (RELATED_PENALTY * related - values[top]).argsort(kind="stable").tolist():
                left[places[at]] = False
                row = int(candidates[at])
                if not (
                    row in self
                    or (rule <= Rule.NEW_STACK and self._stack_used[self._leaders[row]])
                    or (rule == Rule.NEW_VIEW and likeness[at] >= LOOKALIKE_COSINE)
                ):
                    return row
        return None
