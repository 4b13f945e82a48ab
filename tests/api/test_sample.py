import pytest
from PIL import ExifTags, Image

from photosum_desktop.api.sample import write_sample
from photosum_desktop.errors import PhotoSumError


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write_sample(tmp_path_factory.mktemp("sample"))


def _exif(path):
    with Image.open(path) as image:
        exif = image.getexif()
        return exif.get_ifd(ExifTags.IFD.Exif), exif.get_ifd(ExifTags.IFD.GPSInfo)


def test_it_holds_about_200_different_photos_and_says_that_it_is_made_up(folder):
    photos = list(folder.glob("*/*.jpg"))
    assert 180 <= len({path.read_bytes() for path in photos}) == len(photos) <= 220
    assert "made up" in (folder / "About this sample.txt").read_text()


@pytest.mark.parametrize(("device", "knows"), [("Phone", True), ("Camera", False)])
def test_only_the_phone_knows_its_zone_and_place(folder, device, knows):
    tags = [_exif(path) for path in (folder / device).glob("*.jpg")]
    assert {(ExifTags.Base.OffsetTimeOriginal in exif, bool(gps)) for exif, gps in tags} == {(knows, knows)}


def test_writing_again_restores_what_is_gone_and_overwrites_nothing(folder):
    gone, edited = folder / "Camera/DSC_1001.jpg", folder / "Camera/DSC_1002.jpg"
    before = {path: path.read_bytes() for path in folder.rglob("*.*")}
    before[edited] += b"the user's edit"
    gone.unlink()
    edited.write_bytes(before[edited])
    write_sample(folder)
    assert {path: path.read_bytes() for path in folder.rglob("*.*")} == before


def test_a_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(PhotoSumError, match=r"cannot be written to .*file"):
        write_sample(tmp_path / "file")
