"""The error that a user can mend."""


class PurportError(Exception):
    """A fault in the user's input or set-up. Its message names the cause and the fix, and is shown as it is."""
