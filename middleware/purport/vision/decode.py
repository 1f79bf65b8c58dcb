"""Bytes to pixels, within limits."""

import warnings
from io import BytesIO

from PIL import Image, ImageOps

from purport.vision.limits import MAX_BYTES, MAX_PIXELS, BadPicture, check_size

__all__ = ["MAX_BYTES", "BadPicture", "Picture", "open_picture"]

LONGEST_SIDE = 1280  # enough for printed text; every model here needs less
# Pillow reads many more, some by starting other programs.
FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "GIF", "BMP", "TIFF")

Picture = Image.Image

# `MAX_PIXELS` is the stricter limit, and has a message of its own.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)


def open_picture(data: bytes) -> Picture:
    """Upright, in RGB, with white behind what is transparent, and no longer than `LONGEST_SIDE`."""
    check_size(len(data))
    too_large = BadPicture(f"The picture has more than {MAX_PIXELS // 10**6} million pixels. Use a smaller copy.")
    try:
        picture = Image.open(BytesIO(data), formats=FORMATS)
        scale = LONGEST_SIDE / max(picture.size)
        picture.draft("RGB", (max(1, int(picture.width * scale)), max(1, int(picture.height * scale))))
        if picture.width * picture.height > MAX_PIXELS:
            raise too_large
        return _plain(picture)
    except (BadPicture, Image.DecompressionBombError):
        raise too_large from None
    except Exception:  # each of Pillow's readers fails in its own way
        raise BadPicture(f"The picture is damaged, or is none of {', '.join(FORMATS)}.") from None


def _plain(picture: Picture) -> Picture:
    ImageOps.exif_transpose(picture, in_place=True)
    if picture.mode.startswith("I;16"):  # which `convert` would clip to white
        picture = picture.convert("I").point(lambda level: level / 257)
    mode = "RGBA" if picture.has_transparency_data else "RGB"
    picture = picture if picture.mode == mode else picture.convert(mode)
    picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    if mode == "RGB":
        return picture
    return Image.alpha_composite(Image.new(mode, picture.size, "white"), picture).convert("RGB")
