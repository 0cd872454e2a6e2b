"""A program's output as a terminal would leave it on the screen, near enough."""

import re

_ESCAPES = rb"""(?x) \x1b (?:
      \[ [0-?]* [ -/]* [@-~]                       # a control sequence, such as the colour ESC [31m
    | \] [^\x07\x1b\n]* (?: \x07 | \x1b\\ )        # a window title or a link: ESC ]0;title BEL
    | [ -/]* [0-~]                                 # a short escape, such as ESC (B
)"""


def clean_output(data: bytes) -> bytes:
    """Remove escape sequences, and keep only the last state of a line that was redrawn after a CR."""
    if b"\x1b" in data:
        data = re.sub(_ESCAPES, b"", data)
    if b"\r" not in data:
        return data
    return b"\n".join(line.rstrip(b"\r").rpartition(b"\r")[2] for line in data.split(b"\n"))
