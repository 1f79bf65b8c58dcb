from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from purport.rewrite.depictions import load_depictions
from purport.understand.palette import to_lab
from purport.vision.decode import LONGEST_SIDE, BadPicture, open_picture
from purport.vision.look import load_looker
from purport.vision.objects import load_detector
from purport.vision.parts import find_parts
from support.pictures import GREEN, NAVY, RED, WHITE, YELLOW, encoded, model, rose

BASIC = {"black", "white", "grey", "red", "pink", "orange", "yellow", "green", "blue", "purple", "brown", "beige"}


def name_of(swatches):
    levels = load_depictions().hues.levels(swatches)
    return max(BASIC, key=levels.get)


def colours(picture):
    return {part.name: name_of(part.swatches) for part in find_parts(picture, load_looker().see(picture)[1], [])}


@pytest.mark.parametrize(
    ("picture", "kind", "expected"),
    [
        (Image.new("RGBA", (9, 9), (0, 0, 0, 0)), "PNG", (255, 255, 255)),
        (Image.new("I;16", (9, 9), 257 * 128), "PNG", (128, 128, 128)),
        (Image.new("CMYK", (9, 9), (0, 255, 255, 0)), "JPEG", (255, 0, 0)),
        (Image.new("RGB", (9, 9), "blue"), "GIF", (0, 0, 255)),
        (Image.new("RGB", (3000, 1), "blue"), "WEBP", (0, 0, 255)),
    ],
)
def test_every_kind_of_picture_comes_out_alike(picture, kind, expected):
    opened = open_picture(encoded(picture, kind))
    assert opened.getpixel((0, 0)) == pytest.approx(expected, abs=4)
    assert max(opened.size) <= LONGEST_SIDE


def test_a_picture_is_turned_upright():
    exif = Image.Exif()
    exif[0x0112] = 6
    assert open_picture(encoded(Image.new("RGB", (40, 20)), "JPEG", exif=exif)).size == (20, 40)


def test_a_huge_picture_is_refused_unless_it_can_be_decoded_small():
    huge = Image.new("L", (6000, 5000))
    assert max(open_picture(encoded(huge, "JPEG")).size) == LONGEST_SIDE
    with pytest.raises(BadPicture, match="million pixels"):
        open_picture(encoded(huge, compress_level=1))


@pytest.mark.filterwarnings("ignore::UserWarning")
@given(st.sampled_from(["PNG", "JPEG", "GIF", "TIFF"]), st.integers(0, 400), st.binary(max_size=8))
def test_a_damaged_file_is_read_or_refused(kind, at, noise):
    data = encoded(Image.new("RGB", (9, 9), "red"), kind)
    with suppress(BadPicture):
        assert open_picture(data[:at] + noise + data[at + 4 :]).mode == "RGB"


@pytest.mark.parametrize(
    ("code", "name"),
    [
        ("ff0000", "red"),
        ("800000", "red"),
        ("0000ff", "blue"),
        ("000080", "blue"),
        ("87ceeb", "blue"),
        ("00ff00", "green"),
        ("800080", "purple"),
        ("8b4513", "brown"),
        ("ffc0cb", "pink"),
        ("ff8c00", "orange"),
        ("222224", "black"),
        ("808080", "grey"),
        ("f4f4f4", "white"),
    ],
)
def test_colours_get_their_everyday_names(code, name):
    assert name_of([(*to_lab(list(bytes.fromhex(code))), 100)]) == name


@pytest.mark.parametrize(
    ("picture", "expected"),
    [
        (rose(WHITE, RED), {"subject": "white", "background": "red"}),
        (rose(RED, WHITE), {"subject": "red", "background": "white"}),
        (model(GREEN, RED), {"subject": "green", "background": "white"}),
        (model("#eeeeee", NAVY), {"subject": "white"}),
        (model(YELLOW, NAVY, full_length=True), {"upper": "yellow", "lower": "blue"}),
        (Image.new("RGB", (1, 1), RED), {"subject": "red", "background": "red"}),
    ],
)
def test_each_part_has_the_colour_of_its_own_pixels(picture, expected):
    assert colours(picture).items() >= expected.items()


def test_a_damaged_copy_looks_like_its_original():
    copy = open_picture(encoded(rose(RED, WHITE).crop((10, 10, 190, 190)), "JPEG", quality=40))
    original, damaged, other = load_looker().embed([rose(RED, WHITE), copy, model(RED)])
    assert original @ original == pytest.approx(1, abs=1e-4)
    assert original @ damaged > original @ other + 0.2


def test_objects_are_found_in_a_photo(shared):
    picture = open_picture((shared / "data" / "photos" / "000000000790.jpg").read_bytes())
    assert {"person", "dining table"} <= {one.label for one in load_detector().find(picture)}
