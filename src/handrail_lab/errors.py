"""The failure that the lab explains to its user."""


class LabError(Exception):
    """The input or the rig is at fault. The message names the cause."""


def first_line(error: BaseException) -> str:
    """An exception's message without the call log that Playwright appends."""
    return str(error).strip().partition("\n")[0] or type(error).__name__
