"""Each kind of file, through `photosum list`."""

import json
import os
from datetime import datetime, timedelta
from pathlib import Path

import pytest

from tests import make


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "photos").mkdir()
    return tmp_path / "photos"


@pytest.fixture
def listed(run, folder):
    return lambda: {Path(record["path"]).name: record for record in run("list", folder, "--json")}


@pytest.mark.parametrize("extension", ["jpg", "png", "webp", "avif", "heic", "tif"])
def test_each_container_gives_time_zone_place_and_pixels(folder, listed, extension):
    make.photo(folder / f"a.{extension}", place=make.LISBON, hours_east=1)
    (record,) = listed().values()
    assert (record["taken"], record["utc_offset"], record["time_source"]) == ("2022-05-14T12:00:00", "+01:00", "exif")
    assert (record["lat"], record["lon"], record["width"], record["height"]) == pytest.approx((*make.LISBON, 96, 72))
    assert 0 <= record["quality"] <= 1


def test_the_content_picks_the_decoder(folder, listed):
    make.photo(folder / "really-png.jpg", format="PNG")
    assert listed()["really-png.jpg"]["kind"] == "photo"


def test_a_sidecar_wins_unless_it_restates_the_time_in_utc(folder, listed):
    for name, date in (("moved", "2021-01-02T03:04:05"), ("restated", "2022-05-14T10:00:00Z")):
        make.photo(folder / f"{name}.jpg")
        (folder / f"{name}.XMP").write_text(make.xmp(f'exif:DateTimeOriginal="{date}" xmp:Rating="4"'))
    found = listed()
    assert (found["moved.jpg"]["taken"], found["moved.jpg"]["rating"]) == ("2021-01-02T03:04:05", 4)
    assert (found["restated.jpg"]["taken"], found["restated.XMP"]["kind"]) == ("2022-05-14T12:00:00", "companion")


@pytest.mark.parametrize(
    ("name", "sidecar"),
    [
        ("a.jpg", "a.jpg.supplemental-metadata.json"),
        ("a(1).jpg", "a.jpg(1).json"),
        ("a-bearbeitet.jpg", "a.jpg.json"),
        ("x" * 40 + ".jpg", "x" * 40 + ".jpg.s.json"),
    ],
)
def test_takeout_gives_the_instant_in_the_zone_of_its_place(folder, listed, name, sidecar):
    make.photo(folder / name, None)
    notes = {"photoTakenTime": {"timestamp": "1652522400"}, "creationTime": {"timestamp": "1700000000"}}
    (folder / sidecar).write_text(json.dumps(notes | {"geoData": {"latitude": 41.9, "longitude": 12.49}}))
    assert [listed()[name][key] for key in ("taken", "utc_offset", "time_source")] == [
        "2022-05-14T12:00:00",
        "+02:00",
        "takeout",
    ]


def test_raw_and_jpeg_are_one_item_only_if_their_times_agree(folder, listed):
    for stem, later in (("pair", 1), ("counter", 9999)):
        make.photo(folder / f"{stem}.jpg")
        make.dng(folder / f"{stem}.dng", make.NOON + timedelta(seconds=later))
    found = listed()
    assert {name: record["kind"] for name, record in found.items()} == {
        "pair.jpg": "photo",
        "pair.dng": "companion",
        "counter.jpg": "photo",
        "counter.dng": "photo",
    }
    assert found["counter.dng"]["quality"] is not None


def test_a_live_photo_is_one_item_and_a_video_is_never_a_key_photo(folder, listed, run):
    make.photo(folder / "live.heic", hours_east=2)
    make.video(folder / "live.mov", **{"com.apple.quicktime.creationdate": "2022-05-14T12:00:01+0200"})
    make.video(folder / "clip.mp4", creation_time="2022-05-14T11:00:00Z")
    found = listed()
    assert (found["live.mov"]["kind"], found["clip.mp4"]["kind"], found["clip.mp4"]["taken"]) == (
        "companion",
        "video",
        "2022-05-14T13:00:00",
    )
    assert [Path(record["path"]).name for record in run("summarize", folder, "--json")] == ["live.heic"]


def test_a_camera_without_a_zone_sorts_with_a_phone_across_a_flight(folder, listed):
    shots = [
        ("05-14 08:00", 9),
        ("05-14 08:30", None),
        ("05-14 09:00", 9),
        ("05-14 06:00", -7),
        ("05-14 06:20", None),
        ("05-14 06:40", -7),
    ]
    for number, (time, zone) in enumerate(shots):
        make.photo(
            folder / f"{number}.jpg",
            datetime.fromisoformat(f"2022-{time}"),
            hours_east=zone,
            model="Phone" if zone else "Camera",
        )
    assert list(listed()) == [f"{number}.jpg" for number in range(6)]


def test_litter_is_skipped_and_links_neither_loop_nor_double(folder, listed):
    for name in ("@eaDir/t.jpg", "#Recycle/r.jpg", ".hidden/h.jpg", "._a.jpg", "x.lrdata/p.jpg", "#mine/a.jpg"):
        make.photo(folder / name)
    (folder / "loop").symlink_to(folder)
    (folder / "twin.jpg").symlink_to(folder / "#mine/a.jpg")
    (folder / "dangling.jpg").symlink_to(folder / "gone")
    assert {name: record["kind"] for name, record in listed().items()} == {
        "a.jpg": "photo",
        "dangling.jpg": "unreadable",
    }


def test_bad_files_are_named_with_their_cause_and_retried_when_they_change(folder, listed, run):
    whole = make.photo(folder / "cut.jpg", image=make.picture(0, (800, 600))).read_bytes()
    (folder / "cut.jpg").write_bytes(whole[: len(whole) // 2])
    (folder / "empty.png").touch()
    make.photo(folder / "fine.jpg")
    (folder / "fine.xmp").write_text("<not xml")
    complaints = run("index", folder).stderr
    assert all(words in complaints for words in ("cut.jpg: it is cut off", "empty.png: ", "not well-formed"))
    assert [listed()[name]["kind"] for name in ("cut.jpg", "empty.png", "fine.jpg")] == [
        "unreadable",
        "unreadable",
        "photo",
    ]
    (folder / "cut.jpg").write_bytes(whole)
    assert listed()["cut.jpg"]["kind"] == "photo"


def test_odd_names_are_kept_whole_and_exported_under_safe_ones(folder, listed, run, tmp_path):
    names = {os.fsdecode(b"caf\xe9.jpg"), 'what?<b>"now".jpg', "line\nbreak\x1b[2J.jpg"}
    for name in names:
        make.photo(folder / name)
    assert set(listed()) == names
    assert "\x1b" not in run("summarize", folder, "--export", tmp_path / "out").stdout
    assert {path.name[4:] for path in (tmp_path / "out").glob("*.jpg")} == {
        "caf_.jpg",
        "what__b__now_.jpg",
        "line_break_[2J.jpg",
    }
