from datetime import datetime
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from photosum_desktop.api import PhotoSumError
from photosum_desktop.api.durations import duration_text, parse_duration
from photosum_desktop.api.sample import CAMERA_CLOCK_ERROR
from tests import make


@pytest.fixture
def on_sample(run, sample_library):
    return lambda *words, **options: run(*words, library=sample_library.file, **options)


def _offsets(records):
    return {record["camera"]: record["offset_seconds"] for record in records}


def _camera(on_sample):
    return [record for record in on_sample("list", "--json") if record["camera"] == "Sample Camera"]


def test_a_repaired_clock_reforms_events_and_goes_into_converted_copies(on_sample, tmp_path):
    before = _camera(on_sample)[0]["taken"]
    found = _offsets(on_sample("align", "--apply", "--json"))
    assert (found["Sample Phone"], found["Sample Camera"]) == (
        0,
        pytest.approx(-CAMERA_CLOCK_ERROR.total_seconds(), abs=60),
    )
    assert _offsets(on_sample("align", "--json"))["Sample Camera"] == 0
    first = _camera(on_sample)[0]
    assert len(on_sample("events", "--search", "beijing", "--json")) == 3
    on_sample("summarize", "--search", Path(first["path"]).name, "--export", tmp_path / "out", "--size", 50)
    with Image.open(next((tmp_path / "out").glob("*.jpg"))) as image:
        assert image.getexif().get_ifd(0x8769)[0x9003] == f"{datetime.fromisoformat(first['taken']):%Y:%m:%d %H:%M:%S}"
    on_sample("align", "--reset")
    assert _camera(on_sample)[0]["taken"] == before != first["taken"]


def test_an_offset_can_be_typed_or_taken_from_two_photos(on_sample):
    first, phone = _camera(on_sample)[0], on_sample("list", "--json")[0]
    on_sample("align", "--set", "sample camera", "-1h30m")
    assert (
        datetime.fromisoformat(first["taken"]) - datetime.fromisoformat(_camera(on_sample)[0]["taken"])
    ).seconds == 5400
    on_sample("align", "--same", first["path"], phone["path"])
    assert _camera(on_sample)[0]["taken"] == phone["taken"]
    assert "exactly one" in on_sample("align", "--set", "Sample", "1h", status=1).stderr


def test_two_phones_of_one_model_are_told_apart_by_their_owners(run, tmp_path):
    for name in ("a", "b"):
        make.photo(tmp_path / f"in/{name}/{name}.jpg", model="iPhone 12")
    assert set(_offsets(run("align", tmp_path / "in", "--owner", tmp_path / "in/b", "Mine", "--json"))) == {
        "iPhone 12",
        "iPhone 12 (Mine)",
    }


def test_a_stripped_copy_gets_the_time_of_its_scene_once_accepted(on_sample, sample, tmp_path):
    original = sorted(sample.glob("Phone/IMG_20230712*"))[1]
    with Image.open(original) as image:
        make.photo(tmp_path / "sent/forwarded.jpg", None, image=image.crop((20, 20, *image.size)))
    make.photo(tmp_path / "sent/unrelated.jpg", None)
    on_sample("index", tmp_path / "sent")
    (proposal,) = on_sample("align", "--undated", "--apply", "--json")
    assert (Path(proposal["path"]).name, proposal["event"]) == (
        "forwarded.jpg",
        "Cape Canaveral, Wednesday 12 July 2023",
    )
    assert [record["time_source"] for record in on_sample("list", "--to", "2023-07-12", "--json")].count("user") == 1


def test_the_storyline_page_links_the_cameras_and_replaces_nothing(on_sample, tmp_path):
    on_sample("align", "--apply")
    (tmp_path / "story.html").write_text("theirs")
    for _ in range(2):
        scenes = on_sample(
            "storyline", "--from", "2024-04", "--to", "2024-04", "--html", tmp_path / "story.html", "--json"
        )
    assert len(scenes) >= 8
    assert sorted(path.name for path in tmp_path.glob("*.html")) == ["story (2).html", "story.html"]
    assert ((tmp_path / "story (2).html").read_text().count("<line") >= 15, (tmp_path / "story.html").read_text()) == (
        True,
        "theirs",
    )


@given(st.integers(-(10**9), 10**9))
def test_an_offset_is_read_as_it_is_written(seconds):
    assert parse_duration(duration_text(seconds)) == seconds


@pytest.mark.parametrize("text", ["", "90", "3 months", "1:99", "1e9d", "9999999d"])
def test_what_is_no_offset_is_refused(text):
    with pytest.raises(PhotoSumError, match="not an offset"):
        parse_duration(text)
