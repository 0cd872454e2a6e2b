"""A program's output as a terminal would leave it on the screen, near enough."""

import re

# Control sequences such as colours; window titles and links; and the short escapes.
_ESCAPES = rb"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[ -/]*[0-~])"


def clean_output(data: bytes) -> bytes:
    """Without escape sequences, and with only the last state of a line that was redrawn after a CR."""
    if b"\x1b" in data:
        data = re.sub(_ESCAPES, b"", data)
    if b"\r" not in data:
        return data
    return b"\n".join(line.rstrip(b"\r").rpartition(b"\r")[2] for line in data.split(b"\n"))
