"""What a summary is asked to be: which photos, how finely grouped, how many."""

from dataclasses import asdict, dataclass, field
from enum import StrEnum
from typing import Any

from photosum_desktop.summary.grouping import STOPS, Level
from photosum_desktop.summary.ranking import Weights
from photosum_desktop.summary.selection import DEFAULT_SPREAD


class Method(StrEnum):
    AUTO = "auto"
    MIXTURE = "mixture"


@dataclass(frozen=True)
class Scope:
    """Which photos. Every field that is set must hold."""

    start: float | None = None  # wall-clock seconds since 1970
    stop: float | None = None  # not included
    folders: tuple[str, ...] = ()
    camera: str | None = None  # a `Camera.key`
    text: str = ""  # words to find in places, titles, dates and file names
    like: int | None = None  # the identity of a photo to resemble
    only: tuple[int, ...] = ()  # identities
    clutter: bool = False
    undated: bool = False


@dataclass(frozen=True)
class Recipe:
    scope: Scope = field(default_factory=Scope)
    count: int = 100  # of key photos
    granularity: float = STOPS[Level.EVENTS]  # 0 to 1
    scale: float = 1.0  # times as many events as at that granularity
    events: int | None = None  # an exact number of events, in place of both
    method: Method = Method.AUTO
    weights: Weights = field(default_factory=Weights)
    spread: float = DEFAULT_SPREAD  # 0: by the events' sizes; 1: evenly, as in the paper

    def to_json(self) -> dict[str, Any]:
        fields = asdict(self)
        return fields | {"scope": {k: list(v) if isinstance(v, tuple) else v for k, v in fields["scope"].items()}}

    @staticmethod
    def from_json(fields: dict[str, Any]) -> Recipe:
        scope: dict[str, Any] = {k: tuple(v) if isinstance(v, list) else v for k, v in fields["scope"].items()}
        parts: dict[str, Any] = {
            "scope": Scope(**scope),
            "weights": Weights(**fields["weights"]),
            "method": Method(fields["method"]),
        }
        return Recipe(**fields | parts)
