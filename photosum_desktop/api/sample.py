"""A made-up library to try the program on, cut from the photos that scikit-image and scikit-learn ship."""

import io
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cache, partial
from importlib.resources import files
from pathlib import Path
from zoneinfo import ZoneInfo

from PIL import ExifTags, Image, ImageChops, ImageDraw, ImageEnhance, ImageFilter, ImageOps

from photosum_desktop.errors import PhotoSumError
from photosum_desktop.export.disk import write_new
from photosum_desktop.export.jpeg import exif_block

LONG_SIDE_PX = 640  # as wide as the sources are: more would only be slower
CAMERA_CLOCK_ERROR = timedelta(hours=-5, minutes=-17)
SCREENSHOT = "Phone/Screenshot_20240312-081544.png"

NOTICE = """\
This library is made up. Its times, places and cameras are invented, and its pictures are
crops and recolourings of these photos, which come with scikit-image and scikit-learn:

pagoda      danielbuechele, CC BY 2.0, https://www.flickr.com/photos/danielbuechele/6061409035
dahlia      vultilion, CC BY 2.0, https://www.flickr.com/photos/vultilion/6056698931
            (https://creativecommons.org/licenses/by/2.0/)
cat         Stefan van der Walt, CC0
coffee      Rachel Michetti, CC0
cameraman   Lav Varshney, CC0
motorcycle  Middlebury 2014 stereo datasets, Scharstein et al., free to use and publish with credit
rocket      SpaceX, public domain
astronaut   NASA, public domain
galaxies    NASA, public domain
coins       Brooklyn Museum, no known copyright restrictions

The clock of the camera in the Camera folder is wrong on purpose.
"""

# View: source file, and left, top, right and bottom in hundredths of it.
VIEWS = {
    "cat": ("chelsea.png", 0, 0, 100, 100),
    "kitten": ("chelsea.png", 28, 0, 82, 100),
    "whiskers": ("chelsea.png", 22, 22, 88, 100),
    "coffee": ("coffee.png", 0, 0, 100, 100),
    "cup": ("coffee.png", 23, 0, 73, 100),
    "spoon": ("coffee.png", 25, 35, 90, 100),
    "dahlia": ("flower.jpg", 0, 0, 100, 100),
    "bloom": ("flower.jpg", 23, 8, 73, 98),
    "petals": ("flower.jpg", 27, 28, 70, 76),
    "bike": ("motorcycle_left.png", 0, 0, 100, 100),
    "engine": ("motorcycle_right.png", 24, 26, 72, 80),
    "wheel": ("motorcycle_right.png", 50, 12, 92, 96),
    "shelves": ("motorcycle_left.png", 45, 0, 100, 50),
    "chair": ("motorcycle_left.png", 0, 0, 42, 62),
    "palace": ("china.jpg", 0, 0, 100, 100),
    "pagoda": ("china.jpg", 7, 2, 57, 100),
    "roof": ("china.jpg", 8, 3, 56, 55),
    "lake": ("china.jpg", 53, 25, 100, 80),
    "trees": ("china.jpg", 45, 55, 100, 100),
    "balcony": ("china.jpg", 8, 42, 56, 90),
    "pad": ("rocket.jpg", 0, 0, 100, 100),
    "rocket": ("rocket.jpg", 28, 18, 72, 100),
    "lights": ("rocket.jpg", 0, 48, 55, 100),
    "astronaut": ("astronaut.png", 0, 0, 80, 100),
    "shuttle": ("astronaut.png", 62, 0, 100, 56),
    "helmet": ("astronaut.png", 15, 50, 100, 100),
    "stars": ("hubble_deep_field.jpg", 0, 0, 100, 75),
    "galaxy": ("hubble_deep_field.jpg", 55, 42, 100, 80),
    "cameraman": ("camera.png", 0, 5, 100, 80),
    "tripod": ("camera.png", 28, 10, 88, 100),
    "skyline": ("camera.png", 62, 15, 100, 48),
    "coins": ("coins.png", 0, 0, 100, 100),
    "medals": ("coins.png", 45, 3, 100, 52),
}
HUE_TURNS = {"pink": -26, "violet": -62, "yellow": 16, "blue": 150}  # in 256ths of the circle
TINTS = {"gold": (255, 214, 160), "dusk": (200, 170, 225), "mist": (205, 228, 255)}


@dataclass(frozen=True)
class Place:
    zone: str
    lat: float
    lon: float


