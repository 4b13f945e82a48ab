"""Which of a folder's sidecars belong to a photo, by name alone. Every name here is folded."""

import re
from collections.abc import Callable, Container

_TAKEOUT_LENGTH = 46  # characters that Google keeps before ".json"
_ALBUM = "metadata.json"
_NUMBERED = re.compile(r"(.*)(\(\d+\))", re.DOTALL)
# Google translates "edited" and may cut it short, so any word counts. A photo's own JSON always comes first.
_EDITED = re.compile(r"(.+)-[^\W\d_]+(?: [^\W\d_]+)?(\(\d+\))?", re.DOTALL)


def _xmp(name: str, stem: str, present: Container[str]) -> str | None:
    if (sidecar := name + ".xmp") in present or (sidecar := stem + ".xmp") in present:
        return sidecar
    return None


def _aae(name: str, stem: str, present: Container[str]) -> str | None:
    # Apple calls the edit list of an untouched original IMG_O0001.AAE.
    if (sidecar := stem + ".aae") in present or (sidecar := stem.replace("_", "_o", 1) + ".aae") in present:
        return sidecar
    return None


def _takeout(name: str, stem: str, present: Container[str]) -> str | None:
    if sidecar := _takeout_titled(name, stem, ".json", present):
        return sidecar
    suffix = name[len(stem) :]
    if (numbered := _NUMBERED.fullmatch(stem)) and (
        sidecar := _takeout_titled(numbered[1] + suffix, numbered[1], numbered[2] + ".json", present)
    ):
        return sidecar
    if edited := _EDITED.fullmatch(stem):
        original = edited[1] + (edited[2] or "")
        return _takeout(original + suffix, original, present)
    return None


def _takeout_titled(name: str, stem: str, ending: str, present: Container[str]) -> str | None:
    for title in (name + ".supplemental-metadata", name, stem + ".supplemental-metadata", stem):
        if (sidecar := title[:_TAKEOUT_LENGTH] + ending) in present and sidecar != _ALBUM:
            return sidecar
    return None


# A sidecar's extension -> its name, given the photo's name and stem and the sidecars of that kind in the folder.
FINDERS: dict[str, Callable[[str, str, Container[str]], str | None]] = {"xmp": _xmp, "json": _takeout, "aae": _aae}
