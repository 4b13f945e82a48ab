from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.life import make_life
from photosum_desktop.streams import matching
from photosum_desktop.streams.localise import localise
from photosum_desktop.streams.offsets import CONFIDENT, estimate_offsets
from photosum_desktop.streams.scenes import find_scenes
from photosum_desktop.streams.shots import Shots

HOUR, DAY = 3600, 86400


def _shots(time, views, seed, noise=0.35):
    """Photos of numbered views."""
    look = np.random.default_rng(0).standard_normal((5000, 64))[views] + noise * np.random.default_rng(
        seed
    ).standard_normal((len(views), 64))
    look /= np.linalg.norm(look, axis=1, keepdims=True)
    return Shots(np.asarray(time, float), look.astype(np.float32), np.full((len(views), 3), np.nan))


def _trip(seed, start=0, first_view=0):
    """Five days of the same stops, each within minutes of its usual time."""
    stops = np.sort(
        np.random.default_rng(first_view).uniform(9 * HOUR, 19 * HOUR, (5, 6)) + DAY * np.arange(5)[:, None], axis=None
    )
    time = start + stops + np.random.default_rng(seed).uniform(-90, 90, 30)
    return _shots(np.sort(time), first_view + np.argsort(time), seed)


def _joined(*parts):
    return Shots(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))


def _energy(shots, matches):
    """Equation 2, written out."""
    time, cosine, total = shots.time, shots.look @ shots.look.T, 0
    for photo, match in enumerate(matches):
        total -= 0 if match is None else cosine[photo, match] - matching.UNRELATED_COSINE
        total += matching.ETA * (
            matching.TAU_S if match is None else min(abs(time[photo] - time[match]), matching.TAU_S)
        )
        if photo and time[photo] - time[photo - 1] <= matching.DELTA_S:
            before = matches[photo - 1]
            apart = np.inf if None in (match, before) else abs(time[match] - time[before])
            total += matching.RHO * max(cosine[photo, photo - 1], 0) * min(apart, matching.NU_S)
    return total


@given(st.integers(0, 999), st.integers(1, 4), st.integers(1, 4))
def test_belief_propagation_finds_what_exhaustive_search_does(seed, own, other):
    random = np.random.default_rng(seed)
    time = np.concatenate([np.sort(random.uniform(0, 2 * HOUR, count)) for count in (own, other)])
    shots = _shots(time, random.integers(0, 2, own + other), seed, noise=0.8)
    chains, candidates = matching.pair_chains(shots, np.arange(own), np.arange(own, own + other))
    found = [[*rows, None][label] for rows, label in zip(candidates, matching.minimise(chains), strict=True)]
    least = min(_energy(shots, matches) for matches in product([None, *range(own, own + other)], repeat=own))
    assert _energy(shots, found) == pytest.approx(least, abs=1e-5)


def test_the_scenes_of_many_days_are_found_and_a_stray_photo_matches_nothing():
    views = np.array([[1, 2, 3, 100 + day] for day in range(12)]).ravel()
    shots, stream = _shots(np.tile([9, 12, 15, 16], 12) * HOUR, views, 1), np.repeat(np.arange(12), 4)
    matches = matching.align_streams(shots, stream)
    assert (views[matches[:, 0]] == views[matches[:, 1]]).all()
    assert sorted(views[rows].tolist() for rows in find_scenes(shots.look, stream, matches, 9)) == [
        [1] * 12,
        [2] * 12,
        [3] * 12,
    ]


@pytest.mark.parametrize("ahead", [0, 1200, -7 * HOUR, 3 * 365 * DAY])
def test_an_offset_of_any_size_is_found(ahead):
    (period,) = estimate_offsets(_trip(1, ahead), _trip(2))
    assert (period.seconds, period.confidence >= CONFIDENT) == (pytest.approx(-ahead, abs=120), True)


def test_each_period_has_its_own_offset_and_one_without_evidence_has_none():
    camera = _joined(_trip(1, HOUR), _trip(1, 100 * DAY - 5 * HOUR, 100), _trip(1, 200 * DAY, 200))
    periods = estimate_offsets(camera, _joined(_trip(2), _trip(2, 100 * DAY, 100)))
    assert [len(period.rows) for period in periods] == [30, 30, 30]
    assert [period.seconds for period in periods] == [
        pytest.approx(-HOUR, abs=120),
        pytest.approx(5 * HOUR, abs=120),
        None,
    ]


def test_unrelated_trips_and_one_chance_likeness_give_no_proposal():
    camera, trusted = _trip(1, 0, 100), _trip(2)
    camera.look[4] = trusted.look[20]
    assert [period.seconds for period in estimate_offsets(camera, trusted)] == [None]


def test_the_same_rooms_in_another_year_give_no_confident_offset():
    def year_at_home(seed, start):
        time = make_life(1500, years=1, seed=seed).photos.instant + start
        return _shots(
            time, np.random.default_rng(seed).integers(0, 40, 1500)[np.cumsum(np.diff(time, prepend=0) > 900)], seed
        )

    assert (
        max(period.confidence for period in estimate_offsets(year_at_home(1, 400 * DAY), year_at_home(2, 0)))
        < CONFIDENT
    )


def test_order_places_a_photo_whose_view_was_seen_twice():
    dated = _shots(np.arange(12) * 3 * HOUR, [0, 99, 2, 3, 4, 5, 6, 7, 8, 99, 10, 11], 1)
    undated = _shots(np.zeros(8), [3, 4, 5, 6, 7, 8, 99, 10], 2)
    assert localise(undated.look, np.full(8, np.inf), dated).match.tolist() == [3, 4, 5, 6, 7, 8, 9, 10]
