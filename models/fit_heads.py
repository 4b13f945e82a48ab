"""Fit `heads.npz`, and print how it does on held-out photos: `python -m models.fit_heads DATA`.

Quality is fitted on `quality/live_wild`, appeal on `picks/journey_covers`, and documents on made-up ones against both.
"""

import csv
import sys
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image
from scipy.optimize import minimize
from scipy.special import expit, logsumexp
from scipy.stats import spearmanr
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.svm import SVC

from models.documents import made_up_document
from photosum_desktop.media.decode import decode
from photosum_desktop.pool import in_parallel
from photosum_desktop.vision.detail import measure_detail
from photosum_desktop.vision.heads import Evidence, Heads
from photosum_desktop.vision.traits import ANALYSIS_PX, gather_evidence
from photosum_desktop.vision.weights import load_encoder

FOLDS = KFold(5, shuffle=True, random_state=0)
QUALITY_RIDGE, APPEAL_RIDGE, DOCUMENT_RIDGE = 0.7, 30.0, 3.0
SVM_GAMMA = 0.02
DOCUMENTS = 400
FALSE_DOCUMENTS = 0.001  # the share of real photos, signs and menus among them, that may be taken for documents
LEAST_THRESHOLD = 0.35  # below this, graffiti and people beside signs are taken for documents

type Album = tuple[list[Evidence], int]  # with the position of its cover


def look_at(makers: Sequence[Callable[[], Image.Image]]) -> list[Evidence]:
    encoder = load_encoder()

    def evidence(at: int) -> Evidence:
        image = makers[at]()
        return gather_evidence(image, measure_detail(image), encoder.describe(image))

    found = dict(in_parallel(evidence, range(len(makers))))
    return [found[at] for at in range(len(makers))]


def look_at_files(paths: Sequence[Path]) -> list[Evidence]:
    return look_at([lambda path=path: decode(str(path), ANALYSIS_PX, quick=True) for path in paths])


def _matrix(evidence: Sequence[Evidence]) -> tuple[np.ndarray, np.ndarray]:
    """The values, and factors under which the hand-made ones together weigh half as much as the network's."""
    values, by_hand = np.array([one.values for one in evidence]), evidence[0].composition.size + evidence[0].detail.size
    factors = 1 / (values.std(axis=0) + 1e-4)
    factors[:by_hand] *= (0.5 / by_hand) ** 0.5
    factors[by_hand:] /= max(values.shape[1] - by_hand, 1) ** 0.5
    return values, factors


def _ridge(values: np.ndarray, factors: np.ndarray, target: np.ndarray, alpha: float) -> np.ndarray:
    model = Ridge(alpha).fit(values * factors, target)
    return np.concatenate((model.coef_ * factors, [model.intercept_]))


def fit_quality(evidence: Sequence[Evidence], opinion: np.ndarray) -> dict[str, np.ndarray]:
    composition = np.array([one.composition for one in evidence])
    mean, scale = composition.mean(axis=0), SVM_GAMMA**0.5 / composition.std(axis=0)
    scaled, is_good = (composition - mean) * scale, opinion > np.median(opinion)
    svm = SVC(gamma=1).fit(scaled, is_good)
    held_out = expit(cross_val_predict(SVC(gamma=1), scaled, is_good, cv=FOLDS, method="decision_function"))
    values, factors = _matrix(evidence)
    weights = _ridge(np.c_[values, held_out], np.concatenate((factors, [1])), opinion, QUALITY_RIDGE)
    return {
        f"{evidence[0].family}_quality": weights,
        "svm_mean": mean,
        "svm_scale": scale,
        "svm_vectors": svm.support_vectors_,
        "svm_weights": svm.dual_coef_[0],
        "svm_bias": svm.intercept_[0],
    }


