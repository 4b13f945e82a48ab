from dataclasses import replace
from datetime import timedelta

import numpy as np
import pytest

from photosum_desktop.api import STOPS, Level, Library, Method, PhotoSumError, Recipe, Review, Scope, Weights
from tests import make


@pytest.fixture
def review(sample_library):
    return Review(sample_library, recipe=Recipe(count=30))


def _titles(summary):
    return [summary.title(event).text for event in range(len(summary))]


def test_a_rejection_or_a_swap_changes_one_slot_and_undo_brings_it_back(review):
    first = review.summary()
    review.reject(first, [first.key_rows[3]])
    second = review.summary()
    assert np.flatnonzero(first.key_rows != second.key_rows).tolist() == [3]
    other = second.alternatives(second.key_rows[0])[0]
    review.swap(second, second.key_rows[0], other)
    assert review.summary().key_rows.tolist() == [other, *second.key_rows[1:]]
    for _ in range(2):
        review.library.choices.undo()
    assert review.summary().key_rows.tolist() == first.key_rows.tolist()


def test_a_reviewed_summary_stays_while_controls_move_and_pins_count_towards_the_number(review):
    first = review.summary()
    outsider = int(np.setdiff1d(np.arange(len(first.story)), first.key_rows)[0])
    review.pin(first, [outsider])
    review.adjust(weights=Weights(0, 1, 0), granularity=0.9)
    assert set(review.summary().key_rows) == {outsider, *first.key_rows[:29]}
    review.adjust(count=1)
    review.pin(review.summary(), [first.key_rows[0]])
    assert len(review.summary().key_rows) == 2


def test_corrections_outlast_new_photos_a_restart_and_another_method(library, tmp_path):
    for number, hours in enumerate([0, 0.1, 0.2, 24, 48]):
        make.photo(tmp_path / f"in/{number}.jpg", make.NOON + timedelta(hours=hours))
    library.add_folders([tmp_path / "in"])
    library.index()
    review = Review(library)
    review.merge(review.summary(), [2])
    review.split(review.summary(), 2)
    review.rename(review.summary(), 2, "Weekend")
    review.set_cover(review.summary(), 3)
    make.photo(tmp_path / "in/between.jpg", make.NOON + timedelta(hours=33))
    with Library(library.file) as reopened:
        reopened.index()
        for method in Method:
            summary = Review(reopened, recipe=Recipe(method=method)).summary()
            assert (summary.starts.tolist(), _titles(summary)[2], summary.ranked(2)[0]) == ([0, 2, 3], "Weekend", 3)


def test_saved_summaries_have_their_own_choices_and_the_command_line_honours_them(review, run):
    review.adjust(scope=Scope(text="beijing"), count=8)
    review.save(review.summary(), "Trip")
    review.reject(seen := review.summary(), [seen.key_rows[0]])
    seen = review.summary()
    records = run("summarize", "--summary", "Trip", "--json", library=review.library.file)
    assert {record["path"] for record in records} == {seen.story.timeline.path(row) for row in seen.key_rows}
    assert not len(Review(review.library).summary().rejected)
    with pytest.raises(PhotoSumError, match="There are: Trip"):
        review.open("Other")


@pytest.mark.parametrize(
    ("text", "count"),
    [("naples", 17), ("Italy 2024", 17), ("2023-07", 31), ("dsc_", 23), ("july canaveral", 31), ("%' --", 0)],
)
def test_search(review, text, count):
    review.adjust(scope=replace(review.recipe.scope, text=text))
    assert len(review.summary().story) == count


def test_the_sample_has_three_trips_and_its_summary_holds_no_failed_shot(review):
    review.adjust(granularity=STOPS[Level.TRIPS])
    summary = review.summary()
    assert {"Cape Canaveral, 12–15 July 2023", "Beijing, 19–21 April 2024", "Naples, 4–5 October 2024"} < set(
        _titles(summary)
    )
    assert summary.story.photos.quality[summary.key_rows].min() > 0.35


def test_a_split_outlasts_the_photo_at_which_it_was_made(library, tmp_path):
    paths = [make.photo(tmp_path / f"in/{minute}.jpg", make.NOON.replace(minute=minute)) for minute in range(4)]
    library.index([tmp_path / "in"])
    (review := Review(library, [tmp_path / "in"])).split(review.summary(), 2)
    paths[2].unlink()
    library.index([tmp_path / "in"])
    review.reload()
    assert review.events().starts.tolist() == [0, 2]
