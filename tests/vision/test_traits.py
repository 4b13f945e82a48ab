import numpy as np
import pytest
from PIL import Image, ImageEnhance, ImageFilter
from skimage import data as pictures

from models.documents import made_up_document
from photosum_desktop.clutter import Clutter
from photosum_desktop.vision.traits import measure

FAILURES = {
    "blurred": lambda image: image.filter(ImageFilter.GaussianBlur(3)),
    "dark": lambda image: ImageEnhance.Brightness(image).enhance(0.12),
    "burnt": lambda image: ImageEnhance.Brightness(image).enhance(8),
}


def _small(name):
    image = Image.fromarray(getattr(pictures, name)())
    image.thumbnail((320, 320))
    return image


@pytest.mark.parametrize("with_network", [True, False])
@pytest.mark.parametrize("failure", FAILURES)
@pytest.mark.parametrize("name", ["astronaut", "chelsea", "rocket"])
def test_failed_shots_score_low(encoder, name, failure, with_network):
    good, bad = (
        measure(image, encoder.describe(image) if with_network else None)
        for image in (_small(name), FAILURES[failure](_small(name)))
    )
    assert bad.quality < good.quality - 0.1
    assert (good.clutter, good.colour.shape, good.texture.shape, good.colour.sum()) == (
        0,
        (64,),
        (20,),
        pytest.approx(1),
    )


def test_clutter_is_told_by_its_kind(encoder):
    smear = Image.fromarray(np.tile(np.linspace(5, 70, 320).astype(np.uint8), (240, 1))).convert("RGB")
    kinds = {
        Clutter.BLANK: Image.new("RGB", (320, 240), (4, 4, 4)),
        Clutter.POCKET: smear,
        Clutter.DOCUMENT: made_up_document(9999, _small("coffee"), 320),
    }
    assert [measure(image, encoder.describe(image)).clutter for image in kinds.values()] == list(kinds)


@pytest.mark.parametrize("size", [(1, 1), (320, 1), (2, 320)])
def test_slivers_can_be_measured(encoder, size):
    image = _small("coffee").resize(size)
    assert 0 <= measure(image, encoder.describe(image)).quality <= 1
