"""Working on a summary: the program proposes, and the user decides."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from photosum_desktop.api.library import Folders, Library
from photosum_desktop.api.recipe import Recipe
from photosum_desktop.api.search import rows_in
from photosum_desktop.api.story import Story, Whole
from photosum_desktop.api.summary import Summary, place_titles
from photosum_desktop.errors import PhotoSumError
from photosum_desktop.library.clocks import CLOCK, OWNER, TIME
from photosum_desktop.library.timeline import Timeline
from photosum_desktop.summary.taste import Taste, learn_taste

# Kinds of choices. Marks are of kind `mark:NAME`; those made outside any saved summary have no name.
CUT, TITLE, COVER, SUMMARY, KEPT, VOTE, MARK = "cut", "title", "cover", "summary", "kept", "vote", "mark:"
PIN, REJECT = "pin", "reject"

type _Changes = dict[tuple[str, str], Any]


class Review:
    """Use it from one thread. Edits take the `Summary` that the user was looking at, and rows or events of that."""

    def __init__(self, library: Library, folders: Folders | None = None, recipe: Recipe | None = None) -> None:
        self.library, self.name = library, ""
        self._choices = library.choices
        self._roots = None if folders is None else library.roots(folders)
        self.recipe = recipe or Recipe()
        if self._roots and not self.recipe.scope.folders:
            self.adjust(scope=replace(self.recipe.scope, folders=tuple(self._roots)))
        self._whole: Whole | None = None
        self._memos: dict[str, tuple[tuple[object, ...], Any]] = {}

    def load(self) -> Whole:
        """The photos as they are now, for `reload`. Any thread may call this."""
        self._choices.refresh()
        clocks = self._clocks()
        return Whole(self.library.timeline(self._roots), clocks)

    def reload(self, loaded: Whole | None = None) -> None:
        """Take in new photos and analyses."""
        self._whole, self._memos = loaded or self.load(), {}

    def _clocks(self) -> object:
        return [self._choices.of(kind) for kind in (OWNER, CLOCK, TIME)]

    def adjust(self, **controls: Any) -> None:
        """Change fields of the `Recipe`."""
        self.recipe = replace(self.recipe, **controls)

    def events(self) -> Summary:
        """The events alone, which take no ranking."""
        recipe, story, of = self.recipe, self.story(), self._choices.of
        corrections = self._memo("corrections", (story, of(CUT)), lambda: story.corrections(of(CUT)))
        if recipe.events:
            starts = story.grouping.cut_count(recipe.events, corrections)
        else:
            starts = story.grouping.cut_scaled(recipe.granularity, recipe.scale, corrections)
        marks = of(MARK + self.name)
        pinned, rejected = (_rows(story, [i for i, mark in marks.items() if mark == kind]) for kind in (PIN, REJECT))
        return Summary(
            *(story, recipe, self.name, starts, np.empty(0, np.intp), pinned, rejected, _rows(story, of(COVER))),
            names=place_titles(story, starts, _granularity(story, recipe, starts), of(TITLE)),
            is_reviewed=_kept_key(self.name, recipe) in of(KEPT),
            taste=self._memo("taste", (story.whole, of(VOTE)), lambda: _taste(story.whole.timeline, of(VOTE))),
        )

    def summary(self) -> Summary:
        events = self.events()
        kept = _rows(events.story, self._choices.of(KEPT).get(_kept_key(self.name, self.recipe), ()))
        return replace(events, key_rows=_propose(events, kept, events.rejected))

    def story(self) -> Story:
        """The photos of the scope."""
        if not self._whole or self._whole.clocks != self._clocks():
            self.reload()
        whole, scope, method, titles = self._whole, self.recipe.scope, self.recipe.method, self._choices.of(TITLE)
        assert whole
        inputs = whole, scope, method, titles if scope.text else None
        return self._memo("story", inputs, lambda: Story(whole, rows_in(whole.timeline, scope, titles), method))

    def _memo(self, name: str, inputs: tuple[object, ...], make: Any) -> Any:
        if name not in self._memos or self._memos[name][0] != inputs:
            self._memos[name] = inputs, make()
        return self._memos[name][1]

    def pin(self, seen: Summary, rows: Iterable[int]) -> None:
        self._choices.edit("Pin", self._marking(seen, rows, PIN) | self._keeping(seen, seen.key_rows))

    def reject(self, seen: Summary, rows: Iterable[int]) -> None:
        """Each rejected key photo is replaced in its own slot, and nothing else moves."""
        changes = self._marking(seen, rows, REJECT)
        gone = _rows(seen.story, [key for kind, key in changes if kind == VOTE])
        slots = np.isin(seen.story.photos.identity[seen.key_rows], seen.story.photos.identity[gone])
        unpinned = replace(seen, pinned=np.setdiff1d(seen.pinned, gone))
        proposal = _propose(unpinned, seen.key_rows[~slots], np.concatenate((seen.rejected, gone)))
        fresh = iter(proposal[~np.isin(proposal, seen.key_rows)].tolist())
        kept = [next(fresh, -1) if vacant else row for row, vacant in zip(seen.key_rows, slots, strict=True)]
        self._choices.edit("Reject", changes | self._keeping(seen, [row for row in kept if row >= 0]))

    def clear(self, seen: Summary, rows: Iterable[int]) -> None:
        self._choices.edit("Clear Mark", self._marking(seen, rows, None))

    def swap(self, seen: Summary, row: int, other: int) -> None:
        """Put `other` in the slot of the key photo `row`."""
        if row not in seen.key_rows or other in seen.key_rows:
            raise PhotoSumError("A swap takes a key photo out, and puts in a photo that is not yet one.")
        changes = self._marking(seen, [row], None) | self._marking(seen, [other], PIN if row in seen.pinned else None)
        changes |= {(VOTE, _identity(seen, row)): False, (VOTE, _identity(seen, other)): True}
        self._choices.edit("Swap", changes | self._keeping(seen, np.where(seen.key_rows == row, other, seen.key_rows)))

    def propose_again(self) -> None:
        """Let the ranking choose afresh. Pins and rejections stay."""
        self._choices.edit("Propose Again", {(KEPT, _kept_key(self.name, self.recipe)): None})

    def set_cover(self, seen: Summary, row: int) -> None:
        start, stop = seen.span(seen.event_of(row))
        changes: _Changes = {(COVER, _identity(seen, old)): None for old in seen.covers if start <= old < stop}
        changes |= {(COVER, _identity(seen, row)): True} | self._marking(seen, [row], PIN)
        self._choices.edit("Set Cover", changes | self._keeping(seen, seen.key_rows))

    def split(self, seen: Summary, row: int) -> None:
        """Start a new event at `row`."""
        if row in seen.starts:
            raise PhotoSumError("An event already starts at this photo.")
        self._choices.edit("Split Event", _cutting(seen, row, split=True))

    def merge(self, seen: Summary, events: Iterable[int]) -> None:
        """Join each of `events` to the one before it."""
        rows = [int(seen.starts[event]) for event in events if event > 0]
        if not rows:
            raise PhotoSumError("There is no earlier event to merge this one with.")
        self._choices.edit("Merge Events", {k: v for row in rows for k, v in _cutting(seen, row, split=False).items()})

    def rename(self, seen: Summary, event: int, text: str) -> None:
        """An empty text brings the automatic title back."""
        start, stop = seen.span(event)
        granularity = _granularity(seen.story, seen.recipe, seen.starts)
        changes: _Changes = {
            (TITLE, key): None
            for key, title in self._choices.of(TITLE).items()
            if title["text"] == seen.names.get(event)
            and event in place_titles(seen.story, seen.starts, granularity, {key: title})
        }
        if text.strip():
            first, last = _identity(seen, start), _identity(seen, stop - 1)
            title = {"text": text.strip(), "first": first, "last": last, "granularity": granularity}
            changes[TITLE, f"{first} {granularity}"] = title
        self._choices.edit("Rename Event", changes)

    @property
    def saved(self) -> list[str]:
        return sorted(self._choices.of(SUMMARY), key=str.casefold)

    def save(self, seen: Summary, name: str) -> None:
        """Keep what is on screen under a name, with its scope, controls and marks, and go on working in it."""
        if not (name := name.strip()):
            raise PhotoSumError("A summary needs a name.")
        if name != seen.name and name in self.saved:
            raise PhotoSumError(f"There is already a summary named “{name}”.")
        changes: _Changes = {(MARK + name, key): mark for key, mark in self._choices.of(MARK + seen.name).items()}
        changes |= self._keeping(replace(seen, name=name), seen.key_rows) | {(SUMMARY, name): seen.recipe.to_json()}
        self._choices.edit("Save Summary", changes)
        self.name, self.recipe = name, seen.recipe

    def store_controls(self, seen: Summary) -> None:
        """Bring a saved summary up to date with its controls, and with the photos that they added."""
        if seen.name in self._choices.of(SUMMARY):
            kept = self._choices.of(KEPT).get(key := _kept_key(seen.name, seen.recipe), [])
            shown = [_identity(seen, row) for row in seen.key_rows]
            self._choices.remember(
                {(SUMMARY, seen.name): seen.recipe.to_json(), (KEPT, key): [*dict.fromkeys(kept + shown)]}
            )

    def open(self, name: str) -> None:
        self.recipe, self.name = self.recipe_of(name), name

    def recipe_of(self, name: str) -> Recipe:
        if name not in self.saved:
            known = f"There are: {', '.join(self.saved)}." if self.saved else "None has been saved yet."
            raise PhotoSumError(f"There is no summary named “{name}”. {known}")
        return Recipe.from_json(self._choices.of(SUMMARY)[name])

    def delete(self, name: str) -> None:
        changes: _Changes = {(MARK + name, key): None for key in self._choices.of(MARK + name)}
        self._choices.edit(
            "Delete Summary", changes | {(SUMMARY, name): None, (KEPT, _kept_key(name, self.recipe)): None}
        )
        self.name = "" if self.name == name else self.name

    def _marking(self, seen: Summary, rows: Iterable[int], mark: str | None) -> _Changes:
        changes: _Changes = {}
        for key in (_identity(seen, row) for row in rows):
            changes |= {(MARK + seen.name, key): mark, (VOTE, key): mark and mark == PIN}
            if mark != PIN and key in self._choices.of(COVER):
                changes[COVER, key] = None
        return changes

    def _keeping(self, seen: Summary, rows: Iterable[int]) -> _Changes:
        """Store these as the summary's photos. Stored ones beyond its number or out of reach stay behind them."""
        key, shown = _kept_key(seen.name, seen.recipe), {_identity(seen, row) for row in seen.key_rows}
        unseen = [identity for identity in self._choices.of(KEPT).get(key, ()) if identity not in shown]
        return {(KEPT, key): list(dict.fromkeys([*(_identity(seen, row) for row in rows), *unseen]))}