def fit_appeal(albums: Sequence[Album]) -> dict[str, np.ndarray]:
    """Ridge on how covers differ from their albums; then that and the shape are weighed by a choice model."""
    factors = _matrix([one for photos, _ in albums for one in photos])[1]
    centred = [values - values.mean(axis=0) for values in (_matrix(photos)[0] for photos, _ in albums)]
    targets = [(np.arange(len(photos)) == cover) * len(photos) ** 0.5 for photos, cover in albums]

    def direction(which: Sequence[int]) -> np.ndarray:
        rows, target = np.vstack([centred[at] for at in which]), np.concatenate([targets[at] for at in which])
        return _ridge(rows, factors, target, APPEAL_RIDGE)[:-1]

    choices = []
    for train, test in FOLDS.split(centred):
        held_out = direction(train)
        choices += [(np.c_[centred[at] @ held_out, [e.wideness for e in albums[at][0]]], albums[at][1]) for at in test]
    mix = minimize(lambda w: sum(logsumexp(x @ w) - x[cover] @ w for x, cover in choices) + w @ w / 50, np.zeros(2)).x
    return {f"{albums[0][0][0].family}_appeal": np.concatenate((direction(range(len(albums))) * mix[0], [mix[1], 0]))}


def fit_documents(documents: Sequence[Evidence], photos: Sequence[Evidence]) -> dict[str, np.ndarray]:
    values, factors = _matrix([*documents, *photos])
    is_document = np.arange(len(values)) < len(documents)
    held_out = cross_val_predict(Ridge(DOCUMENT_RIDGE), values * factors, is_document, cv=FOLDS)
    threshold = max(LEAST_THRESHOLD, np.quantile(held_out[~is_document], 1 - FALSE_DOCUMENTS))
    print(f"  made-up documents found: {(held_out[is_document] > threshold).mean():.2f} (threshold {threshold:.2f})")
    weights = _ridge(values, factors, is_document, DOCUMENT_RIDGE)
    weights[-1] -= threshold
    return {f"{photos[0].family}_document": weights}


def read_live_wild(data: Path) -> tuple[list[Path], np.ndarray]:
    rows = list(csv.DictReader((data / "quality/live_wild/scores.csv").read_text().splitlines()))
    paths = [data / "quality/live_wild/images" / row["file"] for row in rows]
    return paths, np.array([float(row["score"]) / 100 for row in rows])


def read_covers(data: Path) -> list[tuple[list[Path], int]]:
    albums = defaultdict(list)
    for row in csv.DictReader((data / "picks/journey_covers/truth.csv").read_text().splitlines()):
        albums[row["album"]].append((data / "picks/journey_covers" / row["album"] / row["file"], row["score"] == "1"))
    return [([path for path, _ in rows], [cover for _, cover in rows].index(True)) for rows in albums.values()]


def held_out_quality(evidence: Sequence[Evidence], opinion: np.ndarray) -> tuple[float, float]:
    """Spearman's correlation of the SVM alone, and of the whole head."""
    predicted = np.zeros((len(opinion), 2))
    for train, test in FOLDS.split(opinion):
        heads = Heads(fit_quality([evidence[at] for at in train], opinion[train]))
        predicted[test] = [(heads.good_or_bad(evidence[at].composition), heads.quality(evidence[at])) for at in test]
    return spearmanr(predicted[:, 0], opinion)[0], spearmanr(predicted[:, 1], opinion)[0]


def without_network(evidence: Sequence[Evidence]) -> list[Evidence]:
    return [replace(one, layers=None) for one in evidence]


def main(data: Path) -> None:
    paths, opinion = read_live_wild(data)
    rated, albums = look_at_files(paths), [(look_at_files(photos), cover) for photos, cover in read_covers(data)]
    documents = look_at([lambda n=n: made_up_document(n, decode(str(paths[n])), ANALYSIS_PX) for n in range(DOCUMENTS)])
    arrays: dict[str, np.ndarray] = {}
    for view in (without_network, list):
        print(view(rated)[0].family)
        print("  Spearman of the SVM {:.3f}, of the head {:.3f}".format(*held_out_quality(view(rated), opinion)))
        arrays |= fit_quality(view(rated), opinion) | fit_appeal([(view(photos), cover) for photos, cover in albums])
        arrays |= fit_documents(view(documents), view(rated + [one for photos, _ in albums for one in photos]))
    np.savez_compressed(Path(__file__).with_name("heads.npz"), **{k: np.float32(v) for k, v in arrays.items()})


if __name__ == "__main__":
    main(Path(sys.argv[1]))
