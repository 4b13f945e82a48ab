"""Cosegmentation against masks drawn by people, and its use in alignment: `python -m benchmarks.subjects`."""

import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from itertools import permutations
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.common import DATA, MODEL, library, print_table, read_rows, timeline_of
from photosum_desktop.api.cameras import shots_of
from photosum_desktop.api.subjects import Subjects, by_segments, find_subjects
from photosum_desktop.streams.matching import minimise, pair_chains
from photosum_desktop.subjects.edges import full_labels


def overlap(results: list[Subjects], group: Path, count: int) -> float:
    """Mean intersection over union. Subjects have no names, so they are paired with the labels once for the group."""
    table = []
    for found in results:
        for row, small in zip(found.rows, found.masks, strict=True):
            path = Path(found.timeline.path(row))
            ours, truth = (
                full_labels(library().pixels(str(path)), small),
                np.array(Image.open(group / "masks" / f"{path.stem}.png")),
            )
            labels = range(1, count + 1)
            table.append(
                [
                    [((ours == a) & (truth == b)).sum() / max(((ours == a) | (truth == b)).sum(), 1) for b in labels]
                    for a in labels
                ]
            )
    means = np.mean(table, axis=0)
    return max(means[range(count), order].mean() for order in permutations(range(count)))


def masks() -> None:
    rows = []
    for name, count in (("icoseg", 1), ("voc10", 1), ("voc10-multi", 2)):
        groups, scores = sorted(path.parent for path in (DATA / "subjects" / name).glob("*/images")), []
        for group, next_group in zip(groups, groups[1:] + groups[:1], strict=True):
            timeline = timeline_of(group / "images")
            everything = range(len(timeline))
            joint = find_subjects(library(), timeline, everything, count)
            alone = [find_subjects(library(), timeline, [row], count) for row in everything]
            # A stranger from the next group should get an empty mask.
            timeline_of(next_group / "images")
            both = library().timeline([group / "images", next_group / "images"])
            own = [row for row in range(len(both)) if Path(both.path(row)).is_relative_to(group)]
            stranger = min(set(range(len(both))) - set(own))
            mixed = find_subjects(library(), both, [*own, stranger], count)
            scores.append(
                [
                    overlap([joint], group, count),
                    overlap(alone, group, count),
                    not mixed.subjects_in(mixed.rows.index(stranger)),
                ]
            )
        rows.append([name, *np.mean(scores, axis=0)])
    print_table("Intersection over union", ["Set", "Joint", "Each photo alone", "Strangers left empty"], rows)


def alignment() -> None:
    """One camera's times are hidden, and each of its photos takes the time of its match under equation 2."""
    hits: dict[str, list[np.ndarray]] = {"Whole pictures": [], "With segments": []}
    for truth in read_rows(DATA / "streams/truth.csv"):
        timeline = timeline_of(DATA / "streams" / truth["trip"])
        rows = np.arange(len(timeline))
        devices = np.array([Path(timeline.path(row)).parent.name for row in rows])
        times = timeline.photos.wall - (devices == truth["device"]) * float(truth["seconds_ahead_of_device_a"])
        segments = by_segments(find_subjects(library(), timeline, rows, 2), rows)
        for own, other in permutations([rows[devices == "device-a"], rows[devices == truth["device"]]]):
            shots = shots_of(timeline, rows, np.where(np.isin(rows, own), rows, times))
            for name, rescore in zip(hits, (None, segments), strict=True):
                chains, candidates = pair_chains(shots, own, other, rescore)
                labels = minimise(replace(chains, unary=chains.unary + np.eye(chains.unary.shape[1])[-1] * 1e6))
                hits[name].append(np.abs(times[candidates[np.arange(len(own)), labels]] - times[own]) <= 3600)
    print_table(
        "Placed within 60 minutes",
        ["Similarity", "Share"],
        [[name, f"{np.concatenate(hit).mean():.1%}"] for name, hit in hits.items()],
    )


def speed() -> None:
    with tempfile.TemporaryDirectory() as work:
        command = [
            sys.executable,
            "-m",
            "photosum_desktop",
            "cutout",
            DATA / "subjects/icoseg/cheetah/images",
            "--out",
            f"{work}/out",
        ]
        began = time.perf_counter()
        subprocess.run(
            [*command, "--library", f"{work}/library", *(["--model", MODEL] if MODEL else [])],
            check=True,
            capture_output=True,
        )
        print(f"\n`photosum cutout` on 20 new photos: {time.perf_counter() - began:.1f} s")


if __name__ == "__main__":
    speed()
    masks()
    alignment()