HOME = Place("Europe/Lisbon", 38.716, -9.142)
SINTRA = Place("Europe/Lisbon", 38.797, -9.391)
EVORA = Place("Europe/Lisbon", 38.571, -7.909)
BEIJING = Place("Asia/Shanghai", 39.916, 116.397)
FLORIDA = Place("America/New_York", 28.405, -80.605)
NAPLES = Place("Europe/Rome", 40.852, 14.251)

# Local start, place and shots. A shot is VIEW, then any of ":LOOK", "*BURST", and "+" when the camera took it as well.
DIARY = [
    ("2023-01-15 10:05", HOME, "cat*3 coffee kitten:gold"),
    ("2023-02-25 15:20", HOME, "bike*2 engine chair wheel:blur shelves wheel"),
    ("2023-04-08 11:10", SINTRA, "dahlia*3 bloom:pink trees petals:yellow dahlia:violet*2 bloom:dark petals"),
    ("2023-04-08 16:40", SINTRA, "cup cameraman*2 trees:gold bloom:yellow"),
    ("2023-05-21 09:30", HOME, "whiskers*2 spoon cat:mono"),
    ("2023-06-13 20:40", HOME, "lights:mist*2 skyline:dusk cameraman:mist petals:gold"),
    ("2023-07-12 09:45", FLORIDA, "coffee astronaut*3 shuttle helmet astronaut:blur tripod"),
    ("2023-07-13 19:50", FLORIDA, "pad:gold*2 rocket*4 lights pad rocket:dark stars"),
    ("2023-07-14 12:15", FLORIDA, "skyline bike:blue*2 bloom:violet spoon:mono cameraman:gold"),
    ("2023-07-15 10:30", FLORIDA, "shuttle:mono helmet:mono rocket:mist*3 pad:dusk trees:mist"),
    ("2023-09-09 19:30", HOME, "cup petals:pink kitten*3 coffee:dusk cat:blur"),
    ("2023-11-18 14:00", HOME, "engine:blue wheel:blue*2 shelves:gold chair:mono"),
    ("2023-12-24 18:10", HOME, "cat:gold*2 bloom cup:gold medals:gold whiskers:dark lights:gold"),
    ("2024-02-10 08:50", HOME, "coffee:mono kitten:mono*2"),
    ("2024-03-23 14:15", SINTRA, "bike:mono*2 trees:mono dahlia*4 engine:pink petals:glare"),
    ("2024-04-19 10:20", BEIJING, "palace*3+ pagoda+ roof+ balcony+ palace:blur lake+ trees+"),
    ("2024-04-19 17:45", BEIJING, "pagoda:gold*2+ lake:gold+ cup+ palace:dusk"),
    ("2024-04-20 09:35", BEIJING, "dahlia:pink*2+ petals:violet+ cameraman+ coins+ bloom:glare tripod:mist+"),
    ("2024-04-20 15:10", BEIJING, "bike:yellow+ engine:yellow+ shelves+ whiskers+"),
    ("2024-04-21 11:25", BEIJING, "roof:mist+ skyline:mist+ shuttle+ helmet+ kitten+ balcony:dusk*2"),
    ("2024-06-15 16:30", HOME, "dahlia:yellow*3 cat spoon petals:blue"),
    ("2024-08-12 22:55", EVORA, "stars*2 galaxy lights:dusk stars:blur tripod:dusk galaxy:blue"),
    ("2024-10-04 10:40", NAPLES, "cup*2 coins:gold medals chair:gold bike:yellow*3 wheel:mono"),
    ("2024-10-05 13:05", NAPLES, "lake:dusk skyline:gold coffee*2 bloom:blue*2 coffee:glare kitten:mist"),
    ("2024-12-31 23:20", HOME, "lights:pink*2 whiskers:gold cup:pink galaxy:gold cat*2"),
]


@dataclass(frozen=True)
class Shot:
    name: str  # relative to the library's folder
    view: str
    look: str
    time: datetime  # as the device's clock had it
    place: Place | None  # None on the camera, which knows neither place nor zone


def _shots() -> Iterator[Shot]:
    chance = random.Random(0)
    camera_counter = 1000
    for start, place, words in DIARY:
        time = datetime.fromisoformat(start)
        for word in words.split():
            subject, _, burst = word.rstrip("+").partition("*")
            view, _, look = subject.partition(":")
            time += timedelta(seconds=chance.randint(150, 1100))
            for _ in range(int(burst or 1)):
                time += timedelta(seconds=chance.randint(1, 2))
                yield Shot(f"Phone/IMG_{time:%Y%m%d_%H%M%S}.jpg", view, look, time, place)
            if word.endswith("+"):
                camera_counter += 1
                on_camera = time + CAMERA_CLOCK_ERROR + timedelta(seconds=chance.randint(-40, 40))
                yield Shot(f"Camera/DSC_{camera_counter}.jpg", view, look, on_camera, None)


