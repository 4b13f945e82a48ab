import struct
import zlib

import numpy as np
import pytest
from PIL import Image, ImageCms, ImageOps

from photosum_desktop.media.decode import decode
from photosum_desktop.media.facts import Unreadable
from photosum_desktop.media.jpeg import block_means_only
from photosum_desktop.media.limits import MOST_SIDECAR_BYTES
from photosum_desktop.media.sidecars import read_sidecar
from tests import make


@pytest.mark.parametrize("extension", ["jpg", "png", "webp", "tif"])
@pytest.mark.parametrize("orientation", range(10))
def test_a_picture_is_turned_once(tmp_path, extension, orientation):
    stored, exif = make.picture(), Image.Exif()
    exif[0x0112] = stored.getexif()[0x0112] = orientation
    upright = np.asarray(ImageOps.exif_transpose(stored), int)
    decoded = np.asarray(decode(str(make.photo(tmp_path / f"a.{extension}", image=make.picture(), exif=exif))))
    assert decoded.shape == upright.shape
    assert np.abs(decoded - upright).mean() < 15


@pytest.mark.parametrize(
    ("image", "name", "colour"),
    [
        (Image.fromarray(np.full((40, 40), 32896, np.uint16)), "deep.png", (128, 128, 128)),
        (Image.new("RGBA", (40, 40), (0, 0, 0, 0)), "clear.png", (255, 255, 255)),
        (Image.new("CMYK", (40, 40), (0, 255, 255, 0)), "print.jpg", (255, 0, 0)),
    ],
)
def test_other_modes_become_rgb(tmp_path, image, name, colour):
    image.save(tmp_path / name)
    assert decode(str(tmp_path / name)).getpixel((20, 20)) == pytest.approx(colour, abs=2)


@pytest.mark.parametrize("mode", ["RGB", "L", "CMYK"])
def test_the_first_scans_of_a_progressive_jpeg_give_the_same_thumbnail(tmp_path, mode):
    noise = np.random.default_rng(0).integers(0, 40, (1200, 1600, 3), np.uint8)
    image = Image.fromarray(np.asarray(make.picture(0, (1600, 1200))) // 2 + noise).convert(mode)
    paths = [make.photo(tmp_path / f"{kind}.jpg", image=image, progressive=kind, quality=90) for kind in (True, False)]
    with paths[0].open("rb") as file:
        assert block_means_only(file, paths[0].stat().st_size, len(mode))
    short, whole = (np.asarray(decode(str(path), 200), int) for path in paths)
    assert np.abs(short - whole).mean() < 4


def test_past_the_limits_the_refusal_is_quick_and_clear(tmp_path):
    def chunk(kind, body):
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

    head = chunk(b"IHDR", struct.pack(">IIBBBBB", 90_000, 90_000, 8, 2, 0, 0, 0))
    (tmp_path / "bomb.png").write_bytes(
        b"\x89PNG\r\n\x1a\n" + head + chunk(b"IDAT", zlib.compress(bytes(999))) + chunk(b"IEND", b"")
    )
    capped = (
        "import resource, sys; resource.setrlimit(resource.RLIMIT_DATA, (1 << 30,) * 2)\n"
        "from photosum_desktop.cli import main; main()"
    )
    result = make.python(capped, "list", tmp_path, "--library", tmp_path / ".library", timeout=60)
    assert (result.returncode, "8,100 megapixels, and the limit is 1,000" in result.stderr) == (0, True)


def test_several_huge_pictures_at_once_stay_within_the_bound(tmp_path, encoder):
    for number, name in enumerate(["a.png", "b.png", "c.jpg", "d.jpg"]):
        Image.new("RGB", (16320, 12240), (60 * number, 99, 9)).save(tmp_path / name, compress_level=1, progressive=True)
    code = (
        "import sys; from photosum_desktop.api import Library\n"
        "library = Library(sys.argv[1] + '/.library'); library.index(sys.argv[1:])\n"
        "peak = next(line for line in open('/proc/self/status') if line.startswith('VmHWM'))\n"
        "print(library.timeline(sys.argv[1:]).photos.analysed.sum(), peak.split()[1])"
    )
    analysed, kilobytes = map(int, make.python(code, tmp_path, check=True).stdout.split())
    assert (analysed, kilobytes < 1_500_000) == (4, True)


def test_sidecars_are_bounded_and_expand_no_entities(tmp_path):
    (tmp_path / "a.xmp").write_text('<!DOCTYPE a [<!ENTITY e "x">]><a>&e;</a>')
    (tmp_path / "b.json").write_bytes(b" " * (MOST_SIDECAR_BYTES + 1))
    for name, cause in (("a.xmp", "entities"), ("b.json", "limit of 16 MB")):
        with pytest.raises(Unreadable, match=cause):
            read_sidecar(str(tmp_path / name))


def test_colours_go_through_the_embedded_profile(tmp_path):
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"????").replace(b"bXYZ", b"rXYZ").replace(b"????", b"bXYZ")
    Image.new("RGB", (40, 40), (255, 0, 0)).save(tmp_path / "a.jpg", icc_profile=swapped)
    assert decode(str(tmp_path / "a.jpg")).getpixel((9, 9)) == pytest.approx((0, 0, 255), abs=8)
