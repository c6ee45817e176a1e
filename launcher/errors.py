"""The launcher's one failure. It cannot use `common.errors`, since it runs before anything is installed."""


class SetupError(Exception):
    """Footplate cannot be set up or started. The message tells the player what to do about it."""
