"""Pages that work offline: one HTML file each, with its pictures inside it."""

import base64
import io

from jinja2 import Environment
from PIL import Image

from photosum_desktop.bundled import bundled

JPEG_QUALITY = 88


def jpeg_bytes(image: Image.Image, exif: bytes = b"") -> bytes:
    image.save(buffer := io.BytesIO(), "JPEG", quality=JPEG_QUALITY, exif=exif, optimize=True)
    return buffer.getvalue()


def inline(jpeg: bytes) -> str:
    return f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"


def render(template: str, **values: object) -> bytes:
    """Every value is escaped."""
    environment = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    style, page = (bundled("resources", name).read_text("utf-8") for name in ("page.css", template))
    return environment.from_string(page).render(style=style, **values).encode("utf-8", "replace")
