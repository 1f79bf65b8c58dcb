"""Writes `analyzers/lexicons/en/inventory.toml`: names and number words from quantulum3, factors from pint.

Both libraries take seconds to start, so purport ships what they say and not the libraries.
"""

import json
from pathlib import Path

from pint import UnitRegistry
from quantulum3 import load, regex

INVENTORY = Path(__file__).parents[1] / "analyzers" / "lexicons" / "en" / "inventory.toml"

# Each dimension has one or more families, within which sellers convert exactly. A family is counted in its first unit,
# and a dimension in its first family's. Each unit is `label:name in pint[:name in quantulum3]`.
DIMENSIONS = {
    "length": ["mm:millimetre, cm:centimetre, m:metre, km:kilometre", "in:inch, ft:foot, yd:yard, mi:mile"],
    "area": ["m²:metre**2:square metre", "sq ft:foot**2:square foot, sq yd:yard**2:square yard"],
    "weight": ["g:gram, mg:milligram, mcg:microgram, kg:kilogram", "oz:ounce, lb:pound:pound-mass"],
    "volume": [
        "ml:millilitre:cubic centimetre, cl:centilitre, l:litre, m³:metre**3:cubic metre",
        "fl oz:fluid_ounce:fluid ounce, pint:pint, qt:quart, gal:gallon",
        "cu ft:foot**3:cubic foot, cu in:inch**3:cubic inch",
    ],
    "storage": ["GB:gigabyte, MB:megabyte, TB:terabyte"],
    "voltage": ["V:volt"],
    "power": ["W:watt, kW:kilowatt"],
    "current": ["A:ampere, mA:milliampere"],
    "charge": ["mAh:milliampere_hour:milliampere-hour, Ah:ampere_hour:ampere-hour"],
    "energy": ["Wh:watt_hour:watt hour, kWh:kilowatt_hour:kilowatt hour"],
    "frequency": ["Hz:hertz, MHz:megahertz, GHz:gigahertz"],
    "pressure": ["psi:psi:pound per square inch"],
    "light": ["lm:lumen"],
}


def names(name: str) -> list[str]:
    """Words only: quantulum3's symbols read `1/2"` as an angle, so the shop's own are in `units.toml`."""
    unit = load.units().names.get(name)
    return sorted({form.lower() for one in unit.surfaces for form in (one, load.pluralize(one))}) if unit else []


def inventory() -> str:
    registry = UnitRegistry()
    lines = ["# Written by scripts/make_inventory.py from quantulum3 (MIT) and pint (BSD).", "", "[units]"]
    for dimension, families in DIMENSIONS.items():
        table = [[unit.split(":") for unit in family.split(", ")] for family in families]
        for family in table:
            for label, unit, *other_name in family:
                factor, base = (registry(unit).to(to[0][1]).magnitude for to in (family, table[0]))
                written = json.dumps(names(other_name[0] if other_name else unit))
                lines.append(
                    f'"{label}" = {{ dimension = "{dimension}", family = "{family[0][0].replace(" ", "")}", '
                    f"factor = {factor:.10g}, base = {base:.10g}, names = {written} }}"
                )
    lines += ["", "[numbers]"]
    lines += [f"{word} = {value}" for value, word in enumerate(regex.units("en_US"))]
    lines += [f"{word} = {10 * tens}" for tens, word in enumerate(regex.tens("en_US")) if word]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    INVENTORY.write_text(inventory(), encoding="utf-8")
