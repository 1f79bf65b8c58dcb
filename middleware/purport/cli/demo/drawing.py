"""Draws the sample shop's pictures: as PNG where purport can search by pictures, and otherwise as SVG."""

import io
import re
import tomllib
from base64 import b64encode
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from purport import vision

ART = tomllib.loads(files(__package__).joinpath("drawings.toml").read_text(encoding="utf-8"))
WIDTH, HEIGHT = 200, 160
_PIXELS = 2  # for each unit of a drawing
_SMOOTHING = 3  # Pillow draws hard edges, so it draws this much larger and shrinks the result
_TONES = {"main": (0, 0.0), "dark": (0, 0.22), "light": (255, 0.3)}  # the grey that is mixed in, and its share


class Shape(NamedTuple):
    kind: str
    numbers: list[int]
    colour: str


def picture_of(title: str) -> str:
    """A `data:` URL."""
    return _drawn(_first_named(ART["drawings"], title) or "", _first_named(ART["paints"], title) or ART["usual"])


def _first_named(table: dict[str, str], title: str) -> str | None:
    return next((value for words, value in table.items() if re.search(rf"\b(?:{words})\b", title.lower())), None)


@cache
def _drawn(drawing: str, paint: str) -> str:
    shapes = [Shape("box", [0, 0, WIDTH, HEIGHT, 0], ART["paper"])]
    for kind, *numbers, colour in map(str.split, drawing.splitlines()):
        shapes.append(Shape(kind, list(map(int, numbers)), _colour(colour, paint)))
    format, data = ("png", _png(shapes)) if vision.is_installed() else ("svg+xml", _svg(shapes))
    return f"data:image/{format};base64,{b64encode(data).decode()}"


def _colour(name: str, paint: str) -> str:
    if name not in _TONES:
        return str(ART.get(name, name))
    grey, share = _TONES[name]
    return "#" + bytes(round(level + share * (grey - level)) for level in bytes.fromhex(paint[1:])).hex()


def _svg(shapes: list[Shape]) -> bytes:
    def element(shape: Shape) -> str:
        if shape.kind == "path":
            return f'<polygon points="{" ".join(map(str, shape.numbers))}" fill="{shape.colour}"/>'
        x, y, width, height, *radius = shape.numbers
        rx, ry = radius * 2 or (width, height)
        return f'<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="{rx}" ry="{ry}" fill="{shape.colour}"/>'

    elements = "".join(map(element, shapes))
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}">{elements}</svg>'.encode()


def _png(shapes: list[Shape]) -> bytes:
    from PIL import Image, ImageDraw

    scale = _PIXELS * _SMOOTHING
    image = Image.new("RGB", (WIDTH * scale, HEIGHT * scale))
    pen = ImageDraw.Draw(image)
    for kind, numbers, colour in shapes:
        x, y, width, height, *rest = scaled = [number * scale for number in numbers]
        if kind == "path":
            pen.polygon(scaled, colour)
        elif kind == "oval":
            pen.ellipse((x, y, x + width, y + height), colour)
        else:
            pen.rounded_rectangle((x, y, x + width, y + height), rest[0], colour)
    file = io.BytesIO()
    image.reduce(_SMOOTHING).save(file, "PNG")
    return file.getvalue()
