"""From a small mask to one of the photo's own size whose edges follow the picture's: He et al.'s guided filter."""

import numpy as np
from PIL import Image
from scipy.ndimage import uniform_filter

FITTING_PX = 1000  # the filter is fitted at up to this size, and applied at full size
REACH = 1.2  # in pixels of the small mask
FLATNESS = 1e-3  # a smaller variance of colour is no edge
STEEPNESS = 3.0
STRIP_ROWS = 512  # so that a huge photo needs little memory


def _resized(
    values: np.ndarray, size: tuple[int, int], box: tuple[float, float, float, float] | None = None
) -> np.ndarray:
    return np.asarray(Image.fromarray(values.astype(np.float32)).resize(size, Image.Resampling.BILINEAR, box))


def soft_mask(image: Image.Image, mask: np.ndarray) -> np.ndarray:
    """Opacity from 0 to 255 at the size of the RGB `image`, from a smaller boolean mask."""
    opacity = np.zeros((image.height, image.width), np.uint8)
    if not mask.any():
        return opacity
    small = image.reduce(max(round(max(image.size) / FITTING_PX), 1))
    window = 2 * round(REACH * small.width / mask.shape[1]) + 1

    def mean(values: np.ndarray) -> np.ndarray:
        return np.asarray(uniform_filter(values, window, axes=(0, 1)))

    guide, target = np.asarray(small, np.float32) / 255, _resized(mask, small.size)
    guide_mean, target_mean = mean(guide), mean(target)
    edge = (target_mean > 1e-3) & (target_mean < 1 - 1e-3)
    colours = guide_mean[edge]
    guide_moments = mean(guide[..., None] * guide[..., None, :])[edge]
    cross_moments = mean(guide * target[..., None])[edge]
    spread = guide_moments - colours[..., None] * colours[:, None]
    along = cross_moments - colours * target_mean[edge, None]
    slopes = np.zeros_like(guide)
    slopes[edge] = np.linalg.solve(spread + FLATNESS * np.eye(3), along[..., None])[..., 0]
    slopes, base = mean(slopes), mean(target_mean - (slopes * guide_mean).sum(axis=2))
    for top in range(0, image.height, STRIP_ROWS):
        strip = np.asarray(image.crop((0, top, image.width, min(top + STRIP_ROWS, image.height))), np.float32) / 255
        size, scale = (image.width, len(strip)), small.height / image.height
        box = 0, top * scale, small.width, min((top + len(strip)) * scale, small.height)
        channel_terms = (_resized(slopes[..., c], size, box) * strip[..., c] for c in range(3))
        colour_term = sum(channel_terms)
        value = _resized(base, size, box) + colour_term
        alpha = ((value - 0.5) * STEEPNESS + 0.5).clip(0, 1)
        opacity[top : top + STRIP_ROWS] = (alpha * 255).round()
    return opacity


def full_labels(image: Image.Image, labels: np.ndarray) -> np.ndarray:
    """A small label map at the size of `image`."""
    full, best = np.zeros((image.height, image.width), np.uint8), np.full((image.height, image.width), 127, np.uint8)
    for label in np.unique(labels[labels > 0]):
        opacity = soft_mask(image, labels == label)
        full[opacity > best] = label
        np.maximum(best, opacity, out=best)
    return full


def crop_around(mask: np.ndarray, size: tuple[int, int], shape: float) -> tuple[int, int, int, int]:
    """The largest box of that long side over short side, either way up, that keeps most of the subject in frame."""
    width, height = size
    rows, columns = np.nonzero(mask if mask.any() else ~mask)
    x, y = (columns + 0.5) * width / mask.shape[1], (rows + 0.5) * height / mask.shape[0]
    boxes = []
    for aspect in (shape, 1 / shape) if width >= height else (1 / shape, shape):
        across, down = min(width, max(round(height * aspect), 1)), min(height, max(round(width / aspect), 1))
        left, top = (
            int(
                np.clip(
                    (along.min() + along.max() if np.ptp(along) <= side else 2 * np.median(along)) / 2 - side / 2,
                    0,
                    room - side,
                )
            )
            for along, side, room in ((x, across, width), (y, down, height))
        )
        kept = ((x >= left) & (x <= left + across) & (y >= top) & (y <= top + down)).mean()
        boxes.append((round(kept, 2), (left, top, left + across, top + down)))
    return max(boxes, key=lambda found: found[0])[1]
