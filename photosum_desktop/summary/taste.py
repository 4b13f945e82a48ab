"""What one user likes, learnt from their pins, rejections and swaps."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from photosum_desktop.summary.photos import Photos

CONTEXT_PHOTOS = 8  # on each side of a choice: what the user saw and passed over
LATEST_CHOICES = 500  # of each kind; more adds time and nothing else
RIDGE = 8.0  # in choices: so many must agree before the taste has half its strength
STRENGTH = 0.5


@dataclass(frozen=True, eq=False)
class Taste:
    direction: np.ndarray  # (256,) float32, in the space of `Photos.look`

    def lift(self, look: np.ndarray) -> np.ndarray:
        """What to add to the scores of photos with these (n, 256) looks."""
        return look.astype(np.float32) @ self.direction


def _contrasts(photos: Photos, rows: ArrayLike) -> np.ndarray:
    """How each photo differs from those around it, so that a pin teaches "the view" and not "that holiday"."""
    chosen = np.asarray(rows, np.intp)
    chosen = chosen[photos.embedded[chosen]][-LATEST_CHOICES:]
    around = np.clip(chosen[:, None] + np.arange(-CONTEXT_PHOTOS, CONTEXT_PHOTOS + 1), 0, len(photos) - 1)
    context = photos.look[around].sum(axis=1, dtype=np.float32) / photos.embedded[around].sum(axis=1, keepdims=True)
    return (photos.look[chosen] - context).astype(np.float32)


def learn_taste(photos: Photos, liked: ArrayLike, disliked: ArrayLike) -> Taste | None:
    """Ridge regression on the rows chosen. A swap likes one photo and dislikes another. None if nothing is learnt."""
    contrasts = np.vstack([_contrasts(photos, liked), -_contrasts(photos, disliked)])
    if not contrasts.any():
        return None
    gram = contrasts.T @ contrasts + RIDGE * np.eye(contrasts.shape[1], dtype=np.float32)
    return Taste(STRENGTH * np.linalg.solve(gram, contrasts.sum(axis=0)))
