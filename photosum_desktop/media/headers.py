"""What a file's headers and sidecars say about it, without decoding its pixels."""

import os
import re
from contextlib import suppress

from PIL.ExifTags import Base

from photosum_desktop.media.capture import capture_time
from photosum_desktop.media.containers import Container, Kind, read_container, reader
from photosum_desktop.media.coordinates import Place, exif_place, gps_time
from photosum_desktop.media.dates import Moment, date_in_name
from photosum_desktop.media.facts import Facts, Found, Unreadable, cause_of, reading
from photosum_desktop.media.fingerprint import fingerprint
from photosum_desktop.media.limits import check_pixels
from photosum_desktop.media.names import extension
from photosum_desktop.media.sidecars import Notes, parse_xmp, read_sidecar
from photosum_desktop.media.tiff import Directory
from photosum_desktop.media.zones import offset_at, zone_between

_SCREENSHOT = re.compile(
    r"screen[ _-]?(shot|capture)|bildschirmfoto|capture d.{1,2}[eé].?cran|captura de (pantalla|tela|ecr)"
    r"|schermafbeelding"
    r"|schermata|снимок экрана|スクリーンショット|截屏|屏幕截图|스크린샷",
    re.IGNORECASE,
)
# Sizes that no camera writes.
_PHONE_SCREENS = frozenset(
    {(640, 1136), (750, 1334), (828, 1792), (1125, 2436), (1170, 2532), (1179, 2556), (1206, 2622), (1242, 2208)}
    | {(1242, 2688), (1284, 2778), (1290, 2796), (1320, 2868), (1080, 2340), (1080, 2400), (1440, 3120), (1440, 3200)}
)
_XMP_OF_USE = re.compile(rb"Date(TimeOriginal|Created)|CreateDate|GPSL|Rating|:pick|Screenshot")
_COMPANY = re.compile(r"[ ,]+(corporation|corp|company|co|imaging|optical|inc|ltd|electronics)\b.*", re.IGNORECASE)
_NOTHING = Notes()


def read_facts(found: Found) -> Facts:
    """Raises `Unreadable`."""
    name = os.path.basename(found.path)
    with reading(), open(found.path, "rb") as file:
        container, clip = read_container(file, name), None
        exif, (width, height) = container.exif, container.size
        if container.kind is Kind.VIDEO:
            from photosum_desktop.media.video import read_clip  # FFmpeg is slow to load

            clip = read_clip(file)
            width, height = clip.size
        check_pixels(width, height)

        inside = _NOTHING
        if _XMP_OF_USE.search(container.xmp):
            with suppress(Unreadable):  # bad tags must not hide good pixels
                inside = parse_xmp(container.xmp.strip(b"\0 \r\n"))
        sidecar, takeout, warning = _read_sidecars(found.sidecars)
        modified = os.fstat(file.fileno()).st_mtime
        moment, source, precision = capture_time(name, modified, exif, clip, sidecar, inside, takeout)
        place = sidecar.place or (clip.place if clip else exif_place(exif.gps)) or inside.place or takeout.place
        make, model = (clip.make, clip.model) if clip else (exif.main.text(Base.Make), exif.main.text(Base.Model))
        turned, duration = container.orientation >= 5, clip.duration if clip else 0.0
        return Facts(
            identity=fingerprint(reader(file), container),
            orientation=container.orientation,
            is_video=bool(clip),
            is_raw=container.kind is Kind.RAW,
            width=height if turned else width,
            height=width if turned else height,
            time=moment.time,
            time_is_utc=moment.is_utc,
            time_source=source,
            precision=precision,
            stated_offset=moment.offset,
            estimated_offset=None if moment.offset is not None else _own_zone(moment, place, name, duration),
            gps_time=gps_time(exif.gps),
            lat=place[0] if place else None,
            lon=place[1] if place else None,
            camera=_camera_name(make, model),
            serial=exif.photo.text(Base.BodySerialNumber) or exif.main.text(Base.CameraSerialNumber),
            exposure=_exposure(exif.photo),
            duration=duration,
            rating=next((notes.rating for notes in (sidecar, inside) if notes.rating is not None), 0),
            is_screenshot=not model and (inside.is_screenshot or _is_screenshot(name, container)),
            content_id=clip.content_id if clip else exif.content_id,
            warning=warning,
        )


def _is_screenshot(name: str, container: Container) -> bool:
    return (
        bool(_SCREENSHOT.search(name))
        or b"Screenshot" in container.exif.photo.data(Base.UserComment)
        or (extension(name) == "png" and (min(container.size), max(container.size)) in _PHONE_SCREENS)
    )


def _read_sidecars(paths: tuple[str, ...]) -> tuple[Notes, Notes, str]:
    notes, problems = {"xmp": _NOTHING, "json": _NOTHING}, []
    for path in paths:
        if (kind := extension(path)) in notes:
            try:
                notes[kind] = read_sidecar(path)
            except (Unreadable, OSError) as error:
                problems.append(f"its {kind.upper()} sidecar was not read: {cause_of(error)}")
    return notes["xmp"], notes["json"], "; ".join(problems)


def _own_zone(moment: Moment, place: Place | None, name: str, duration: float) -> int | None:
    """The zone at the file's place, or the one between its UTC header and the local time in its name."""
    if place:
        return offset_at(*place, moment.time, moment.is_utc)
    if moment.is_utc and (named := date_in_name(name)) and not (named.is_utc or named.is_day):
        zones = (zone_between(named.time + lag, moment.time, tolerance_s=10) for lag in (0, duration))
        return next((zone for zone in zones if zone is not None), None)
    return None


def _camera_name(make: str, model: str) -> str:
    make = _COMPANY.sub("", make)
    repeats = make and make.split()[-1].lower() in model.lower()
    return " ".join((model if repeats else f"{make} {model}").split())[:80]


def _exposure(photo: Directory) -> str:
    focal = photo.number(Base.FocalLengthIn35mmFilm) or photo.number(Base.FocalLength)
    aperture, time, iso = map(photo.number, (Base.FNumber, Base.ExposureTime, Base.ISOSpeedRatings))
    parts = (
        focal and f"{focal:.3g} mm",
        aperture and f"f/{aperture:.2g}",
        time and (f"1/{1 / time:.0f} s" if time < 0.4 else f"{time:.2g} s"),
        iso and f"ISO {iso:.0f}",
    )
    return " · ".join(str(part) for part in parts if part)
