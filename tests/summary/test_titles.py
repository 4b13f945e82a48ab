import pytest

from photosum_desktop.summary.titles import rows_at_place, title_event
from tests.make import LISBON, ROME, arrays

PORTO, FARO = (41.15, -8.61), (37.02, -7.93)


@pytest.mark.parametrize(
    ("times", "places", "title"),
    [
        (["2022-05-14 20:00", "2022-05-15 02:00"], [LISBON] * 2, "Lisbon, Saturday 14 May 2022"),
        (
            ["2022-05-12 10:00", "2022-05-15 10:00", "2022-05-19 10:00"],
            [PORTO, LISBON, FARO],
            "Portugal, 12–19 May 2022",
        ),
        (["2022-05-28 10:00", "2022-06-03 10:00"], [ROME, FARO], "Italy and Portugal, 28 May – 3 June 2022"),
        (["2022-05-01 10:00", "2022-05-30 10:00"], None, "May 2022"),
        (["1958-12-30 10:00", "1959-01-02 10:00"], None, "30 December 1958 – 2 January 1959"),
    ],
)
def test_titles(times, places, title):
    assert title_event(arrays(times, places), 0, len(times)).text == title


@pytest.mark.parametrize(
    ("place", "name"),
    [
        ((48.8584, 2.2945), "Paris"),
        ((51.5007, -0.1246), "London"),
        ((78.22, 15.9), "Longyearbyen"),
        ((30, -40), ""),
        ((90, 0), ""),
    ],
)
def test_the_place_is_the_one_that_people_know(place, name):
    assert title_event(arrays([0], [place]), 0, 1).place == name


def test_places_are_searched_by_town_or_country_without_accents():
    photos = arrays([0, 1, 2, 3], [(38.571, -7.909), ROME, None, PORTO])
    assert [rows_at_place(photos, text).tolist() for text in ("evora", "portug")] == [
        [True, False, False, False],
        [True, False, False, True],
    ]
