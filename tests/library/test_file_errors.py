"""No exception from one file ends a pass."""

import io
import struct
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageCms, TiffImagePlugin, TiffTags

from photosum_desktop.api import subjects
from photosum_desktop.folders import EXPORT_MANIFEST
from photosum_desktop.library import analysis
from photosum_desktop.media.decode import decode
from photosum_desktop.progress import Stage
from tests import make

RED, BLUE = (255, 0, 0), (0, 0, 255)


def create_profile(description):
    """Return an ICC version 2 profile that swaps red and blue, with `description` as its 7-bit text."""
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    profile = bytearray(profile.replace(b"rXYZ", b"????").replace(b"bXYZ", b"rXYZ").replace(b"????", b"bXYZ"))
    tag = b"desc" + struct.pack(">4xI", len(description) + 1) + description + bytes(1 + 78)
    struct.pack_into(">II", profile, profile.index(b"desc", 132) + 4, len(profile), len(tag))
    profile += tag
    struct.pack_into(">I4xH", profile, 0, len(profile), 0x0210)
    return bytes(profile)


@pytest.fixture
def photo_directory(tmp_path, encoder):
    make.photos_in(tmp_path / "photos", 3)
    return tmp_path / "photos"


def test_latin_1_profile_description_is_analysed_with_its_colours(run, photo_directory):
    profile = create_profile("Écran".encode("latin-1"))
    with pytest.raises(ValueError):  # the precondition of this test
        _ = ImageCms.ImageCmsProfile(io.BytesIO(profile)).profile.profile_description
    path = make.photo(photo_directory / "a.jpg", image=Image.new("RGB", (40, 40), RED), icc_profile=profile)
    assert decode(str(path)).getpixel((9, 9)) == pytest.approx(BLUE, abs=8)
    assert [record["quality"] is not None for record in run("list", photo_directory, "--json")] == [True] * 4


@given(st.lists(st.tuples(st.integers(0, 600), st.integers(0, 255)), min_size=1, max_size=6))
def test_corrupt_profile_does_not_hide_the_pixels(tmp_path_factory, mutations):
    profile = bytearray(create_profile(b"Display"))
    for offset, value in mutations:
        profile[offset] = value
    path = make.photo(tmp_path_factory.getbasetemp() / "profile.jpg", icc_profile=bytes(profile))
    assert decode(str(path)).size == (96, 72)


def test_profile_tag_of_wrong_type_is_ignored(tmp_path):
    tags = TiffImagePlugin.ImageFileDirectory_v2()
    tags.tagtype[TiffImagePlugin.ICCPROFILE] = TiffTags.ASCII
    tags[TiffImagePlugin.ICCPROFILE] = "sRGB"
    Image.new("RGB", (8, 8), RED).save(tmp_path / "a.tif", tiffinfo=tags)
    assert decode(str(tmp_path / "a.tif")).getpixel((0, 0)) == RED


def test_latin_1_camera_name_in_video_is_indexed(run, photo_directory):
    path = make.video(photo_directory / "clip.mp4", model="CamXra")
    path.write_bytes(path.read_bytes().replace(b"CamXra", "Caméra".encode("latin-1")))
    assert run("index", photo_directory, "--json") == [{"photos": 3, "videos": 1, "unreadable": 0}]


def test_deeply_nested_manifest_line_does_not_end_the_scan(run, photo_directory):
    (photo_directory / EXPORT_MANIFEST).write_text("[" * 1_000_000)
    assert run("index", photo_directory, "--json") == [{"photos": 3, "videos": 0, "unreadable": 0}]


@pytest.mark.parametrize("size", [(1, 1), (2, 3), (1, 5000), (5000, 2)])
def test_picture_of_extreme_size_is_analysed_and_cut_out(run, photo_directory, tmp_path, size):
    make.photo(photo_directory / "extreme.png", image=make.picture(size=size))
    assert [record["quality"] is not None for record in run("list", photo_directory, "--json")] == [True] * 4
    assert len(run("cutout", photo_directory, "--out", tmp_path / "output", "--json")) == 4


def fail_for_square_image(function):
    """Wrap `function`, whose first argument is an image or its pixels."""

    def call_function(image, *arguments, **options):
        width, height = image.size if isinstance(image, Image.Image) else image.shape[:2]
        if width == height:
            raise FloatingPointError("square")
        return function(image, *arguments, **options)

    return call_function


def test_analysis_error_is_reported_keeps_the_photo_and_is_retried(library, run, photo_directory, monkeypatch):
    path = make.photo(photo_directory / "square.jpg", image=make.picture(size=(80, 80)))
    library.add_folders([photo_directory])
    with monkeypatch.context() as patch:
        patch.setattr(analysis, "measure", fail_for_square_image(analysis.measure))
        assert f"{path}: it could not be analysed: FloatingPointError" in run("index", photo_directory).stderr
        library.index()
    assert [Path(extra.path) for extra in library.problems()] == [path]
    assert sorted(library.timeline().photos.analysed.tolist()) == [False, True, True, True]
    assert not library.analyse(retry=False)  # the window's periodic rescan does not decode it again
    library.index()
    assert library.problems() == []
    assert library.timeline().photos.analysed.all()


def test_sharpness_error_does_not_end_the_comparison_of_stacks(library, photo_directory, monkeypatch):
    for quality in (90, 95):
        make.photo(photo_directory / f"{quality}.jpg", image=make.picture(size=(80, 80)), quality=quality)
    monkeypatch.setattr(analysis, "measure_detail", fail_for_square_image(analysis.measure_detail))
    stages = set()
    library.index([photo_directory], report=lambda progress: stages.add(progress.stage))
    assert Stage.COMPARING in stages
    assert library.timeline([photo_directory]).photos.analysed.tolist() == [True] * 5


def test_segmentation_error_skips_one_photo(run, photo_directory, tmp_path, monkeypatch):
    path = make.photo(photo_directory / "square.jpg", image=make.picture(size=(80, 80)))
    monkeypatch.setattr(subjects, "find_regions", fail_for_square_image(subjects.find_regions))
    assert f"{path}: it could not be analysed" in run("cutout", photo_directory, "--out", tmp_path / "output").stderr
    assert len(list((tmp_path / "output").glob("*.png"))) == 3
