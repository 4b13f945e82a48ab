"""Small fitted models over a picture's features. `models/fit_heads.py` makes their weights."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from photosum_desktop.bundled import bundled


@dataclass(frozen=True)
class Evidence:
    """What the heads judge one picture by."""

    composition: np.ndarray  # the paper's 23 values
    detail: np.ndarray
    exposure: float
    wideness: float  # the logarithm of width over height, within ±0.3
    layers: np.ndarray | None  # pooled tokens of `dinov2-small`, the one network that has heads of its own

    @property
    def family(self) -> str:
        return "plain" if self.layers is None else "dinov2"

    @property
    def values(self) -> np.ndarray:
        return np.concatenate([self.composition, self.detail, () if self.layers is None else self.layers], dtype="f")


@dataclass(frozen=True)
class Heads:
    arrays: dict[str, np.ndarray]

    def good_or_bad(self, composition: np.ndarray) -> float:
        """Equation 6: the logistic of an SVM's decision on the 23 values."""
        svm = self.arrays
        steps = svm["svm_vectors"] - (composition - svm["svm_mean"]) * svm["svm_scale"]
        decision = np.exp(-np.einsum("ij,ij->i", steps, steps)) @ svm["svm_weights"] + svm["svm_bias"]
        return float(1 / (1 + np.exp(-decision)))

    def quality(self, evidence: Evidence) -> float:
        """Raters' mean opinion, from 0 to 1."""
        opinion = self._linear("quality", evidence, self.good_or_bad(evidence.composition))
        return min(max(opinion, 0), 1) * evidence.exposure

    def appeal(self, evidence: Evidence) -> float:
        """The log odds of being picked as a cover, against other photos of the same album."""
        return self._linear("appeal", evidence, evidence.wideness)

    def is_document(self, evidence: Evidence) -> bool:
        return self._linear("document", evidence) > 0

    def _linear(self, head: str, evidence: Evidence, *more: float) -> float:
        return float(self.arrays[f"{evidence.family}_{head}"] @ np.concatenate((evidence.values, [*more, 1])))


@cache
def shipped_heads() -> Heads:
    with np.load(bundled("models", "heads.npz")) as stored:
        return Heads(dict(stored))
