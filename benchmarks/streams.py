"""Clock repair and temporal localisation on real pairs of cameras: `python -m benchmarks.streams`."""

import resource
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import permutations

import numpy as np

from benchmarks.common import DATA, library, print_table, read_rows, timeline_of
from benchmarks.life import make_life
from photosum_desktop.api.cameras import Clocks, Proposal, shots_of
from photosum_desktop.library.clocks import Camera
from photosum_desktop.library.timeline import Timeline
from photosum_desktop.streams.localise import localise
from photosum_desktop.streams.matching import align_streams
from photosum_desktop.streams.offsets import estimate_offsets
from photosum_desktop.streams.shots import Shots
from photosum_desktop.summary.order import DAY, HOUR, MINUTE

SHIFTS = 10


@dataclass(frozen=True)
class Pair:
    name: str
    reference: Timeline
    other: Timeline
    ahead: float  # seconds


def real_pairs() -> Iterator[Pair]:
    for row in read_rows(DATA / "streams/truth.csv"):
        folders = (DATA / "streams" / row["trip"] / device for device in ("device-a", row["device"]))
        yield Pair(
            f"{row['trip']} {row['device'][-1]}", *map(timeline_of, folders), float(row["seconds_ahead_of_device_a"])
        )


def propose(reference: Timeline, other: Timeline, shift: float, *, gps: bool = True) -> Proposal:
    """For the largest period of `other`, with its clock put forward. Its GPS clock is hidden, as that would tell."""
    facts, count = np.concatenate([reference.facts, other.facts]), len(reference)
    photos = type(other.photos)(
        *map(np.concatenate, zip(vars(reference.photos).values(), vars(other.photos).values(), strict=True))
    )
    for times in (facts["time"], photos.instant, photos.wall):
        times[count:] += shift
    photos.camera[:], facts["gps_time"] = np.arange(len(facts)) >= count, np.nan
    if not gps:
        facts["lat"] = np.nan
    both = replace(
        reference, photos=photos, facts=facts, cameras=[Camera("a", "a", "a", True), Camera("b", "b", "b", False)]
    )
    return max(Clocks(library(), both).propose()[1:], key=lambda proposal: len(proposal.rows))


def clocks(pairs: list[Pair], *, gps: bool) -> None:
    random, rows, hits, blunders = np.random.default_rng(0), [], [], 0
    for pair in pairs:
        shifts = np.exp(random.uniform(np.log(20 * MINUTE), np.log(3 * 365 * DAY), SHIFTS)) * random.choice(
            [-1, 1], SHIFTS
        )
        found = [propose(pair.reference, pair.other, shift - pair.ahead, gps=gps) for shift in shifts]
        errors = np.array(
            [np.inf if p.seconds is None else abs(p.seconds + s) for p, s in zip(found, shifts, strict=True)]
        )
        hits.append((errors <= 30 * MINUTE).mean())
        blunders += sum(p.is_confident and error > 90 * MINUTE for p, error in zip(found, errors, strict=True))
        untouched = propose(pair.reference, pair.other, 0, gps=gps)
        rows.append(
            [
                pair.name,
                f"{hits[-1]:.0%}",
                f"{np.isinf(errors).mean():.0%}",
                f"{np.mean([p.is_confident for p in found]):.0%}",
                untouched.verdict,
            ]
        )
    strangers = [
        propose(a.reference, b.other, shift, gps=gps)
        for a, b in permutations(pairs, 2)
        if a.name[:-1] != b.name[:-1]
        for shift in (0, a.reference.photos.wall[0] - b.other.photos.wall[0])
    ]
    print_table(
        f"Clocks, {'with' if gps else 'without'} places",
        ["Pair", "Within 30 min", "Cannot tell", "Confident", "Unshifted"],
        rows,
    )
    print(f"\nWithin 30 minutes: {np.mean(hits):.0%}. Confident and wrong by over 90 minutes: {blunders}.")
    print(f"Proposals for unrelated cameras: {sum(p.seconds is not None for p in strangers)} of {len(strangers)}.")


