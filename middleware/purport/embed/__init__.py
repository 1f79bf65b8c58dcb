"""Text to vectors."""

import os

# On import, ONNX Runtime starts a thread that reports usage to its maker. purport sends nothing to anybody, and a
# forked worker would hang or abort on exit, waiting for a thread that it does not have.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
