"""The end of a command's help."""


def examples(*lines: str) -> str:
    """Click leaves a paragraph that opens with a backspace unwrapped."""
    return "\n  ".join(["\b\nExamples:", *lines])
