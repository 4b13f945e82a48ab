"""Which camera took each photo, and what the user has said about cameras and times."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from photosum_desktop.library.catalog import Folder, is_within

OWNER, CLOCK, TIME = "owner", "clock", "time"  # kinds of choices

_PHONE = re.compile(
    r"\b(apple|iphone|ipad|pixel|nexus|galaxy|sm-[a-z]|gt-[a-z]|oneplus|xiaomi|redmi|poco|huawei|honor|motorola|moto|lge"
    r"|htc|nokia|hmd|oppo|vivo|realme|xperia|xq-|fairphone|nothing|phone)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Camera:
    key: str  # the same in a rebuilt catalog
    name: str  # for the user alone: it may hold a directory name, serial digits and an owner
    model: str  # empty where a folder stands for the camera
    is_phone: bool  # and so sets its own clock


def assign_cameras(
    facts: np.ndarray, models: Mapping[int, tuple[str, str]], folders: Mapping[int, Folder], owners: Mapping[str, str]
) -> tuple[np.ndarray, list[Camera]]:
    """Each row's number among the cameras: make, model and serial number, split by owner, or else the folder."""
    pair_keys = facts["camera"].astype(np.int64) << 32 | facts["folder"]
    pairs, pair_of_row = np.unique(pair_keys, return_inverse=True)
    owned = sorted(owners, key=len, reverse=True)
    found: dict[str, Camera] = {}
    keys = []
    for pair in pairs.tolist():
        (model, serial), folder = models[pair >> 32], folders[pair & 0xFFFF_FFFF].path
        owner = next((owners[path] for path in owned if is_within(folder, [path])), "")
        key = "\n".join([model, serial] if model else ["", folder]) + (f"\n{owner}" if owner else "")
        if key not in found:
            twins = serial and sum(other == model for other, _ in models.values()) > 1
            name = (f"{model} #{serial[-4:]}" if twins else model) or f"Unknown, in {os.path.basename(folder)}"
            found[key] = Camera(key, f"{name} ({owner})" if owner else name, model, bool(_PHONE.search(model)))
        keys.append(key)
    number = {key: at for at, key in enumerate(sorted(found))}
    return np.array([number[key] for key in keys], np.int32)[pair_of_row], [found[key] for key in number]


def get_shareable_names(cameras: Sequence[Camera]) -> list[str]:
    """Return a distinct label for each of `cameras`, made of its model and a sequence number alone."""
    models = [camera.model or "Unknown camera" for camera in cameras]
    return [
        f"{model} ({models[: index + 1].count(model)})" if models.count(model) > 1 else model
        for index, model in enumerate(models)
    ]


def clock_shifts(
    time: np.ndarray, camera: np.ndarray, cameras: Sequence[Camera], corrections: Mapping[str, Any]
) -> np.ndarray:
    """Seconds to add to each row. A correction holds for one camera over a span of its own times; later ones win."""
    shifts = np.zeros(len(time))
    for fix in corrections.values():
        # A correction made before a folder got its owner goes on holding for it.
        numbers = [at for at, other in enumerate(cameras) if f"{other.key}\n".startswith(f"{fix['camera']}\n")]
        shifts[np.isin(camera, numbers) & (time >= fix["first"]) & (time <= fix["last"])] = fix["seconds"]
    return shifts
