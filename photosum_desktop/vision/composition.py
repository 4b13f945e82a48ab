"""The 23 hand-made values from which Shen & Tian 3.3 judge quality."""

import numpy as np
from PIL import Image

from photosum_desktop.vision.detail import Detail


def _shares(levels: np.ndarray, bins: int, weights: np.ndarray | None = None) -> np.ndarray:
    counts = np.bincount(levels.ravel() // (256 // bins), None if weights is None else weights.ravel(), bins)
    return counts / max(counts.sum(), 1e-6)


def composition(image: Image.Image, detail: Detail) -> np.ndarray:
    """Hue (8), brightness (4), sharpness (1), depth of field (2), and of the subject its hue (4), brightness (1),
    size (1) and contrast to the background (2). The subject is where fine detail is above the picture's mean."""
    fine = detail.fine
    rows, columns = fine.shape
    hue, saturation, value = np.asarray(image.resize((columns, rows), Image.Resampling.BOX).convert("HSV")).transpose(
        2, 0, 1
    )
    subject = fine >= fine.mean() - 1e-4
    background = ~subject if not subject.all() else subject
    middle = fine[rows // 4 : rows - rows // 4, columns // 4 : columns - columns // 4]
    return np.concatenate(
        [
            _shares(hue, 8, saturation),
            _shares(value, 4),
            [np.log1p(fine.mean())],
            [np.log((middle.mean() + 0.1) / (fine.mean() + 0.1))],
            [np.log((fine[subject].mean() + 0.1) / (fine[background].mean() + 0.1))],
            _shares(hue[subject], 4, saturation[subject]),
            [value[subject].mean() / 255, subject.mean()],
            [abs(channel[subject].mean() - channel[background].mean()) / 255 for channel in (value, saturation)],
        ],
        dtype=np.float32,
    )  # fmt: skip