def dynamic_time_warping(cosines: np.ndarray) -> np.ndarray:
    """The best match of each photo such that matches never go back."""
    totals = [cosines[0]]
    for row in cosines[1:]:
        totals.append(row + np.maximum.accumulate(totals[-1]))
    path = [int(totals[-1].argmax())]
    for total in totals[-2::-1]:
        path.append(int(total[: path[-1] + 1].argmax()))
    return np.array(path[::-1])


def hidden_markov(cosines: np.ndarray) -> np.ndarray:
    """Viterbi, with a state for each dated photo and geometric steps forward."""
    steps = np.arange(cosines.shape[1]) - np.arange(cosines.shape[1])[:, None]
    moves = np.where(steps >= 0, 0.7 ** np.abs(steps), 0) + 1e-4
    moves = np.log(moves / moves.sum(axis=1, keepdims=True))
    best, sources = cosines[0] / 0.07, []
    for row in cosines[1:]:
        sources.append((best[:, None] + moves).argmax(axis=0))
        best = (best[:, None] + moves).max(axis=0) + row / 0.07
    path = [int(best.argmax())]
    for source in sources[::-1]:
        path.append(int(source[path[-1]]))
    return np.array(path[::-1])


def localisation(pairs: list[Pair]) -> None:
    """Each camera of each pair has its times hidden in turn."""
    baselines: dict[str, Callable[[np.ndarray], np.ndarray]] = {
        "Nearest neighbour": lambda cosines: cosines.argmax(axis=1),
        "DTW": dynamic_time_warping,
        "HMM": hidden_markov,
    }
    hits: dict[tuple[str, bool], list[np.ndarray]] = {}
    for pair in pairs:
        a, b = (
            shots_of(t, np.arange(len(t)), t.photos.wall - ahead)
            for t, ahead in ((pair.reference, 0), (pair.other, pair.ahead))
        )
        for dated, own in ((a, b), (b, a)):
            for ordered in (True, False):
                hidden = own if ordered else own.take(np.random.default_rng(0).permutation(len(own)))
                found = {"PhotoSum": localise(hidden.look, np.full(len(hidden), np.inf), dated).match}
                found |= {name: method(hidden.look @ dated.look.T) for name, method in baselines.items()}
                found["Best possible"] = np.abs(hidden.time[:, None] - dated.time).argmin(axis=1)
                for name, match in found.items():
                    hits.setdefault((name, ordered), []).append(np.abs(dated.time[match] - hidden.time) <= HOUR)
    rows = [
        [name, *(f"{np.concatenate(hits[name, ordered]).mean():.1%}" for ordered in (True, False))] for name in found
    ]
    print_table("Placed within 60 minutes", ["Method", "Names in order", "Names shuffled"], rows)


def speed() -> None:
    photos = make_life(5000, years=1).photos
    shots, camera = (
        Shots(photos.instant, photos.look.astype(np.float32), np.full((5000, 3), np.nan)),
        np.arange(5000) % 3,
    )
    began = time.perf_counter()
    for own in (1, 2):
        estimate_offsets(shots.take(camera == own), shots.take(camera < own))
    print(f"\n3 cameras, 5,000 photos: {time.perf_counter() - began:.1f} s")
    random = np.random.default_rng(0)
    for count in (250, 1000):
        hours = np.sort(random.uniform(9, 17, (count, 100)), axis=1).ravel()
        look = random.standard_normal((40, 320), np.float32)[
            (hours * 4).astype(int) - 36
        ] + 0.7 * random.standard_normal((len(hours), 320), np.float32)
        look /= np.linalg.norm(look, axis=1, keepdims=True)
        began = time.perf_counter()
        align_streams(Shots(hours * HOUR, look, np.zeros((len(hours), 3))), np.arange(len(hours)) // 100)
        megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(f"{count:,} streams of 100: {time.perf_counter() - began:.1f} s, {megabytes:.0f} MB at most")


def main() -> None:
    pairs = list(real_pairs())
    for gps in (True, False):
        clocks(pairs, gps=gps)
    localisation(pairs)
    speed()


if __name__ == "__main__":
    main()
