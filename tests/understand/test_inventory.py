import subprocess
import sys
from pathlib import Path

SCRIPT = Path(__file__).parents[2] / "scripts" / "make_inventory.py"
COMPARE = """
import runpy, sys
script = runpy.run_path(sys.argv[1])
assert script["INVENTORY"].read_text(encoding="utf-8") == script["inventory"](), "run scripts/make_inventory.py"
"""


def test_the_shipped_inventory_is_what_pint_and_quantulum3_say():
    # Importing quantulum3 calls `ast.parse`, which some releases of Python 3.11 break while other threads run.
    done = subprocess.run([sys.executable, "-c", COMPARE, SCRIPT], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
