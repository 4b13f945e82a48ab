"""One photo as cosegmentation sees it: patch features, and superpixels to assign (Kim & Xing 4.2)."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage, sparse
from skimage.color import rgb2lab
from skimage.segmentation import slic

SUPERPIXELS = 1200
COMPACTNESS = 10.0
# Superpixels pull each other towards one label if they are this near, as a share of the long side, and in Lab colour.
PULL_REACH, PULL_COLOUR = 0.07, 5.0
PULL, PULL_STEPS = 1.0, 5
SHARPNESS = 5.0  # how soon a lead in score becomes a firm vote


@dataclass(frozen=True)
class Regions:
    tokens: np.ndarray  # (patches, d) float16 unit vectors, row by row
    saliency: np.ndarray  # (rows, columns) of patches
    superpixel: np.ndarray  # (height, width) int16
    colour: np.ndarray  # (superpixels, 3) Lab
    centre: np.ndarray  # (superpixels, 2) as shares of the long side
    from_patches: sparse.csr_array  # (superpixels, patches): each superpixel's mean of a bilinear enlargement


def _bilinear(pixels: int, patches: int) -> sparse.csr_array:
    return sparse.csr_array(
        ndimage.zoom(np.eye(patches, dtype=np.float32), (pixels / patches, 1), order=1, mode="nearest", grid_mode=True)
    )


def find_regions(pixels: np.ndarray, grid: np.ndarray, saliency: np.ndarray) -> Regions:
    """From (height, width, 3) bytes and a network's (rows, columns, d) grid over them."""
    lab, (height, width) = rgb2lab(pixels.astype(np.float32) / 255), pixels.shape[:2]
    # SLIC rescales its input to run from 0 to 1.
    labels = slic(
        lab,
        SUPERPIXELS,
        COMPACTNESS / max(np.ptp(lab), 1),
        max_num_iter=4,
        convert2lab=False,
        start_label=0,
        min_size_factor=0.15,
    )
    flat = labels.ravel()
    means = sparse.csr_array((1 / np.bincount(flat)[flat].astype(np.float32), (flat, np.arange(len(flat)))))
    tokens = grid.reshape(-1, grid.shape[2])
    return Regions(
        tokens=(tokens / (np.linalg.norm(tokens, axis=1, keepdims=True) + 1e-9)).astype(np.float16),
        saliency=saliency,
        superpixel=labels.astype(np.int16),
        colour=means @ lab.reshape(-1, 3),
        centre=means @ (np.indices((height, width), np.float32).reshape(2, -1).T / max(height, width)),
        from_patches=means @ sparse.kron(_bilinear(height, grid.shape[0]), _bilinear(width, grid.shape[1]), "csr"),
    )


def patch_shares(regions: Regions, labels: np.ndarray, count: int) -> np.ndarray:
    """(patches, count): how much of each patch the superpixels of each label cover."""
    areas = regions.from_patches.T @ (
        np.eye(count, dtype=np.float32)[labels] * np.bincount(regions.superpixel.ravel())[:, None]
    )
    return np.asarray(areas / (areas.sum(axis=1, keepdims=True) + 1e-9), np.float32)


def mean_tokens(regions: Regions, shares: np.ndarray) -> np.ndarray:
    """(labels, d) from (patches, labels) shares: a unit vector for each label, or zero if it has no patch."""
    sums = shares.T.astype(np.float32) @ regions.tokens.astype(np.float32)
    return np.asarray(sums / (np.linalg.norm(sums, axis=1, keepdims=True) + 1e-9))


def assign_regions(regions: Regions, scores: np.ndarray, strokes: np.ndarray | None) -> np.ndarray:
    """Each superpixel's label, from (patches, labels) scores. `strokes` holds the user's label for each, or -1."""
    points = np.hstack([regions.centre / PULL_REACH, regions.colour / PULL_COLOUR]).astype(np.float32)
    lengths = (points**2).sum(axis=1)
    pull = np.exp(np.maximum(points @ points.T - (lengths[:, None] + lengths) / 2, -30))
    np.fill_diagonal(pull, 0)
    pull /= pull.sum(axis=1, keepdims=True) + 1
    own = regions.from_patches @ scores
    if strokes is not None:
        is_painted = strokes >= 0
        painted_labels = strokes[is_painted]
        own[is_painted] = 3 * np.eye(scores.shape[1])[painted_labels]
    # The subjects stand against the background together, or it would win wherever two of them share a patch.
    odds = lead = own[:, 1:].clip(min=0).sum(axis=1) - own[:, 0]
    for _ in range(PULL_STEPS):
        odds = lead + PULL * (pull @ np.tanh(SHARPNESS * odds))
    return np.asarray((odds > 0) * (1 + own[:, 1:].argmax(axis=1)), np.uint8)
