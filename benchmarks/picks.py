"""Key photos against the covers that owners picked, quality against raters, and taste: `python -m benchmarks.picks`."""

from collections.abc import Callable, Iterable

import numpy as np

from benchmarks.common import DATA, library, print_table, timeline_of
from benchmarks.events import collections
from models.fit_heads import held_out_quality, look_at_files, read_covers, read_live_wild, without_network
from photosum_desktop.summary.photos import Photos
from photosum_desktop.summary.ranking import Weights, score_parts
from photosum_desktop.summary.selection import Selector
from photosum_desktop.summary.stacks import find_stacks
from photosum_desktop.summary.taste import learn_taste

type Album = tuple[Photos, int]  # and the row of its cover


def judge(scored: Iterable[tuple[np.ndarray, int]]) -> tuple[float, float]:
    """Pair accuracy and top-1, each as a mean over albums. Ties count as chance."""
    results = []
    for scores, cover in scored:
        below, level = (scores < scores[cover]).sum(), (scores == scores[cover]).sum()
        results.append(((below + (level - 1) / 2) / (len(scores) - 1), (below + level == len(scores)) / level))
    return tuple(np.mean(results, axis=0))


def day_albums() -> list[Album]:
    albums = []
    for one in collections("days"):
        for rows in np.split(np.arange(len(one.photos)), one.starts[1:]):
            if len(rows) > 1 and one.covers[rows].sum() == 1:
                albums.append((one.photos.take(rows), int(one.covers[rows].argmax())))
    return albums


def ours(photos: Photos) -> np.ndarray:
    """The order of `photosum events`, stacks and clutter included."""
    return -np.argsort(Selector(photos, find_stacks(photos)).ranked(0, len(photos), Weights()))


def replay(albums: list[Album]) -> list[tuple[float, float]]:
    """Album by album, the owner swaps our first choice for their cover. Without and with what that teaches."""
    everything = Photos(*(np.concatenate(parts) for parts in zip(*(vars(p).values() for p, _ in albums), strict=True)))
    liked, disliked, plain, taught, start = [], [], [], [], 0
    for photos, cover in albums:
        scores, taste = score_parts(photos).score(Weights()), learn_taste(everything, liked, disliked)
        plain.append((scores, cover))
        taught.append((scores + (taste.lift(photos.look) if taste else 0), cover))
        liked.append(start + cover)
        disliked += [start + first for first in [int(taught[-1][0].argmax())] if first != cover]
        start += len(photos)
    return [judge(plain), judge(taught)]


def journey_albums() -> list[Album]:
    albums = []
    for paths, cover in read_covers(DATA):
        timeline = timeline_of(paths[0].parent)
        albums.append((timeline.photos, [timeline.name(row) for row in range(len(timeline))].index(paths[cover].name)))
    return albums


def main() -> None:
    rankings: dict[str, Callable[[Photos], np.ndarray]] = {
        "PhotoSum": ours,
        "Equal weights": lambda photos: score_parts(photos).score(Weights(1, 1, 1)),
        "Quality alone": lambda photos: score_parts(photos).quality,
        "Technical quality alone": lambda photos: photos.quality,
        "Representativeness alone (Mei)": lambda photos: score_parts(photos).representativeness,
        "Popularity alone": lambda photos: score_parts(photos).popularity,
        "First in event (Shotwell, Cooper)": lambda photos: np.arange(len(photos)) == 0,
        "Chance": lambda photos: np.zeros(len(photos)),
    }
    albums = day_albums()
    rows = [
        [name, *(f"{x:.3f}" for x in judge((rank(photos) * 1.0, cover) for photos, cover in albums))]
        for name, rank in rankings.items()
    ]
    print_table(f"Covers of {len(albums)} days", ["Ranking", "Pair accuracy", "Top-1"], rows)

    owners = {
        "trips-daily, europe-days and scotland": albums,
        "journey_covers (the head was fitted on it)": journey_albums(),
    }
    rows = [
        [name, *("{:.3f} / {:.3f}".format(*result) for result in replay(theirs))] for name, theirs in owners.items()
    ]
    print_table("Taste: pair accuracy / top-1", ["Albums", "Without", "With"], rows)

    if library().model.name == "dinov2-small":
        paths, opinion = read_live_wild(DATA)
        evidence = look_at_files(paths)
        rows = [
            [name, *(f"{x:.3f}" for x in held_out_quality(view(evidence), opinion))]
            for name, view in (("none", without_network), ("dinov2-small", list))
        ]
        print_table(
            "Spearman on live_wild, cross-validated", ["Network", "SVM on the 23 features", "Shipped head"], rows
        )


if __name__ == "__main__":
    main()
