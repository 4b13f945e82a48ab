"""Cosegmentation by message passing on the image graph: Kim & Xing 4.2, equations 4 to 6.

A foreground model is a ridge regression from patch features to labels. In each round a photo is labelled by a model
learnt from its neighbours' labels of the round before (the pairwise term) and from all photos' (the unary term).
"""

import warnings
from collections.abc import Mapping, Sequence

import numpy as np
from scipy import sparse
from scipy.cluster.vq import kmeans2

from photosum_desktop.subjects.graph import central_photos
from photosum_desktop.subjects.regions import Regions, assign_regions, mean_tokens, patch_shares

DIMENSIONS = 96
SAMPLED_PATCHES = 12_000  # to fit the PCA and to tell subjects apart
ROUNDS = 2
ALPHA = 0.4  # equation 4: the weight of all photos against the neighbours
RIDGE = 1e-3
SEED_SHARE = 1 / 3  # of the photos
SEED_LEVEL = 0.42  # of the way from the least to the most salient patches
# A segment is something else if its likeness to that subject in other photos is below this cosine,
# or below this share of what is usual among them.
PRESENT_COSINE, PRESENT_SHARE = 0.25, 0.48
STROKE_COSINE = 0.45
STROKE_WEIGHT = 1.0  # what all strokes weigh, in photos