def _identity(seen: Summary, row: int) -> str:
    return str(seen.story.photos.identity[row])


def _rows(story: Story, identities: Iterable[str]) -> np.ndarray:
    rows = story.timeline.rows_of(identities)
    return rows[rows >= 0]


def _kept_key(name: str, recipe: Recipe) -> str:
    return f"summary {name}" if name else json.dumps(recipe.to_json()["scope"])


def _granularity(story: Story, recipe: Recipe, starts: np.ndarray) -> float:
    return story.grouping.granularity_of(len(starts)) if recipe.events or recipe.scale != 1 else recipe.granularity


def _cutting(seen: Summary, row: int, *, split: bool) -> _Changes:
    granularity = _granularity(seen.story, seen.recipe, seen.starts)
    before, after = _identity(seen, row - 1), _identity(seen, row)
    return {
        (CUT, f"{after} {granularity}"): {"before": before, "after": after, "split": split, "granularity": granularity}
    }


def _taste(timeline: Timeline, votes: Mapping[str, bool]) -> Taste | None:
    rows, liked = timeline.rows_of(votes), np.array(list(votes.values()), bool)
    is_present = rows >= 0
    rows, liked = rows[is_present], liked[is_present]
    return learn_taste(timeline.photos, rows[liked], rows[~liked])


def _propose(seen: Summary, kept: np.ndarray, rejected: np.ndarray) -> np.ndarray:
    recipe = seen.recipe
    return seen.story.selector.propose(
        seen.starts,
        recipe.count,
        weights=recipe.weights,
        spread=recipe.spread,
        pinned=seen.pinned,
        rejected=rejected,
        kept=kept,
        taste=seen.taste,
    )
