"""Downloads from conda-forge, which carries the programs and the models that PyPI does not."""

import asyncio
from collections.abc import Coroutine

from purport.model.errors import PurportError


def download(what: str, fetching: Coroutine[None, None, None], advice: str = "") -> None:
    """`advice` continues the sentence that says how to mend a failure."""
    try:
        asyncio.run(fetching)
    except Exception as error:  # rattler's errors share no class
        cause = str(error).strip().partition("\n")[0]
        raise PurportError(
            f"Cannot download {what} from conda-forge ({cause}). "
            f"Check the connection (HTTPS_PROXY is honoured){advice}."
        ) from error
