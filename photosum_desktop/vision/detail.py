"""Blur, noise and exposure, from the fine structure of a picture."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

BLOCK_PX = 16
_RANKS = np.array([0.05, 0.25, 0.5, 0.75, 0.95])


@dataclass(frozen=True)
class Detail:
    """Means over blocks, in grey levels: each array is (rows, columns)."""

    across: np.ndarray  # second differences between neighbouring pixels
    down: np.ndarray
    half: np.ndarray  # the same in both directions, at half and at a quarter of the size
    quarter: np.ndarray
    level: np.ndarray
    histogram: np.ndarray  # (256,) shares of grey levels

    @property
    def fine(self) -> np.ndarray:
        return self.across + self.down

    @property
    def sharpness(self) -> float:
        """Log detail of the crispest blocks, in their blurrier direction: shake smears only one."""
        return float(np.log(min(_ranks(self.across)[-2:].mean(), _ranks(self.down)[-2:].mean()) + 0.05))

    @property
    def exposure(self) -> float:
        """1, or less if the picture is all but black or burnt out. Raters saw too few such to teach the heads."""
        brightest, burnt = self.level_at(0.998), self.histogram[240:].sum()
        return float(np.interp(brightest, (30, 80), (0.3, 1)) * np.interp(burnt, (0.45, 0.75), (1, 0.3)))

    def level_at(self, share: float | np.ndarray) -> np.ndarray:
        return np.searchsorted(self.histogram.cumsum(), share)

    def values(self) -> np.ndarray:
        fine, half, quarter = (np.log(energy + 0.3) for energy in (self.fine, self.half, self.quarter))
        busy = quarter >= _ranks(quarter)[2]
        skew = np.log((self.across[busy].mean() + 0.1) / (self.down[busy].mean() + 0.1))
        return np.concatenate(
            [
                *map(_ranks, (fine, half, quarter, (fine - half)[busy], (half - quarter)[busy])),
                _ranks(fine - np.log(self.level + 8)),
                [fine.max(), (fine - quarter)[busy].max(), abs(skew), self.level.std() / 64],
                self.level_at(np.array([0.01, 0.1, 0.5, 0.9, 0.99])) / 255,
                np.sqrt([self.histogram[:16].sum(), self.histogram[248:].sum()]),
                [-(self.histogram * np.log(self.histogram + 1e-9)).sum()],
            ],
            dtype=np.float32,
        )


def _ranks(values: np.ndarray) -> np.ndarray:
    return np.sort(values, axis=None)[(_RANKS * values.size).astype(int)]


def _curvature(grey: Image.Image, grid: tuple[int, int]) -> list[np.ndarray]:
    levels = np.asarray(grey, np.float32)
    bends = (2 * levels[:, 1:-1] - levels[:, 2:] - levels[:, :-2], 2 * levels[1:-1] - levels[2:] - levels[:-2])
    return [np.asarray(Image.fromarray(np.abs(bend)).resize(grid, Image.Resampling.BOX)) for bend in bends]


def measure_detail(image: Image.Image) -> Detail:
    grey = image.convert("L")
    if min(grey.size) < BLOCK_PX:
        grey = grey.resize((max(grey.width, BLOCK_PX), max(grey.height, BLOCK_PX)))
    grid = grey.width // BLOCK_PX, grey.height // BLOCK_PX
    across, down = _curvature(grey, grid)
    half, quarter = (np.add(*_curvature(grey.reduce(factor), grid)) for factor in (2, 4))
    level = np.asarray(grey.resize(grid, Image.Resampling.BOX), np.float32)
    return Detail(across, down, half, quarter, level, np.array(grey.histogram()) / (grey.width * grey.height))
