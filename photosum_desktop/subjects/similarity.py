"""Kim & Xing's equation 1: photos compared segment by segment, so that a subject may move within the frame."""

import numpy as np
from scipy.optimize import linear_sum_assignment

from photosum_desktop.subjects.regions import Regions, mean_tokens, patch_shares


def describe_segments(photo: Regions, labels: np.ndarray, count: int) -> np.ndarray:
    """(count + 1, d): a unit vector for the background and each subject; zero for one that the photo lacks."""
    return mean_tokens(photo, patch_shares(photo, labels, count + 1))


def segment_similarity(first: np.ndarray, second: np.ndarray) -> float:
    """The mean cosine under the best assignment between two photos' segments."""
    cosines = first @ second.T
    segments = max(first.any(axis=1).sum(), second.any(axis=1).sum(), 1)
    return float(cosines[linear_sum_assignment(cosines, maximize=True)].sum() / segments)
