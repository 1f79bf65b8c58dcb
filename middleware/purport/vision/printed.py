"""Text that is printed in a picture, by Tesseract where that is installed."""

import logging
import os
import re
import subprocess
from functools import cache
from io import BytesIO
from itertools import pairwise
from shutil import which

from purport.vision.decode import Picture

log = logging.getLogger(__name__)

_SMALLEST = 250  # pixels on the longest side, below which a picture is a thumbnail
_LEAST_CONFIDENCE = 60  # of 100; folds and patterns read as letters of less
_MOST_WORDS = 60
_TIMEOUT = 20
_BESIDE_A_ONE = re.compile(r"\d 1|1 \d")  # the digit is narrow, and the room beside it is often read as a space


def printed_text(picture: Picture) -> str:
    if max(picture.size) < _SMALLEST or not (program := which("tesseract")):
        return ""
    grey = BytesIO()
    picture.convert("L").save(grey, "PPM")
    command = [program, "stdin", "stdout", "--psm", "11", "tsv"]  # 11 finds scattered words
    one_thread = {**os.environ, "OMP_THREAD_LIMIT": "1"}
    try:
        table = subprocess.run(
            command, input=grey.getvalue(), capture_output=True, timeout=_TIMEOUT, env=one_thread, check=True
        ).stdout
    except (OSError, subprocess.SubprocessError) as error:
        _warn_once(type(error).__name__)
        return ""
    rows = [line.split("\t") for line in table.decode(errors="replace").splitlines()[1:]]
    words = [row[11].strip() for row in rows if len(row) == 12 and float(row[10]) >= _LEAST_CONFIDENCE]
    joined = [left + right for left, right in pairwise(words) if _BESIDE_A_ONE.search(f"{left} {right}")]
    return " ".join([word for word in words + joined if sum(map(str.isalnum, word)) > 1][:_MOST_WORDS])


@cache
def _warn_once(cause: str) -> None:
    log.warning("Tesseract failed (%s), so some pictures' text is not read. Is its English data installed?", cause)
