from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

from benchmarks.life import make_life
from photosum_desktop.summary.hierarchy import build_hierarchy
from photosum_desktop.summary.likeness import widen
from photosum_desktop.summary.order import DAY, day_of, month_of
from photosum_desktop.summary.ranking import DAMPING, Weights, visual_rank
from photosum_desktop.summary.selection import DEFAULT_SPREAD, Selector
from photosum_desktop.summary.stacks import close_calls, find_stacks
from photosum_desktop.summary.taste import learn_taste
from tests.make import arrays


def _propose(photos, count, starts=None, spread=DEFAULT_SPREAD, **choices):
    starts = build_hierarchy(photos).cut(0.5) if starts is None else starts
    return (
        Selector(photos, find_stacks(photos))
        .propose(starts, count, weights=Weights(), spread=spread, **choices)
        .tolist()
    )


def _with_views(photos, views):
    return replace(photos, look=photos.look[views], deep=photos.deep[views])


def test_visual_rank_is_its_closed_form():
    similarity = np.random.default_rng(0).random((30, 30))
    exact = np.linalg.solve(np.eye(30) - DAMPING * similarity / similarity.sum(axis=0), np.full(30, (1 - DAMPING) / 30))
    assert visual_rank(similarity) == pytest.approx(exact, rel=1e-3)


@pytest.mark.parametrize(("count", "shares"), [(2, [0, 1, 1]), (3, [1, 1, 1]), (7, [2, 3, 2]), (12, [2, 5, 5])])
def test_at_full_spread_photos_are_dealt_as_in_algorithm_3(count, shares):
    chosen = _propose(arrays(np.arange(17) * 300), count, starts=[0, 2, 11], spread=1)
    assert np.histogram(chosen, [0, 2, 11, 17])[0].tolist() == shares


def test_by_default_a_wedding_counts_for_more_than_a_lone_photo():
    assert np.histogram(_propose(arrays([*range(0, 30000, 300), 9 * DAY, 20 * DAY]), 8), [0, 100, 102])[0][0] >= 6


@given(
    st.lists(st.tuples(st.sampled_from([0, 1, 900, DAY, 40 * DAY]), st.integers(0, 9)), max_size=40),
    st.integers(1, 45),
    st.floats(0, 1),
)
def test_a_proposal_has_the_number_asked_for_and_a_larger_one_extends_it(shots, count, spread):
    photos = _with_views(arrays(np.cumsum([gap for gap, _ in shots])), [view % len(shots) for _, view in shots])
    small, large = (_propose(photos, wanted, spread=spread) for wanted in (count, count + 5))
    assert len(set(small)) == min(count, len(photos))
    assert large[: len(small)] == small


def test_a_yearbook_spans_the_months_and_no_holiday_takes_it_over():
    photos = arrays(
        sorted(
            [
                *(day * 6 * DAY + shot * 600 for day in range(60) for shot in range(4)),
                *(60 * DAY + np.arange(2000) * 400),
            ]
        )
    )
    months = np.unique(month_of(photos.wall[_propose(photos, 120)]), return_counts=True)[1]
    assert (len(months), months.max() <= 30) == (len(np.unique(month_of(photos.wall))), True)


def test_a_trip_covers_every_day_and_each_photographer():
    times = [day * DAY + shot * 200 for day, count in enumerate([150, 5, 90, 4, 60, 8]) for shot in range(count)]
    camera = np.arange(len(times)) % 25 == 0
    photos = arrays(times, camera=camera, quality=np.where(camera, 0.55, 0.7))
    chosen = _propose(photos, 30)
    assert (len(set(day_of(photos.wall[chosen]))), set(photos.camera[chosen])) == (6, {0, 1})


def test_no_two_look_alike_until_nothing_else_is_left():
    photos = _with_views(arrays(np.arange(9) * 900), [0, 0, 0, 0, 0, 5, 6, 7, 8])
    assert sorted(_propose(photos, 5))[1:] == [5, 6, 7, 8]


def test_what_is_left_out_comes_in_when_pinned():
    photos = arrays(
        np.arange(6) * 900,
        clutter=[1, 0, 0, 0, 0, 0],
        is_video=[0, 1, 0, 0, 0, 0],
        rating=[0, 0, -1, 0, 0, 0],
        identity=[0, 1, 2, 3, 3, 5],
    )
    assert sorted(photos.identity[_propose(photos, 6)]) == [3, 5]
    assert _propose(photos, 1, pinned=[0, 1]) == [0, 1]


def test_stars_lift_a_photo_and_a_failed_shot_comes_after_lookalikes():
    photos = _with_views(arrays(np.arange(4) * 900, quality=[0.8, 0.7, 0.6, 0.1], rating=[0, 0, 4, 0]), [0, 0, 2, 3])
    assert _propose(photos, 4) == [2, 0, 1, 3]


def test_a_burst_is_one_stack_led_by_its_sharpest_and_a_closer_look_decides_a_close_call():
    photos = _with_views(arrays([0, 1, 2, 3, 4000], sharpness=[0, 1, 0.95, 0, 1], quality=[0.6] * 5), [0, 0, 0, 3, 0])
    assert (find_stacks(photos).tolist(), close_calls(photos).tolist()) == ([1, 1, 1, 3, 4], [1, 2])
    assert find_stacks(replace(photos, closer_sharpness=np.array([np.nan, 0.2, 0.9, np.nan, np.nan])))[0] == 2


def test_a_messengers_copy_joins_its_original_at_any_date():
    photos = _with_views(arrays([0, 900, 90 * DAY], precision=[0, 0, 1], pixels=[12e6, 12e6, 2e6]), [0, 1, 0])
    assert find_stacks(photos).tolist() == [0, 1, 0]


def test_taste_carries_over_to_photos_not_yet_seen():
    photos, theme = make_life(600, years=1).photos, np.eye(256)[0]
    liked = np.arange(600) % 10 == 0
    photos = replace(photos, look=(photos.look + 0.5 * liked[:, None] * theme).astype(np.float16))
    lift = learn_taste(photos, np.flatnonzero(liked)[:20], []).lift(photos.look)[300:]
    assert lift[liked[300:]].mean() > lift[~liked[300:]].mean() + 0.05


@given(hnp.arrays(np.float16, 50, elements=st.floats(width=16, allow_nan=False, allow_infinity=False)))
def test_widening_is_exact(halves):
    assert widen(halves).tolist() == halves.astype(np.float32).tolist()