@cache
def _source(name: str) -> Image.Image:
    folder = "sklearn.datasets.images" if name in ("china.jpg", "flower.jpg") else "skimage.data"
    with (files(folder) / name).open("rb") as file:
        return Image.open(file).convert("RGB")


def _graded(image: Image.Image, look: str) -> Image.Image:
    if look in HUE_TURNS:
        hue, saturation, value = image.convert("HSV").split()
        # Only reds and oranges turn, as far as they are vivid, so that leaves and shadows keep their colour.
        warm = hue.point(lambda level: 255 if level < 40 or level > 225 else 0).filter(ImageFilter.BoxBlur(1))
        vivid = saturation.point(lambda level: min(255, max(0, (level - 50) * 5)))
        turned = Image.merge("HSV", (hue.point(lambda level: (level + HUE_TURNS[look]) % 256), saturation, value))
        return Image.composite(turned.convert("RGB"), image, ImageChops.multiply(warm, vivid))
    if look in TINTS:
        return ImageChops.multiply(image, Image.new("RGB", image.size, TINTS[look]))
    if look == "mono":
        return ImageOps.autocontrast(image.convert("L")).convert("RGB")
    if look == "blur":
        return image.filter(ImageFilter.BoxBlur((12, 5)))
    if look in ("dark", "glare"):
        return ImageEnhance.Brightness(image).enhance(0.12 if look == "dark" else 5)
    return image


def _photo(shot: Shot) -> bytes:
    chance = random.Random(shot.name)
    name, *edges = VIEWS[shot.view]
    source = _source(name)
    left, top, right, bottom = (edge * side / 100 for edge, side in zip(edges, source.size * 2, strict=True))
    image = _graded(source.crop((left, top, right, bottom)), shot.look)
    landscape = image.width > image.height
    short_side = LONG_SIDE_PX * 3 // 4 if shot.place else LONG_SIDE_PX * 2 // 3
    size = (LONG_SIDE_PX, short_side) if landscape else (short_side, LONG_SIDE_PX)
    # No hand frames two shots alike.
    drift = (chance.uniform(0.3, 0.7), chance.uniform(0.1, 0.5))
    image = ImageOps.fit(image, size, Image.Resampling.BICUBIC, bleed=chance.uniform(0, 0.04), centering=drift)
    tags = {ExifTags.Base.ImageDescription: "Made-up sample photo", ExifTags.Base.Make: "Sample"}
    if shot.place:
        offset = ZoneInfo(shot.place.zone).utcoffset(shot.time)
        spot = (shot.place.lat + chance.gauss(0, 0.0005), shot.place.lon + chance.gauss(0, 0.0005))
        exif = exif_block(shot.time, offset, spot, {**tags, ExifTags.Base.Model: "Phone"})
    else:
        exif = exif_block(shot.time, None, None, {**tags, ExifTags.Base.Model: "Camera"})
    return _encoded(image, "JPEG", quality=88, exif=exif)


def _screenshot() -> bytes:
    image = Image.new("RGB", (390, 844), "white")
    draw = ImageDraw.Draw(image)
    draw.rectangle((0, 0, 390, 110), "#2f6fed")
    draw.text((24, 52), "Packing list", "white", font_size=30)
    for row, thing in enumerate(["Passports", "Charger", "Camera", "Set its clock!", "Cat sitter", "Tickets"]):
        top = 146 + 64 * row
        draw.rounded_rectangle((24, top, 48, top + 24), 5, outline="gray", width=2)
        draw.text((66, top), thing, "black", font_size=22)
    return _encoded(image, "PNG")


def _encoded(image: Image.Image, kind: str, **settings: object) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, kind, **settings)
    return buffer.getvalue()


def write_sample(folder: Path) -> Path:
    """Write whichever of the sample's files are not in `folder` yet, and return its absolute path."""
    folder = folder.absolute()
    makers: dict[str, Callable[[], bytes]] = {"About this sample.txt": NOTICE.encode, SCREENSHOT: _screenshot}
    makers |= {shot.name: partial(_photo, shot) for shot in _shots()}
    for name, make in makers.items():
        path = folder / name
        try:
            if not (path.is_symlink() or path.exists()):
                path.parent.mkdir(parents=True, exist_ok=True)
                write_new(path, make())
        except OSError as error:
            raise PhotoSumError(f"The sample library cannot be written to {folder}: {error.strerror}.") from error
    return folder
