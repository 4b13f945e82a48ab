"""Made-up photos of receipts, pages and phone screens, to teach the document head what they look like."""

import random

from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageFont


def _word(chance: random.Random) -> str:
    return "".join(chance.choices("eeettaaooiinnsshrdlcumwfgypbvk", k=chance.randint(2, 9)))


def _sheet(chance: random.Random, is_receipt: bool, is_screen: bool) -> Image.Image:
    width, height = (chance.randint(260, 420), chance.randint(560, 900)) if is_receipt else (620, 860)
    paper, ink = chance.randint(205, 255), chance.randint(0, 90)
    if is_screen and chance.random() < 0.3:
        paper, ink = 255 - paper, 255 - ink
    sheet = Image.new("RGB", (width, height), (paper, paper, max(paper - chance.randint(0, 20), 0)))
    draw, size = ImageDraw.Draw(sheet), chance.randint(11, 26)
    font, margin, y = ImageFont.load_default(size), chance.randint(15, 55), chance.randint(20, 70)
    ruled, colour = chance.random() < 0.25, (ink, ink, ink)
    while y < height - 2 * size:
        if chance.random() < 0.12:
            y += size
        elif is_screen and chance.random() < 0.2:
            fill = tuple(chance.randint(90, 250) for _ in range(3))
            draw.rounded_rectangle((margin, y, chance.randint(width // 2, width - margin), y + 2 * size), 9, fill)
        words = " ".join(_word(chance) for _ in range(chance.randint(1, 2) if is_receipt else 20))
        while draw.textlength(words, font) > width - 2 * margin:
            words = words[:-4]
        draw.text((margin, y), words.upper() if is_receipt else words, colour, font)
        if is_receipt:
            draw.text((width - margin, y), f"{chance.random() * 40:.2f}", colour, font, anchor="ra")
        if ruled:
            draw.line((margin, y - 3, width - margin, y - 3), colour)
        y += int(size * chance.uniform(1.25, 1.7))
    return sheet


def made_up_document(seed: int, surface: Image.Image, long_side: int) -> Image.Image:
    """A sheet lying on a patch of `surface`, or filling the frame."""
    chance = random.Random(seed)
    is_screen = chance.random() < 0.15
    sheet = _sheet(chance, not is_screen and chance.random() < 0.5, is_screen)
    if is_screen or chance.random() < 0.15:
        scene = sheet
    else:
        size = (960, 720) if chance.random() < 0.3 else (720, 960)
        left, top, side = chance.randint(0, 120), chance.randint(0, 120), chance.choice([1, 8, 30, 80])
        scene = surface.crop((left, top, left + side, top + side)).resize(size)
        angle = chance.gauss(0, 6) + 90 * (size[0] > size[1] and chance.random() < 0.5)
        laid = sheet.convert("RGBA").rotate(angle, Image.Resampling.BICUBIC, expand=True)
        scale = chance.uniform(0.8, 1.4) * size[1] / laid.height
        laid = laid.resize((int(laid.width * scale * chance.uniform(0.85, 1.15)), int(laid.height * scale)))
        scene.paste(laid, ((size[0] - laid.width) // 2 + chance.randint(-60, 60), (size[1] - laid.height) // 2), laid)
        light = Image.frombytes("L", (3, 3), bytes(chance.randint(165, 255) for _ in range(9))).resize(size)
        scene = ImageChops.multiply(scene, light.convert("RGB")).filter(ImageFilter.GaussianBlur(chance.random() * 1.3))
    scene.thumbnail((long_side, long_side))
    return scene
