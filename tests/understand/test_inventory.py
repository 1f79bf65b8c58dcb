import runpy
from pathlib import Path

SCRIPT = runpy.run_path(str(Path(__file__).parents[2] / "scripts" / "make_inventory.py"))


def test_the_shipped_inventory_is_what_pint_and_quantulum3_say():
    assert SCRIPT["INVENTORY"].read_text(encoding="utf-8") == SCRIPT["inventory"](), "run scripts/make_inventory.py"
