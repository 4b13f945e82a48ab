"""Event boundaries against the owners' own: `python -m benchmarks.events`."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks import baselines
from benchmarks.common import DATA, print_table, read_rows, timeline_of
from benchmarks.life import make_life
from photosum_desktop.summary import hierarchy
from photosum_desktop.summary.grouping import STOPS, Grouping, Level
from photosum_desktop.summary.mixture import MODALITIES, fit_mixtures
from photosum_desktop.summary.order import HOUR, MINUTE
from photosum_desktop.summary.photos import Photos
from photosum_desktop.summary.places import borrow_places, km_apart, on_sphere

LEVELS = {"days": Level.EVENTS, "moments": Level.MOMENTS, "trips": Level.TRIPS}
FEATURE_SETS = [
    ("time",),
    ("time", "colour", "texture"),
    ("time", "place"),
    ("time", "deep"),
    ("time", "place", "deep"),
]


@dataclass(frozen=True, eq=False)
class Collection:
    name: str
    photos: Photos
    starts: np.ndarray
    level: Level | None  # None: cut at the true count
    covers: np.ndarray | None = None


def collections(kind: str) -> list[Collection]:
    found = []
    for folder in sorted(path.parent for path in (DATA / "events" / kind).glob("*/truth.csv")):
        timeline, truth = timeline_of(folder / "photos"), {row["file"]: row for row in read_rows(folder / "truth.csv")}
        rows = [truth[timeline.name(row)] for row in range(len(timeline))]
        labels = np.array([row["event"] for row in rows])
        starts = np.flatnonzero(np.concatenate(([True], labels[1:] != labels[:-1])))
        level = None if folder.name == "bike-france" else LEVELS[kind]
        found.append(
            Collection(folder.name, timeline.photos, starts, level, np.array([row.get("cover") == "1" for row in rows]))
        )
    return found


def generated(seed: int, *, gps: bool) -> Collection:
    life = make_life(12_000, years=3, seed=seed, gps=gps)
    lat, lon = borrow_places(life.photos)
    name = f"generated {seed}{'' if gps else ', no GPS'}"
    return Collection(name, replace(life.photos, lat=lat, lon=lon), life.trip_starts, Level.TRIPS)


def scores(found: np.ndarray, truth: np.ndarray) -> tuple[float, float, float]:
    """Precision, recall and F of boundaries, which must match exactly. The first photo is no boundary."""
    hits = len(np.intersect1d(found[1:], truth[1:]))
    return hits / max(len(found) - 1, 1), hits / max(len(truth) - 1, 1), 2 * hits / max(len(found) + len(truth) - 2, 1)


def cut(grouping: Grouping, one: Collection) -> np.ndarray:
    return grouping.cut(STOPS[one.level]) if one.level else grouping.cut_count(len(one.starts))


def moment_gaps(one: Collection) -> tuple[np.ndarray, np.ndarray]:
    photos, rows = one.photos, np.arange(len(one.photos))
    points = on_sphere(photos.lat, photos.lon)
    seconds = np.diff(photos.instant, prepend=-np.inf)
    km = np.concatenate(([np.nan], km_apart(points[1:], points[:-1])))
    return hierarchy.gap_evidence(photos, rows, seconds, km), np.isin(rows, one.starts)


def fit_moments(sets: list[Collection]) -> np.ndarray:
    """`MOMENT_WEIGHTS`. Boundaries weigh a little more than other gaps, as F peaks below even odds."""
    evidence, is_boundary = (np.concatenate(part) for part in zip(*map(moment_gaps, sets), strict=True))
    model = LogisticRegression(alpha=0.01, class_weight={False: 1, True: 1.3}).fit(evidence[:, :-1], is_boundary)
    return np.concatenate((model.coef_[0], model.intercept_))


def held_out(one: Collection, sets: list[Collection]) -> np.ndarray:
    return cut(hierarchy.build_hierarchy(one.photos, fit_moments([other for other in sets if other is not one])), one)


def main() -> None:
    for kind in LEVELS:
        sets = collections(kind)
        methods: dict[str, Callable[[Collection], np.ndarray]] = {
            "`auto`": lambda one: cut(hierarchy.build_hierarchy(one.photos), one)
        }
        if kind == "moments":
            print("\nMOMENT_WEIGHTS fitted on all:", fit_moments(sets).round(2))
            methods["`auto`, fitted on the other collection"] = partial(held_out, sets=sets)
        for names in [MODALITIES] if kind == "trips" else [MODALITIES, *FEATURE_SETS]:
            label = "`mixture`" if names == MODALITIES else f"`mixture`: {', '.join(names)}"
            methods[label] = lambda one, names=names: cut(fit_mixtures(one.photos, names)[0], one)
        rules = {"PhotoTOC": baselines.photo_toc, "Cooper's TEC": baselines.cooper_tec, "Shotwell": baselines.shotwell}
        for label, seconds in (("30 min", 30 * MINUTE), ("8 h", 8 * HOUR), ("36 h", 36 * HOUR)):
            rules[f"Gap of {label}"] = partial(baselines.fixed_gap, seconds=seconds)
        methods |= {label: lambda one, rule=rule: rule(one.photos) for label, rule in rules.items()}
        table = []
        for label, method in methods.items():
            results = [scores(method(one), one.starts) for one in sets]
            table.append(
                [label, *("{:.2f} / {:.2f} / {:.2f}".format(*r) for r in results), f"{np.mean(results, axis=0)[2]:.3f}"]
            )
        print_table(f"{kind}: precision / recall / F", ["Method", *(one.name for one in sets), "Mean F"], table)
    lives = [generated(seed, gps=gps) for gps in (True, False) for seed in range(4)]
    rows = [[one.name, *scores(cut(hierarchy.build_hierarchy(one.photos), one), one.starts)] for one in lives]
    print_table("Trips in three generated years", ["Library", "Precision", "Recall", "F"], rows)


if __name__ == "__main__":
    main()
