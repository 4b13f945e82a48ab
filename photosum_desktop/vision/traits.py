"""Everything that is measured on a photo's pixels, from one reduced decode."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from photosum_desktop.clutter import Clutter
from photosum_desktop.vision.colour import colour_histogram
from photosum_desktop.vision.composition import composition
from photosum_desktop.vision.detail import Detail, measure_detail
from photosum_desktop.vision.encoders import Description
from photosum_desktop.vision.heads import Evidence, shipped_heads
from photosum_desktop.vision.texture import tamura

ANALYSIS_PX = 320  # the long side of thumbnails, and of the pictures that the heads were fitted on
_TEXTURE_PX = (80, 80)
_PAPER_TINT, _PAPER_SHARE = 0.25, 0.3  # the most saturation that paper has, and the least of the frame that it fills
# In grey levels:
_BLACK, _WHITE, _DIM = 20, 240, 70
_FEATURELESS = 4.0  # the strongest coarse detail of a smear; a star or a candle has more


@dataclass(frozen=True)
class Traits:
    colour: np.ndarray  # (64,) float32
    texture: np.ndarray  # (20,) float32
    quality: float  # technical, 0 to 1
    appeal: float  # likeness to what people pick as covers
    sharpness: float  # comparable between shots of one view
    clutter: Clutter


def gather_evidence(image: Image.Image, detail: Detail, description: Description | None) -> Evidence:
    wideness = float(np.clip(np.log(image.width / image.height), -0.3, 0.3))
    return Evidence(
        composition(image, detail),
        detail.values(),
        detail.exposure,
        wideness,
        description.layers if description else None,
    )


def _clutter(pixels: np.ndarray, detail: Detail, evidence: Evidence) -> Clutter:
    darkest, middle, brightest = detail.level_at(np.array([0.0005, 0.5, 0.9995]))
    if brightest <= _BLACK or darkest >= _WHITE:
        return Clutter.BLANK
    if detail.quarter.max() < _FEATURELESS:
        return Clutter.POCKET if middle <= _DIM and detail.level.std() > 1 else Clutter.NONE
    # A painting or a bright graphic may look like a page to the head, but it has no paper.
    has_paper = (np.ptp(pixels, axis=2) <= _PAPER_TINT * pixels.max(axis=2) + 10).mean() >= _PAPER_SHARE
    return Clutter.DOCUMENT if has_paper and shipped_heads().is_document(evidence) else Clutter.NONE


def measure(image: Image.Image, description: Description | None, *, is_screenshot: bool = False) -> Traits:
    """Measure an RGB picture of at most `ANALYSIS_PX`. `description` is what a network made of it, if there is one."""
    small, detail = image.resize(_TEXTURE_PX, Image.Resampling.BOX), measure_detail(image)
    evidence = gather_evidence(image, detail, description)
    return Traits(
        colour=colour_histogram(np.asarray(small)),
        texture=tamura(np.asarray(small.convert("L"), np.float32)),
        quality=shipped_heads().quality(evidence),
        appeal=shipped_heads().appeal(evidence),
        sharpness=detail.sharpness,
        clutter=Clutter.SCREENSHOT if is_screenshot else _clutter(np.asarray(small), detail, evidence),
    )
