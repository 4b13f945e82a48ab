"""Files that ship with the program."""

from importlib.resources import files
from pathlib import Path
from typing import Literal


def bundled(folder: Literal["models", "resources"], name: str) -> Path:
    return Path(str(files(f"photosum_desktop.{folder}") / name))
