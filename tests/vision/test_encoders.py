import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from skimage import data as pictures

from photosum_desktop.errors import PhotoSumError
from photosum_desktop.vision.reduction import fit_basis, looks
from photosum_desktop.vision.weights import ModelUnavailable, load_encoder
from tests import make

# What the reference implementation gives for two of scikit-image's pictures at these sizes.
REFERENCE = json.loads(Path(__file__).with_name("dinov2_reference.json").read_text())


@pytest.mark.parametrize("name", REFERENCE)
def test_dinov2_agrees_with_the_reference_implementation(encoder, name):
    expected = REFERENCE[name]
    image = Image.fromarray(getattr(pictures, name)()).resize(expected["size"], Image.Resampling.BILINEAR)
    seen = encoder.describe(image, len(expected["saliency"]))
    assert seen.embedding @ expected["embedding"] / np.linalg.norm(expected["embedding"]) > 0.97
    assert np.corrcoef(seen.saliency.ravel(), expected["saliency"])[0, 1] > 0.9


def test_alexnet_is_cut_at_fc7_and_conv5_and_does_every_job(run, tmp_path, monkeypatch):
    monkeypatch.setenv("PHOTOSUM_CACHE", str(tmp_path / "cache"))
    seen = load_encoder(make.ZOO_GRAPH).describe(make.picture())
    assert (seen.embedding.shape, seen.grid.shape, seen.saliency.sum()) == ((4096,), (12, 12, 256), pytest.approx(1))
    make.photos_in(tmp_path / "photos")
    assert len(run("summarize", tmp_path / "photos", "-n", 3, "--model", make.ZOO_GRAPH, "--json")) == 3
    assert len(run("cutout", tmp_path / "photos", "--out", tmp_path / "out", "--model", make.ZOO_GRAPH, "--json")) == 6


def test_the_published_alexnet_tells_one_scene_from_another():
    try:
        alexnet = load_encoder("alexnet")
    except ModelUnavailable as error:
        pytest.skip(str(error))
    cat, cup = (Image.fromarray(picture()) for picture in (pictures.chelsea, pictures.coffee))
    whole, part, other = (alexnet.describe(image).embedding for image in (cat, cat.crop((20, 20, 400, 280)), cup))
    assert whole @ part > whole @ other + 0.2


def test_a_file_that_is_no_model_is_refused_by_name(tmp_path):
    (tmp_path / "weights.safetensors").write_text("no")
    with pytest.raises(PhotoSumError, match=r"weights\.safetensors is not DINOv2"):
        load_encoder(str(tmp_path / "weights.safetensors"))


def test_short_forms_keep_what_embeddings_say():
    random = np.random.default_rng(0)
    vectors = random.standard_normal((60, 20)) @ random.standard_normal((20, 768))
    vectors = (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)
    short, deep = looks(vectors).astype(float), fit_basis(vectors).project(vectors).astype(float)
    assert np.abs(short @ short.T - vectors @ vectors.T).mean() < 0.06
    assert np.linalg.norm(deep - deep[0], axis=1) == pytest.approx(
        np.linalg.norm(vectors - vectors[0], axis=1), abs=0.01
    )
