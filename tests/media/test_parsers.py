import json
from contextlib import suppress
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from photosum_desktop.media.coordinates import valid_place, xmp_degrees
from photosum_desktop.media.dates import date_in_name, parse_date
from photosum_desktop.media.facts import Found, Unreadable
from photosum_desktop.media.headers import read_facts
from photosum_desktop.media.sidecars import parse_takeout, parse_xmp
from photosum_desktop.summary.order import date_of
from tests import make

dates = st.datetimes(datetime(2003, 1, 1), datetime(2025, 1, 1)).map(lambda date: date.replace(microsecond=0))
TAGS = ["%Y:%m:%d %H:%M:%S", "%Y-%m-%dT%H:%M:%S", "%Y/%m/%d %H:%M:%S \0"]
NAMES = [
    "IMG_%Y%m%d_%H%M%S.jpg",
    "%Y-%m-%d %H.%M.%S.jpg",
    "Screenshot %Y-%m-%d at %I.%M.%S\u202f%p.png",
    "signal-%Y-%m-%d-%H%M%S.jpg",
]


@given(dates, st.sampled_from(TAGS), st.sampled_from(NAMES))
def test_a_date_is_read_back_however_it_is_spelt(date, tag, name):
    assert date_of(parse_date(date.strftime(tag)).time) == date_of(date_in_name(date.strftime(name)).time) == date


@pytest.mark.parametrize(
    "text",
    [
        "",
        "0000:00:00 00:00:00",
        "1970:01:01 00:00:00",
        "2002:12:08 12:00:00",
        "2021:02:30 10:00:00",
        "2999:01:01 10:00:00",
    ],
)
def test_unset_and_impossible_dates_are_none(text):
    assert parse_date(text) is None


def test_scans_may_be_old_and_counters_are_no_dates():
    assert date_of(parse_date("1958:07:01 09:30").time) == datetime(1958, 7, 1, 9, 30)
    assert date_in_name("IMG-20210314-WA0007.jpg").is_day
    assert date_in_name("9920210314777.jpg") is None


@given(st.floats(-179, 179))
def test_xmp_degrees_are_read_in_each_form(degrees):
    side, (whole, minutes) = "W" if degrees < 0 else "E", divmod(abs(degrees) * 60, 60)
    forms = (f"{whole:.0f},{minutes:.6f}{side}", ""), (f"{abs(degrees):.7f}", side), (f"{degrees:.7f}", "")
    assert [xmp_degrees(*form) for form in forms] == pytest.approx([degrees] * 3, abs=1e-6)


def test_only_two_zeros_are_no_place():
    assert [valid_place(*place) for place in ((0, 0), (0, 5), (91, 5), (float("nan"), 5))] == [None, (0, 5), None, None]


values = st.recursive(
    st.none() | st.floats() | st.integers() | st.text(), lambda inner: st.lists(inner, max_size=2), max_leaves=3
)


@given(values, values, st.text(st.characters(codec="ascii")))
def test_any_sidecar_gives_sound_notes_or_a_clear_refusal(time, degrees, text):
    record = {"photoTakenTime": {"timestamp": time}, "geoData": {"latitude": degrees, "longitude": degrees}}
    notes = [parse_takeout(json.dumps(record).encode())]
    with suppress(Unreadable):
        notes.append(
            parse_xmp(
                make.xmp(f'exif:DateTimeOriginal="{text}" exif:GPSLatitude="{text}" xmp:Rating="{text}"').encode()
            )
        )
    for one in notes:
        assert one.taken is None or 1826 <= date_of(one.taken.time).year <= datetime.now().year + 1
        assert one.place is None or abs(one.place[0]) <= 90


@given(st.lists(st.tuples(st.integers(12, 250), st.integers(0, 255)), max_size=8))
def test_bad_exif_never_hides_the_picture(tmp_path_factory, damage):
    path = make.photo(tmp_path_factory.mktemp("exif") / "a.jpg", place=make.LISBON, model="Camera")
    content = bytearray(path.read_bytes())
    for at, value in damage:
        content[content.index(b"Exif") + at] = value
    path.write_bytes(content)
    assert read_facts(Found(str(path), 0, 0)).width in (96, 72)
