"""What is made for sharing holds no directory name, serial number or owner."""

import re
from datetime import timedelta

import piexif
import pytest

from tests import make

PRIVATE_TEXTS = (b"Lisbon clinic", b"Custody hearing", b"#4711", b"#0815", b"SN-4711", b"SN-0815", b"Ottilie")


@pytest.fixture
def photo_directory(run, tmp_path):
    root = tmp_path / "photos"
    make.photo(root / "Lisbon clinic/a.jpg", comment="Lisbon clinic")
    make.photo(root / "Custody hearing/b.jpg", make.NOON + timedelta(minutes=1))
    for index, serial in enumerate(["SN-4711", "SN-0815"]):
        tags = {piexif.ExifIFD.BodySerialNumber: serial, piexif.ExifIFD.DateTimeOriginal: f"2022:05:14 13:0{index}:00"}
        exif = piexif.dump({"0th": {piexif.ImageIFD.Model: "EOS R6"}, "Exif": tags})
        make.photo(root / f"{index}/c{index}.jpg", exif=exif)
    run("align", root, "--owner", root / "1", "Ottilie")
    return root


def test_camera_names_are_unchanged_for_the_user(run, photo_directory):
    assert {record["camera"] for record in run("list", photo_directory, "--json")} == {
        "Unknown, in Lisbon clinic",
        "Unknown, in Custody hearing",
        "EOS R6 #4711",
        "EOS R6 #0815 (Ottilie)",
    }


def test_storyline_page_labels_lanes_by_model_and_number(run, photo_directory, tmp_path):
    run("storyline", photo_directory, "--html", tmp_path / "page.html")
    labels = re.findall(r'font-weight="600">(.*?)<', (tmp_path / "page.html").read_text())
    assert labels == ["Unknown camera (1)", "Unknown camera (2)", "EOS R6 (1)", "EOS R6 (2)"]


@pytest.mark.parametrize(
    "command",
    [
        "storyline --html {}/page.html",
        "summarize --format html --export {}",
        "summarize --format jpeg --by-event --coordinates --export {}",
        "cutout --out {}",
        "cutout --crop 1:1 --out {}",
    ],
)
def test_shared_output_holds_no_private_text(run, photo_directory, tmp_path, command):
    output_directory = tmp_path / "output"
    run(*(word.format(output_directory) for word in command.split()), photo_directory)
    paths = [path for path in output_directory.rglob("*") if path.is_file()]
    content = b"".join(bytes(path.relative_to(output_directory)) + path.read_bytes() for path in paths)
    assert paths
    assert [text for text in PRIVATE_TEXTS if text in content] == []
