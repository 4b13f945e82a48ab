import numpy as np
import pytest
from PIL import Image
from skimage import data as pictures

from photosum_desktop.api.subjects import add_stroke, by_segments, find_subjects
from photosum_desktop.subjects.edges import crop_around, soft_mask
from photosum_desktop.subjects.similarity import segment_similarity
from tests import make

SIZE, COUNT = (400, 300), 6


def _disc(number):
    rows, columns = np.indices(SIZE[::-1])
    return np.hypot(rows - 110 - 15 * number, columns - 110 - 35 * number) < 70


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A cat's face in a different place of a different ground each time, and one photo without."""
    folder = tmp_path_factory.mktemp("cats")
    face = Image.fromarray(pictures.chelsea()).crop((90, 20, 370, 300)).resize((140, 140))
    for number in range(COUNT + 1):
        ground = np.asarray(Image.fromarray(pictures.grass()).crop((15 * number, 0, 15 * number + 400, 300)))
        image = Image.fromarray((ground[..., None] * [0.3, 0.8, 0.2 + number / 20]).astype(np.uint8))
        if number < COUNT:
            (layer := image.copy()).paste(face, (40 + 35 * number, 40 + 15 * number))
            image.paste(layer, mask=Image.fromarray(_disc(number)))
        make.photo(
            folder / f"{number}.jpg", make.NOON.replace(minute=number), image=image, place=make.LISBON, quality=95
        )
    return folder


def test_the_shared_subject_is_masked_and_a_photo_without_it_is_empty(run, folder, tmp_path):
    records = run("cutout", folder, "--out", tmp_path / "out", "--masks", "--json")
    masks = [np.array(Image.open(tmp_path / f"out/{number}.png")) > 0 for number in range(COUNT + 1)]
    assert min((mask & _disc(n)).sum() / (mask | _disc(n)).sum() for n, mask in enumerate(masks[:COUNT])) > 0.8
    assert (masks[COUNT].any(), records[COUNT]["subjects"]) == (False, [])


def test_a_cut_out_hides_nothing_behind_its_transparency_and_is_made_once(run, folder, tmp_path):
    for _ in range(2):
        run("cutout", folder, "--out", tmp_path / "out")
    with Image.open(tmp_path / "out/0.png") as image:
        pixels = np.array(image)
        assert (image.size, image.mode, dict(image.getexif()), pixels[110, 110, 3]) == (SIZE, "RGBA", {}, 255)
    assert (pixels[pixels[..., 3] == 0].any(), len(list((tmp_path / "out").glob("*.png")))) == (False, COUNT + 1)


def test_strokes_on_one_photo_spread_to_the_others(library, folder):
    library.index([folder])
    timeline = library.timeline([folder])
    add_stroke(library, timeline, 0, 0, [(0.15, 0.3), (0.4, 0.3), (0.15, 0.45), (0.4, 0.45)])
    add_stroke(library, timeline, 0, 1, [(0.6, 0.1), (0.9, 0.9), (0.1, 0.9)])
    mask = find_subjects(library, timeline, range(COUNT)).masks[3] > 0
    assert mask[_disc(3)].mean() < 0.2
    assert mask[~_disc(3)].mean() > 0.7


def test_segments_make_photos_of_one_subject_alike(library, folder):
    library.index([folder])
    rows = np.arange(COUNT + 1)
    similarity = by_segments(find_subjects(library, library.timeline([folder]), rows), rows)
    assert similarity(0, COUNT - 1) > similarity(0, COUNT) + 0.2


def test_equation_1_takes_the_best_assignment():
    assert segment_similarity(np.eye(3), np.eye(3)[[2, 0, 1]]) == 1
    assert segment_similarity(np.eye(3), np.eye(3) * [[1], [1], [0]]) == pytest.approx(2 / 3)


def test_edges_follow_the_picture_at_full_size():
    truth = np.hypot(*(np.indices((1200, 1600)) - np.array([600, 800])[:, None, None])) < 333
    image = Image.fromarray(np.where(truth[..., None], [200, 40, 40], [40, 120, 40]).astype(np.uint8))
    coarse = truth[5::10, 5::10]
    assert ((soft_mask(image, coarse) > 127) != truth).sum() < (np.kron(coarse, np.ones((10, 10))) != truth).sum() / 4


def test_a_crop_keeps_the_subject_in_frame():
    mask = np.zeros((30, 60), bool)
    mask[5:20, 48:58] = True
    assert crop_around(mask, (600, 300), 1) == (300, 0, 600, 300)


def test_a_stranger_is_empty_however_much_it_stands_out(library, folder, tmp_path):
    make.photo(tmp_path / "other/cup.jpg", image=Image.fromarray(pictures.coffee()))
    library.index([folder, tmp_path / "other"])
    timeline = library.timeline([folder, tmp_path / "other"])
    found = find_subjects(library, timeline, range(len(timeline)))
    assert {timeline.name(row) for at, row in enumerate(found.rows) if not found.subjects_in(at)} == {
        "cup.jpg",
        "6.jpg",
    }
