import json
import os
import shutil
from pathlib import Path

import pytest
from PIL import ExifTags, Image

from photosum_desktop.api import Review
from tests import make


@pytest.fixture
def folder(tmp_path):
    make.photos_in(tmp_path / "photos")
    return tmp_path / "photos"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def _contents(folder):
    return {
        str(path.relative_to(folder)): path.read_bytes() for path in sorted(folder.rglob("[!.]*")) if path.is_file()
    }


def test_copies_are_exact_numbered_and_made_once_and_nothing_is_overwritten(run, folder, out):
    before = _contents(folder)
    out.mkdir()
    (out / "001 0.JPG").write_text("theirs")
    records = run("summarize", folder, "--export", out, "--json")
    assert [Path(record["exported"]).name for record in records] == [
        "001 0 (2).jpg",
        *(f"00{n + 1} {n}.jpg" for n in range(1, 6)),
    ]
    assert all(Path(record["exported"]).read_bytes() == Path(record["path"]).read_bytes() for record in records)
    assert run("summarize", folder, "--export", out, "--json") == records
    assert (len(_contents(out)), (out / "001 0.JPG").read_text(), _contents(folder)) == (7, "theirs", before)
    assert str(folder) not in (out / ".photosum-export.jsonl").read_text()


def test_an_export_inside_an_indexed_folder_is_not_indexed(run, folder):
    run("summarize", folder, "--export", folder / "best", "--by-event", "--format", "jpeg")
    assert len(run("list", folder, "--json")) == 6


def test_an_update_touches_only_our_unaltered_copies_whose_originals_are_at_hand(run, folder, out):
    run("summarize", folder, "--export", out)
    (out / "001 0.jpg").write_text("edited")
    (folder / "1.jpg").unlink()
    words = "summarize", folder, "--from", "2022-05-16", "--export", out
    before = _contents(out)
    assert "Remove  003 2.jpg" in run(*words, "--update", "--dry-run").stderr
    assert "--update" in run(*words).stderr
    assert _contents(out) == before
    run(*words, "--update")
    assert sorted(_contents(out)) == ["001 0.jpg", "001 4.jpg", "002 1.jpg", "002 5.jpg"]


def test_a_pair_is_renamed_together(run, folder, out):
    make.dng(folder / "0.dng")
    (folder / "0.jpg.xmp").write_text(make.xmp(""))
    out.mkdir()
    (out / "001 0.dng").touch()
    run("summarize", folder, "--export", out, "--companions")
    assert {"001 0 (2).jpg", "001 0 (2).dng", "001 0 (2).jpg.xmp"} <= set(_contents(out))


@pytest.mark.parametrize("ticked", [False, True])
def test_jpegs_carry_coordinates_only_when_asked(run, tmp_path, out, ticked):
    make.photo(tmp_path / "in/a.heic", place=make.LISBON, hours_east=1)
    run("summarize", tmp_path / "in", "--export", out, "--size", 48, *["--coordinates"] * ticked)
    with Image.open(out / "001 a.jpg") as image:
        exif = image.getexif()
        assert (image.size, bool(exif.get_ifd(ExifTags.IFD.GPSInfo))) == ((48, 36), ticked)
        assert exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] == "2022:05:14 12:00:00"


def test_titles_stay_text_in_pages_and_folder_names_and_places_can_be_left_out(run, library, folder, out):
    make.photo(folder / "5.jpg", make.NOON.replace(year=2023), place=make.LISBON)
    library.index([folder])
    (review := Review(library, [folder])).rename(review.summary(), 0, "../<script>&")
    run("summarize", folder, "--export", out, "--format", "html")
    page = (out / "index.html").read_text()
    assert ("<script>" in page, "../&lt;script&gt;&amp;" in page, "Lisbon" in page, page.count("<img")) == (
        False,
        True,
        True,
        6,
    )
    run("summarize", folder, "--export", out / "events", "--by-event", "--no-place-names")
    names = sorted(path.name for path in (out / "events").glob("0*"))
    assert (names[0], "Lisbon" in names[-1]) == ("01 ..__script_&", False)


@pytest.mark.parametrize("step", ["shutil.copyfile", "os.fsync"])
def test_a_killed_export_leaves_no_half_file_and_goes_on(run, folder, out, tmp_path, step):
    dying = (
        f"import os, shutil, itertools; real, calls = {step}, itertools.count()\n"
        f"{step} = lambda *a: (real(*a), os.path.isdir({str(out)!r}) and next(calls) >= 3 and os.abort())\n"
        "from photosum_desktop.cli import main; main()"
    )
    assert make.python(dying, "summarize", folder, "--export", out, "--library", tmp_path / "library").returncode == -6
    assert set(_contents(out).values()) < set(_contents(folder).values())
    run("summarize", folder, "--export", out)
    assert (list(_contents(out).values()), len(os.listdir(out))) == (list(_contents(folder).values()), 7)


def test_a_destination_that_is_full_or_cannot_be_written_is_named(run, folder, out, monkeypatch):
    assert "0.jpg" in run("summarize", folder, "--export", folder / "0.jpg" / "out", status=1).stderr
    usage = shutil.disk_usage(folder)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage._replace(free=1000))
    assert "1 kB free" in run("summarize", folder, "--export", out, status=1).stderr
    assert not out.exists()


def test_a_manifest_cannot_point_an_update_at_other_files(run, folder, out):
    run("summarize", folder, "--export", out)
    manifest, before = out / ".photosum-export.jsonl", _contents(folder)
    manifest.write_text(manifest.read_text().replace(json.dumps("001 0.jpg"), json.dumps("../photos/0.jpg")))
    run("summarize", folder, "--from", "2022-05-16", "--export", out, "--update")
    assert _contents(folder) == before
