"""The Python API, which the window and the command line both call. See `docs/api.md`."""

from photosum_desktop.api.library import Library
from photosum_desktop.api.recipe import Method, Recipe, Scope
from photosum_desktop.api.review import Review
from photosum_desktop.api.summary import Summary
from photosum_desktop.errors import PhotoSumError
from photosum_desktop.summary.grouping import STOPS, Level
from photosum_desktop.summary.ranking import Weights

__all__ = ["STOPS", "Level", "Library", "Method", "PhotoSumError", "Recipe", "Review", "Scope", "Summary", "Weights"]
