"""How the window was left, kept with the library's choices."""

from dataclasses import asdict, dataclass, field
from typing import Any

from photosum_desktop.api import Library, Recipe
from photosum_desktop.gui.grid import DEFAULT_ZOOM

_KIND, _KEY = "window", "state"


@dataclass(frozen=True)
class Memory:
    recipe: dict[str, Any]
    summary: str = ""  # the name of the saved one that was open
    shows_all: bool = False
    zoom: int = DEFAULT_ZOOM
    top_photo: int | None = None  # its identity
    geometry: str = ""  # Qt's own, in base 64
    widths: list[int] = field(default_factory=lambda: [245, 765, 270])
    hides_inspector: bool = False

    @staticmethod
    def of(library: Library, first_recipe: Recipe) -> Memory:
        return Memory(**library.choices.of(_KIND).get(_KEY, {"recipe": first_recipe.to_json()}))

    def keep(self, library: Library) -> None:
        library.choices.remember({(_KIND, _KEY): asdict(self)})