def _features(photos: Sequence[Regions]) -> list[np.ndarray]:
    """Principal components, and a constant."""
    step = max(sum(len(photo.tokens) for photo in photos) // SAMPLED_PATCHES, 1)
    sample = np.vstack([photo.tokens[at % step :: step] for at, photo in enumerate(photos)], dtype=np.float32)
    mean = sample.mean(axis=0)
    axes = np.linalg.eigh((sample - mean).T @ (sample - mean))[1][:, -DIMENSIONS:]
    return [np.pad((photo.tokens - mean) @ axes, ((0, 0), (0, 1)), constant_values=1) for photo in photos]


def _salient(photo: Regions) -> np.ndarray:
    """How much each patch draws the network's attention, from 0 to 1."""
    return np.sqrt(photo.saliency.ravel() / (np.quantile(photo.saliency, 0.97) + 1e-9), dtype=np.float32).clip(max=1)


def _solve(gram: np.ndarray, moments: np.ndarray) -> np.ndarray:
    return np.asarray(np.linalg.solve(gram + RIDGE * gram[-1, -1] * np.eye(len(gram), dtype=np.float32), moments))


def _first_labels(
    photos: Sequence[Regions], features: list[np.ndarray], seeds: np.ndarray, count: int
) -> list[np.ndarray]:
    """What stands out in the seeds and can be told from the rest is foreground, and k-means parts it into subjects."""
    seen = np.vstack([features[at] for at in seeds])
    model = _solve(seen.T @ seen, seen.T @ np.concatenate([_salient(photos[at]) for at in seeds]))
    scores = [own @ model for own in features]
    low, high = np.quantile(seen @ model, [0.2, 0.98])
    fronts = [score > low + SEED_LEVEL * (high - low) for score in scores]
    kinds = [np.zeros(len(own), int) for own in features]
    front = np.vstack([own[inside, :-1] for own, inside in zip(features, fronts, strict=True)])
    if count > 1 and len(front) > count:
        front = front[:: max(len(front) // SAMPLED_PATCHES, 1)]
        with warnings.catch_warnings(action="ignore"):  # about an emptied cluster: there are fewer subjects
            tries = [kmeans2(front, count, minit="++", seed=seed) for seed in range(5)]
        centres, nearest = min(tries, key=lambda found: ((front - found[0][found[1]]) ** 2).sum())
        centres = centres[np.argsort(-np.bincount(nearest, minlength=count), kind="stable")]
        kinds = [(own[:, :-1] @ centres.T - (centres**2).sum(axis=1) / 2).argmax(axis=1) for own in features]
    return [
        np.eye(count + 1, dtype=np.float32)[inside * (kind + 1)] for inside, kind in zip(fronts, kinds, strict=True)
    ]


def _follow_strokes(labels: np.ndarray, features: np.ndarray, painted: np.ndarray, marks: np.ndarray) -> None:
    """Patches that look like a painted superpixel start with its label. `painted` are their features."""
    own, theirs = (
        some[:, :-1] / (np.linalg.norm(some[:, :-1], axis=1, keepdims=True) + 1e-9) for some in (features, painted)
    )
    cosines = own @ theirs.T
    alike = cosines.max(axis=1) >= STROKE_COSINE
    labels[alike] = marks[cosines[alike].argmax(axis=1)]


def _drop_strangers(
    photos: Sequence[Regions], scores: list[np.ndarray], graph: sparse.csr_array, stroked: Sequence[int]
) -> None:
    """Where a segment resembles that subject in none of the photo's neighbours, the photo does not show it."""
    pairs = zip(photos, scores, strict=True)
    means = np.array([mean_tokens(photo, score == score.max(axis=1, keepdims=True)) for photo, score in pairs])
    likeness = np.ones(means.shape[:2])
    for at, neighbours in enumerate(np.split(graph.indices, graph.indptr[1:-1])):
        if len(neighbours) and at not in stroked:
            likeness[at] = np.sort(np.einsum("nkd,kd->nk", means[neighbours], means[at]), axis=0)[-3:].mean(axis=0)
    is_stranger = likeness < np.maximum(PRESENT_SHARE * np.median(likeness, axis=0), PRESENT_COSINE)
    for score, strangers in zip(scores, is_stranger, strict=True):
        dropped = 1 + np.flatnonzero(strangers[1:])
        score[:, 0] += score[:, dropped].sum(axis=1)  # the scores of a patch sum to about 1
        score[:, dropped] = -1


def cosegment(
    photos: Sequence[Regions], graph: sparse.csr_array, count: int, strokes: Mapping[int, np.ndarray] | None = None
) -> list[np.ndarray]:
    """For each photo, each superpixel's label: 0 for background, then 1 to `count`.

    `strokes` gives, for some photos, the label that the user painted on each superpixel, or -1.
    """
    strokes, features = strokes or {}, _features(photos)
    seeds = central_photos(graph, max(round(len(photos) * SEED_SHARE), 4))
    labels = _first_labels(photos, features, seeds, count)
    grams = np.array([own.T @ own for own in features])
    voices = sparse.csr_array(graph + sparse.eye_array(len(photos)))
    voices = sparse.csr_array(sparse.diags_array(1 / voices.sum(axis=1)) @ voices, dtype=np.float32)

    def pooled(each: np.ndarray) -> np.ndarray:
        return np.asarray((voices @ each.reshape(len(each), -1)).reshape(each.shape) + ALPHA * each.mean(axis=0))

    # What the user painted is known to every model, so a correction spreads to whatever looks like it.
    told_gram, told_moments = np.zeros_like(grams[0]), np.zeros((len(grams[0]), count + 1), np.float32)
    if strokes:
        painted_regions = {index: np.flatnonzero(own >= 0) for index, own in strokes.items()}
        painted = np.vstack([photos[index].from_patches[painted_regions[index]] @ features[index] for index in strokes])
        stroke_labels = [own[own >= 0] for own in strokes.values()]
        painted_labels = np.concatenate(stroke_labels)
        marks = np.eye(count + 1)[painted_labels]
        weight = STROKE_WEIGHT * len(features[0]) / (len(painted) + 20)
        told_gram, told_moments = weight * painted.T @ painted, weight * painted.T @ marks
        for label, own in zip(labels, features, strict=True):
            _follow_strokes(label, own, painted, marks)
    inverses = [_solve(gram + told_gram, np.eye(len(gram), dtype=np.float32)) for gram in pooled(grams)]
    for left in reversed(range(ROUNDS)):
        moments = pooled(np.array([own.T @ label for own, label in zip(features, labels, strict=True)])) + told_moments
        scores = [own @ (inverse @ moment) for own, inverse, moment in zip(features, inverses, moments, strict=True)]
        if not left:
            _drop_strangers(photos, scores, graph, list(strokes))
        assigned = [
            assign_regions(photo, score, strokes.get(at))
            for at, (photo, score) in enumerate(zip(photos, scores, strict=True))
        ]
        labels = [patch_shares(photo, label, count + 1) for photo, label in zip(photos, assigned, strict=True)]
    return assigned
