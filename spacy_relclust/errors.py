"""The one exception that a user can cure."""


class RelclustError(ValueError):
    """Bad input or set-up. The message is one line that names the cause and the cure."""
