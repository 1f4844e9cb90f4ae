"""The one exception that users are meant to read."""


class LexstressError(Exception):
    """A fault in the user's input or set-up. Its message is one line: the file, then the cause."""
