from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.mixture import GaussianMixture

from benchmarks.events import cut, generated, scores
from photosum_desktop.precision import Precision
from photosum_desktop.summary.grouping import STOPS, Correction, Level
from photosum_desktop.summary.hierarchy import build_hierarchy
from photosum_desktop.summary.mixture import Modality, expectation_maximisation, fit_mixtures
from photosum_desktop.summary.order import DAY, HOUR, story_order
from photosum_desktop.summary.places import borrow_places
from tests.make import LISBON, ROME, SINTRA, arrays

METHODS = {"auto": build_hierarchy, "mixture": lambda photos: fit_mixtures(photos)[0]}
shots = st.lists(
    st.tuples(
        st.sampled_from([0, 1, 90, 3000, 5 * HOUR, DAY, 20 * DAY]),
        st.sampled_from([None, LISBON, ROME]),
        st.sampled_from([0, 0, 0, 1, 2]),
    ),
    max_size=30,
)


def _in_story_order(drawn, shuffle=None):
    photos = arrays(
        np.cumsum([shot[0] for shot in drawn]), [shot[1] for shot in drawn], precision=[shot[2] for shot in drawn]
    )
    photos = photos if shuffle is None else photos.take(np.random.default_rng(shuffle).permutation(len(photos)))
    return photos.take(story_order(photos.instant, photos.wall, photos.precision, photos.identity))


def _starts(photos, level=Level.EVENTS):
    return build_hierarchy(photos).cut(STOPS[level]).tolist()


@pytest.mark.parametrize("method", METHODS)
@given(shots, st.floats(0, 1), st.floats(0, 1))
def test_cuts_partition_the_photos_and_nest(method, drawn, first, second):
    photos = _in_story_order(drawn)
    grouping = METHODS[method](photos)
    coarse, fine = (grouping.cut(at).tolist() for at in sorted((first, second)))
    assert set(coarse) <= set(fine) <= set(range(len(photos)))
    assert coarse[:1] == [0][: len(photos)]
    for event in np.split(photos.precision, coarse[1:]):
        assert len(set(event == Precision.FILE_DATE)) <= 1


@given(shots, st.integers(2, 40), st.integers(0, 9))
def test_a_count_is_met_whatever_the_order_of_the_files(drawn, count, shuffle):
    cuts = [
        photos.identity[build_hierarchy(photos).cut_count(count)]
        for photos in (_in_story_order(drawn), _in_story_order(drawn, shuffle))
    ]
    assert cuts[0].tolist() == cuts[1].tolist()
    assert len(cuts[0]) == min(count, len(drawn))


def test_a_party_past_midnight_is_one_event():
    times = ["2022-05-14 21:00", "2022-05-14 23:50", "2022-05-15 02:30", "2022-05-15 04:40", "2022-05-15 15:00"]
    assert _starts(arrays(times)) == [0, 4]


def test_two_outings_in_different_places_are_two_events_but_a_pause_in_one_place_is_not():
    times = [minutes * 60 for minutes in (0, 10, 20, 220, 230, 240)]
    assert _starts(arrays(times, [LISBON] * 3 + [SINTRA] * 3)) == [0, 3]
    assert _starts(arrays(times, [LISBON] * 6)) == [0]


def test_a_photo_known_by_its_day_joins_that_day_and_never_splits_it():
    photos = _in_story_order([(-12 * HOUR, None, 1), (12 * HOUR, None, 0), (600, None, 0), (DAY, None, 0)])
    assert (photos.precision.tolist(), build_hierarchy(photos).cut(1.0).tolist()) == ([0, 0, 1, 0], [0, 1, 3])


@pytest.mark.parametrize("place", [LISBON, None])
def test_a_photo_a_day_at_home_is_grouped_by_month_and_is_no_trip(place):
    grouping = build_hierarchy(
        arrays([f"{date(2022, 3, 20) + timedelta(day)} 12:00" for day in range(70)], [place] * 70)
    )
    assert (grouping.cut(STOPS[Level.TRIPS]).tolist(), grouping.journeys) == ([0, 12, 42], [])


def test_a_camera_without_gps_joins_the_phones_trip():
    home = [(day * 7 * DAY, LISBON) for day in range(-8, 0)]
    away = [(day * DAY + shot * 600, ROME if day in (0, 2) else None) for day in range(4) for shot in range(4)]
    photos = arrays(*zip(*home, *away, (6 * DAY, LISBON), strict=True))
    assert _starts(photos, Level.TRIPS)[-2:] == [8, 24]
    assert build_hierarchy(photos).journeys == [8]


def test_trips_are_found_in_generated_years():
    life = generated(7, gps=True)
    assert scores(cut(build_hierarchy(life.photos), life), life.starts)[2] > 0.9


def test_a_place_is_borrowed_only_from_near_in_time():
    assert np.isnan(borrow_places(arrays([0, 600, 5 * HOUR], [LISBON, None, None]))[0]).tolist() == [False, False, True]


def test_a_split_holds_from_its_granularity_and_a_merge_up_to_its_own():
    grouping = build_hierarchy(arrays([0, 60, 120, DAY, DAY + 60, 2 * DAY]))
    fixes = [Correction(1, True, 0.5), Correction(3, False, 0.5)]
    assert [grouping.cut(at, fixes).tolist() for at in (0.3, 0.5, 0.6)] == [[0], [0, 1, 5], [0, 1, 3, 5]]
    assert grouping.cut_count(3, fixes).tolist() == [0, 1, 5]


def test_em_agrees_with_scikit_learn_on_one_modality():
    values = np.random.default_rng(0).normal(
        np.repeat([0, 6, 14], [50, 80, 30]), np.repeat([1, 1.5, 0.5], [50, 80, 30])
    )[:, None]
    joint = expectation_maximisation(
        [Modality(values, np.ones(160, bool), 1e-9)], np.digitize(values[:, 0], [2, 9]), tolerance=1e-9
    )
    theirs = GaussianMixture(
        3, covariance_type="spherical", means_init=[[0], [6], [14]], tol=1e-9, max_iter=999, random_state=0
    ).fit(values)
    assert np.logaddexp.reduce(joint, axis=1) == pytest.approx(theirs.score_samples(values), abs=0.02)
    assert joint.argmax(axis=1).tolist() == theirs.predict(values).tolist()


def test_bic_finds_the_number_of_moments_and_the_scale_multiplies_it():
    photos = arrays([stop * HOUR + shot * 20 for stop in range(4) for shot in range(12)])
    grouping, density = fit_mixtures(replace(photos, analysed=~photos.analysed))
    assert grouping.cut(STOPS[Level.MOMENTS]).tolist() == [0, 12, 24, 36]
    assert [len(grouping.cut_scaled(STOPS[Level.MOMENTS], scale)) for scale in (0.5, 2)] == [2, 8]
    assert np.isfinite(density).all()
